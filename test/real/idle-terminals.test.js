import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { Desk } from "./desk.js";
import { test as base, taskIn } from "./fixtures.js";

const test = base.extend({
  desk: async ({ box, rig }, use) => {
    const desk = new Desk(box, rig);
    await use(desk);
    await rig.close();
    await desk.clear();
  },
});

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
