import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { taskIn, test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

test("between two idle terminals a task, a question, its answer and the result cross by themselves, both ways", async ({
  box,
  rig,
  desk,
}) => {
  const windows = { claude: await desk.openClaude(), codex: await desk.openCodex() };
  const wakes = async (name, words) => {
    const turn = await windows[name].turn();
    expect(turn.heard).toContain(words);
    return Object.assign(turn, { id: taskIn(turn.heard.slice(turn.heard.indexOf("agentbridge has"))) });
  };
  /** The other side is idle before each item is sent, and no key is pressed from here on. */
  const handOver = async (first, from, to) => {
    await first.shell(`agentbridge send --to ${to} --subject "Add a retry"`);
    await desk.rest(from, first);

    let turn = await wakes(to, `"Add a retry": from ${from}`);
    await turn.shell(`agentbridge claim ${turn.id}`);
    await turn.shell(`agentbridge question ${turn.id} --body "How many tries?"`);
    await desk.rest(to, turn);

    turn = await wakes(from, `${to} asks: "How many tries?"`);
    await turn.shell(`agentbridge answer ${turn.id} --body Three`);
    await desk.rest(from, turn);

    turn = await wakes(to, `${from} answered: "Three"`);
    await turn.mcp("bridge_done", { task_id: turn.id, result: "It tries three times" });
    await desk.rest(to, turn);
    return wakes(from, `${to} completed it: "It tries three times"`);
  };

  await box.json("send --to claude --subject Begin");
  const opening = await wakes("claude", '"Begin": from human');
  await opening.shell(`agentbridge claim ${opening.id}`);
  const closing = await handOver(opening, "claude", "codex");

  await closing.shell('agentbridge send --to codex --subject "Your turn"');
  await desk.rest("claude", closing);
  const reverse = await wakes("codex", '"Your turn": from claude');
  await reverse.shell(`agentbridge claim ${reverse.id}`);
  expect(await reverse.shell("touch ~/outside")).toContain("Read-only file system");
  await desk.rest("codex", await handOver(reverse, "codex", "claude"));

  expect(rig.events("run.started")).toEqual([]);
  expect(rig.events("delivery.attempted").filter(({ channel }) => channel === "wake")).toHaveLength(10);
  await until(() => desk.ourProcesses.every((command) => command === "mcp"), {
    what: "all but the MCP servers to exit",
  });
  expect(desk.ourProcesses).toContain("mcp");
});

test("Claude Code is woken after /clear and a change of folder, and what was half typed stays", async ({
  box,
  rig,
  desk,
}) => {
  const window = await desk.openClaude();
  box.folder("shop/src");
  await window.enter("/clear");
  await until(() => rig.events("session.seen").some(({ facts }) => facts.aliases));
  await window.enter("Go to src");
  const moving = await window.turn();
  await moving.shell("agentbridge join builder");
  await moving.shell("cd src");
  await desk.rest("builder", moving);

  await window.press("x-y-z");
  await box.json("send --to builder --subject Cart");
  const turn = await window.turn();
  expect(await turn.mcp("bridge_claim", { task_id: taskIn(turn.heard) })).toContain("Claimed");
  await desk.rest("builder", turn);
  await window.shows("x-y-z");
});

test("a Codex whose turn was interrupted does not look busy", async ({ box, desk }) => {
  const window = await desk.openCodex();
  await window.enter("Think for a long time");
  await window.turn();
  await window.press("Escape");
  await desk.idle("codex");
  // A wake would not get through: Codex holds its queue back after an interruption.
  await box.json("send --to codex --subject Cart --no-wake");
  await window.enter("Go on");
  expect((await window.turn()).heard).toContain('"Cart"');
});

test("a Codex whose turn fails on a usage limit is woken for the task that waited for it", async ({
  box,
  rig,
  desk,
}) => {
  const window = await desk.openCodex();
  await window.enter("Work");
  const failing = await window.turn();
  await box.json("send --to codex --subject Cart");
  failing.request.answer({ status: 429, error: { error: { type: "usage_limit_reached", message: "No more" } } });
  await window.shows("hit your usage limit");
  expect((await window.turn()).heard).toContain('"Cart"');
  expect(rig.events("run.started")).toEqual([]);
});

test.for(["claude", "codex"])("an idle %s is woken while its subagent works", async (name, { box, desk }) => {
  const window = await (name === "claude" ? desk.openClaude() : desk.openCodex());
  await window.enter("Get some help");
  (await window.turn()).request.answer({ call: HOSTS[name].subagentCall("Look around") });
  const turns = [await window.turn(), await window.turn()];
  const [parent, subagent] = turns[0].transcript.includes("Get some help") ? turns : turns.reverse();
  await desk.rest(name, parent);

  await subagent.shell("echo one");
  await box.json(`send --to ${name} --subject Cart`);
  const woken = await window.turn();
  expect(woken.transcript).toContain("Get some help");
  expect(woken.heard).toContain('"Cart"');
  await subagent.shell("echo two");
  expect(subagent.transcript).not.toContain('"Cart"');
});

test("a subagent of Codex finishes the task that its parent has claimed", async ({ box, desk }) => {
  const window = await desk.openCodex();
  await box.json("send --to codex --subject Cart --no-wake");
  await window.enter("Get some help");
  const first = await window.turn();
  await first.shell("agentbridge claim 1");
  first.request.answer({ call: HOSTS.codex.subagentCall("Finish it") });
  const turns = [await window.turn(), await window.turn()];
  await turns.find(({ transcript }) => !transcript.includes("Get some help")).shell("agentbridge done 1");
  expect((await box.json("show 1")).status).toBe("completed");
});

test("a Gemini CLI whose turn was interrupted does not look busy", async ({ box, rig, desk }) => {
  await rig.wire("gemini");
  const window = await rig.open("gemini", ["--prompt-interactive", "Think for a long time"]);
  await window.turn();
  expect((await box.json("agents")).agents).toContainEqual(expect.objectContaining({ name: "gemini", state: "busy" }));
  await window.press("Escape");
  await desk.idle("gemini");
});
