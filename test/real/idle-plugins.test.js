import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { taskIn, test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

async function isIdle(box, name) {
  return (await box.json("agents")).agents.some((agent) => agent.name === name && agent.state === "idle");
}

test.for(["copilot", "opencode", "kilo", "pi"])(
  "%s on a terminal hears before it stops, and is woken when idle with no key pressed",
  async (name, { box, rig }) => {
    HOSTS[name].trust?.(box);
    await rig.wire(name);
    const window = await rig.open(name);
    await window.enter("Good morning");
    const first = await window.turn();
    await box.json(["send", "--to", name, "--subject", "Count the tests"]);
    const early = taskIn(await first.tryToEnd());
    await first.mcp("bridge_claim", { task_id: early });
    await first.mcp("bridge_done", { task_id: early, result: "There are 42" });
    await first.end();
    await until(() => isIdle(box, name));

    await box.json(["send", "--to", name, "--subject", "Count the docs"]);
    const woken = await window.turn();
    expect(woken.transcript).toContain("Good morning");
    expect(woken.heard).toContain("Count the docs");
    const id = taskIn(woken.heard);
    await woken.mcp("bridge_claim", { task_id: id });
    await woken.shell(`agentbridge done ${id} --result "There are 7"`);
    await woken.end();

    expect(await box.json(["show", id])).toMatchObject({ status: "completed", result: "There are 7" });
    expect(rig.events("delivery.attempted")).toContainEqual(expect.objectContaining({ task: id, channel: "wake" }));
    // Its plugin, its shell and its MCP server are all one session.
    const [{ session }] = rig.events("session.seen");
    expect(rig.events("task.changed")).toMatchObject(Array(4).fill({ actor: { name, session } }));
  },
);

test("a wake leaves OpenCode in plan mode", async ({ box, rig }) => {
  await rig.wire("opencode");
  const window = await rig.open("opencode", ["--agent", "plan"]);
  await window.enter("Good morning");
  await (await window.turn()).end();
  await until(() => isIdle(box, "opencode"));

  await box.json(["send", "--to", "opencode", "--subject", "Count the docs"]);
  const { heard } = await window.turn();
  expect(heard).toContain("Count the docs");
  expect(heard).toMatch(/plan mode (is )?active/i);
});

test("pi is woken before its first prompt", async ({ box, rig }) => {
  await rig.wire("pi");
  const window = await rig.open("pi");
  await until(() => isIdle(box, "pi"));
  await box.json(["send", "--to", "pi", "--subject", "Count the docs"]);
  const { heard } = await window.turn();
  expect(heard).toContain("Count the docs");
  expect(heard).toContain("You share a task board");
});
