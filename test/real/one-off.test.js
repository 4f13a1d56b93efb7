import { expect } from "vitest";
import { test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

const send = (box, to, subject) => box.json(["send", "--to", to, "--subject", subject, "--no-wake"]);

test.for(Object.keys(HOSTS))("a script's call of %s hears nothing, and is no session", async (name, { box, rig }) => {
  await rig.wire(name);
  await box.json(`send --as ${name} --to human --subject Asked --no-wake`);
  await box.json("claim 1");
  await box.json("done 1 --result Answered --no-wake");
  await send(box, name, "Came before");

  const turn = await rig.start(name, "Write a commit message.", { isNamed: false });
  expect(turn.transcript).not.toMatch(/Answered|Came before/);
  await send(box, name, "Came meanwhile");
  await turn.end("Fix the cart");
  expect(
    [...rig.events("session.seen"), ...rig.events("delivery.attempted")].filter(({ actor }) => actor.name === name),
  ).toEqual([]);
  expect((await box.json(`inbox --as ${name}`)).total).toBe(3);
});

test.for([
  ["claude", "shell"],
  ["codex", "mcp"],
  ["gemini", "shell"],
  ["opencode", "mcp"],
])("a script's call of %s hears once it has used the board by %s", async ([name, way], { box, rig }) => {
  await rig.wire(name);
  await HOSTS[name].waitForServer?.(box);
  await send(box, name, "Came before");
  const turn = await rig.start(name, "See who is there.", { isNamed: false });
  await (way === "mcp" ? turn.mcp("bridge_agents") : turn.shell("agentbridge agents"));
  expect(turn.transcript).toContain("Came before");
  await turn.end();
  expect(rig.events("session.ended")).toHaveLength(1);
});

test("a task is launched although a script's call of its agent is under way", async ({ box, rig }) => {
  await rig.wire("claude");
  const script = await rig.start("claude", "Write a commit message.", { isNamed: false });
  await box.json("send --to claude --subject Urgent");
  const run = await rig.woken("claude");
  await run.shell("agentbridge claim 1");
  await run.shell("agentbridge done 1");
  await run.end();
  await script.end();
});

test("Reasonix's shell, which has no marker, is not the person's", async ({ rig }) => {
  await rig.wire("reasonix");
  const args = [...HOSTS.reasonix.args, "--permission-mode", "danger-full-access"];
  const turn = await rig.start("reasonix", "Hello.", { isNamed: false, args });
  expect(await turn.shell("agentbridge whoami")).toContain("You are reasonix");
  await turn.end();
});
