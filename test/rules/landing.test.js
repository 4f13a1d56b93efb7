import { expect, test } from "vitest";
import { turns } from "../../src/board/landing/turn.ts";
import { moveTask } from "../../src/board/tasks/move.ts";
import { does, given, isChecked, sends, stores } from "./given.js";

const ME = { pid: 1, pidSpace: "here", birth: "1" };
const placed = (task) => stores("agentbridge", { type: "landing.placed", task, worktree: `/worktrees/${task}` });
const drives = (task) => stores("agentbridge", { type: "landing.driven", task, driver: ME });
const system =
  (move, id = "1") =>
  (scenario) =>
    scenario.commit("agentbridge", [moveTask(scenario.task(id), move)]);
const phases = (scenario) => turns(scenario.view(), () => false).map(({ task, phase }) => `${task.id} ${phase}`);

function handsIn(id, details, landing) {
  return (scenario) =>
    scenario.when(
      sends("sam", "ada", { land: {}, ...details }),
      placed(id),
      does("ada", "claim", { id }),
      does("ada", "done", { id, landing }),
    );
}

test.for([
  ["nothing more", {}, {}, ["landing", "landing"]],
  ["a check", {}, { isChecked: true }, ["checking", "landing"]],
  ["a reviewer", { requiredReviewer: "rex" }, {}, ["checking", "review_requested"]],
])("a hand-in from a worktree with %s is not complete before it has landed", ([, details, note, statuses]) => {
  const scenario = given(handsIn("1", details, note));
  const first = scenario.task().status;
  expect([first, scenario.when(isChecked()).task().status]).toEqual(statuses);
  expect(scenario.notices()).not.toContain("result sam");
});

test("a follower is released by the landing, and not by the hand-in", () => {
  const scenario = given(handsIn("1"), sends("sam", "bob", { after: ["1"] }), isChecked());
  expect(scenario.inbox("bob")).toEqual([]);
  expect([scenario.when(system("landed")).inbox("bob"), scenario.notices()]).toEqual([["2 task"], ["result sam"]]);
});

test("one task at a time lands in a checkout, the most urgent first, and another checkout does not wait", () => {
  const all = [handsIn("1"), handsIn("2", { priority: "urgent" }), handsIn("3", { workTree: "/elsewhere" })];
  const scenario = given(...all, ...["1", "2", "3"].map(isChecked));
  expect(phases(scenario)).toEqual(["2 land", "3 land"]);
  expect(phases(scenario.when(drives("1")))).toEqual(["1 land", "3 land"]);
});

test("a task can be told to land just before it would be held for that, and then gets another turn", () => {
  const scenario = given(handsIn("1", { land: { mode: "none" } }), isChecked(), drives("1"));
  const { landing } = scenario.when(does("sam", "land", { id: "1" })).task();
  expect(landing).toMatchObject({ wants: "land", due: true });
});

test("a task can be canceled until its files are being written", () => {
  const landing = () => given(handsIn("1"), isChecked(), drives("1"));
  expect(landing().when(does("sam", "cancel")).task().status).toBe("canceled");
  const writing = landing().when(stores("agentbridge", { type: "landing.writing", task: "1" }));
  for (const action of ["cancel", "reopen"])
    expect(writing.refusalOf(does("sam", action)).message).toContain("being written");
});

test("only its sender or the person lands or undoes a task, and only what there is", () => {
  const scenario = given(
    handsIn("1"),
    isChecked(),
    stores("agentbridge", { type: "landing.held", task: "1", reason: "waits", body: "" }),
  );
  expect(scenario.refusalOf(does("ada", "land")).code).toBe("NOT_ALLOWED");
  expect(scenario.when(does("sam", "cancel")).refusalOf(does("sam", "undo")).message).toContain(
    "Nothing of task 1 has landed",
  );
  expect(scenario.when(does("human", "land")).task().status).toBe("checking");
});
