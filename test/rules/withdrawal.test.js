import { expect } from "vitest";
import { reasonToStop } from "../../src/board/runs/run-rules.ts";
import { test } from "../support/fixtures.js";
import { does, given, looksAt } from "./given.js";
import { due, launches, runOf, settingsOf, uses, wakes } from "./given-runs.js";

const AGENTS = { agents: { worker: { command: "true" }, other: { command: "true" } } };

async function woken(box, ...tasks) {
  const scenario = given(uses(await settingsOf(box, AGENTS)), ...tasks, launches());
  const { id } = runOf(scenario, "1");
  return { scenario, run: `worker@${id}`, reason: () => reasonToStop(id, scenario.board) };
}

test.for([
  ["cancel", {}, "task 1 was canceled"],
  ["reassign", { to: "other" }, "task 1 was given to somebody else"],
])("%s stops a woken run that has not claimed its task, whether or not it has read it", async (row, { box }) => {
  const [action, details, expected] = row;
  for (const hasRead of [false, true]) {
    const { scenario, run, reason } = await woken(box, wakes("worker"));
    if (hasRead) scenario.when(looksAt(run));
    expect(reason()).toBeUndefined();
    scenario.when(does("human", action, { ...details, wake: true }));
    expect(reason()).toBe(expected);
    // Two agents would otherwise edit for one task.
    expect(due(scenario)).toEqual([]);
  }
});

test("a run goes on while another task of its prompt waits, or is in its hands", async ({ box }) => {
  const { scenario, run, reason } = await woken(box, wakes("worker"), wakes("worker"));
  scenario.when(does("human", "cancel"));
  expect(reason()).toBeUndefined();
  scenario.when(does(run, "claim", { id: "2" }));
  expect(reason()).toBeUndefined();
});

test("a run that has declined its task may end its turn", async ({ box }) => {
  const { scenario, run, reason } = await woken(box, wakes("worker"));
  scenario.when(does(run, "fail", { body: "Not mine" }));
  expect(reason()).toBeUndefined();
});
