import { expect, test } from "vitest";
import { Steering } from "../../src/runs/steering.ts";
import { does, given, passes, posts, stores } from "../rules/given.js";
import { admits, dispatches, runOf } from "../rules/given-runs.js";

/** An asked run of ann, whose host takes a message if `takes` says so. `step` changes the board. */
function steered({ takes = () => true, grant = {} } = {}, ...before) {
  const scenario = given(...before, dispatches("ann"));
  const id = String(scenario.board.nextId - 1);
  scenario.when(admits(id), passes(1));
  const watchers = new Set();
  const monitor = {
    note: (...events) => scenario.commit("agentbridge", events),
    watch(watcher) {
      watchers.add(watcher);
      watcher();
      return () => watchers.delete(watcher);
    },
  };
  const store = {
    state: scenario.board,
    folder: "",
    hasFolder: () => true,
    async commit(decide) {
      const { actor, events } = decide();
      scenario.commit(`${actor.name}@${actor.session}`, events);
    },
  };
  const run = runOf(scenario, id);
  const steering = new Steering({ run, grant, monitor, reporting: {}, supervisor: { store } });
  const told = [];
  const listen = () => steering.listen(async (text) => told.push(text) && takes());
  listen();
  const step = async (...steps) => {
    scenario.when(...steps);
    for (const watcher of watchers) watcher();
    await steering.pause();
  };
  return { scenario, run, steering, told, listen, step };
}

const guides = (to, details) => posts("human", "guidance", { to, recipients: to === "all" ? [] : [to], ...details });

test("a run hears new guidance for it and comments on its task, quoted, and the board records that", async () => {
  const { scenario, told, step } = steered({}, guides("ann", { body: "Old" }));
  await step(
    guides("bob", { body: "Not hers" }),
    guides("all", { body: "Use tabs" }),
    does("human", "comment", { id: "2", body: "And test it" }),
  );
  expect(told).toHaveLength(1);
  expect(told[0]).toMatch(/Guidance 4 from human to all:\n> Use tabs\nhuman commented on task 2:\n> And test it/);
  expect(told[0]).not.toMatch(/Old|Not hers/);
  expect(scenario.board.posts.get("4").attempts).toMatchObject([{ channel: "run", to: "ann" }]);
});

test("it hears each once, hears of a withdrawal, and does not hear its own comment", async () => {
  const { run, told, listen, step } = steered();
  await step(guides("ann"), does(`ann@${run.id}`, "comment", { body: "Mine" }));
  listen();
  await step(stores("human", { type: "post.closed", post: "2", how: "withdrawn" }));
  expect(told.map((text) => text.split("\n").slice(1, -1))).toEqual([
    ["Guidance 2 from human:", "> Words"],
    ['Guidance 2 was withdrawn by human. Disregard it: "Words"'],
  ]);
});

test("what the host has not taken is not recorded as told, and the thread says so", async () => {
  const { scenario, steering, step } = steered({ takes: () => false });
  await step(guides("ann"), does("human", "comment", { body: "Too late" }));
  expect(scenario.board.posts.get("2").attempts).toBeUndefined();
  expect(steering.notesOfUnheard()).toMatchObject([{ task: "1", kind: "unheard" }]);
});

test("a call through the proxy hears nothing", async () => {
  const { told, step } = steered({ grant: { isProxied: true } });
  await step(guides("all"));
  expect(told).toEqual([]);
});
