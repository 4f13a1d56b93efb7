import { expect, test } from "vitest";
import { workedMs } from "../../src/board/model/run.ts";
import { costText, sumUsage } from "../../src/board/model/usage.ts";
import { isVisible } from "../../src/board/model/view.ts";
import { sumArchived } from "../../src/board/tasks/archive-counts.ts";
import { conditionOf } from "../../src/board/tasks/condition.ts";
import { historyOf } from "../../src/board/tasks/history.ts";
import { moveTask } from "../../src/board/tasks/move.ts";
import { statsOf } from "../../src/features/runs/stats.ts";
import { statusText } from "../../src/replies/cells.ts";
import { does, finishes, given, isChecked, passes, sends, stores, tidiedAfter } from "./given.js";
import { admits, dispatches, ends, runOf } from "./given-runs.js";

const SYSTEM = "agentbridge";
const told = (scenario) => historyOf(scenario.task()).map(({ by, deed }) => `${by} ${deed}`);
const moves = (who, move, details) => (scenario) => scenario.commit(who, [moveTask(scenario.task(), move, details)]);

test.for([
  ["ada", "ada"],
  [null, "anyone"],
])("a task that was sent to %s says so, whoever has had it since", ([to, name]) => {
  const scenario = given(sends("sam", to), does("ada", "claim"), does("sam", "reassign", { to: "bob" }));
  scenario.when(does("sam", "reassign", { to: "cy" }));
  expect(told(scenario)).toEqual([`sam sent it to ${name}`, "sam reassigned it to bob", "sam reassigned it to cy"]);
});

test("a forced approval stays forced, also after a later round that needed no force", () => {
  const scenario = given(sends("sam", "ada", { requiredReviewer: "rex" }), finishes("ada"));
  scenario.when(moves("rex", "approve", { code: { forced: { reason: "1 file has changed", files: ["a.ts"] } } }));
  scenario.when(does("sam", "reopen"), finishes("ada"), does("rex", "approve"));
  expect(told(scenario).filter((line) => line.startsWith("rex"))).toEqual([
    "rex forced the approval, although 1 file has changed",
    "rex approved it",
  ]);
});

test("each version of a body stands where it was written, an empty one too", () => {
  const edits = (body) => stores("sam", { type: "task.edited", task: "1", body });
  const history = historyOf(given(sends("sam", "ada"), edits("First"), edits("Second")).task());
  expect(history.map(({ deed, body }) => [deed, body])).toEqual([
    ["sent it to ada", ""],
    ["rewrote it", "First"],
    ["rewrote it", "Second"],
  ]);
});

test("a change is handed in, checked, landed and undone", () => {
  const scenario = given(
    sends("sam", "ada", { land: {} }),
    stores(SYSTEM, { type: "landing.placed", task: "1", worktree: "/worktrees/1" }),
    does("ada", "claim"),
    does("ada", "done", { landing: { isChecked: true } }),
    stores(SYSTEM, { type: "landing.checked", task: "1", result: "passed", command: "npm test" }),
    isChecked(),
    moves(SYSTEM, "landed"),
    moves("sam", "undo"),
    moves(SYSTEM, "undone"),
  );
  expect(told(scenario).slice(1)).toEqual([
    "ada handed it in",
    'agentbridge checked it: "npm test" passed',
    "agentbridge landed it",
    "sam asked to undo it",
    "agentbridge undid it",
  ]);
  expect(statusText(scenario.task())).toBe("canceled (undone)");
  expect(conditionOf(scenario.when(does("sam", "reopen"), does("sam", "cancel")).task())).toBeUndefined();
});

test("closed tasks are counted once, on the board or in the archive, where they show", () => {
  const scenario = given();
  for (let id = 1; id <= 300; id++) {
    const project = id % 10 === 0 ? "blog" : "shop";
    scenario.when(sends("sam", "ada", { project }), (one) => {
      one.commit(SYSTEM, [moveTask(one.task(`${id}`), id <= 20 ? "endFailed" : "endCompleted")]);
    });
  }
  const { board } = scenario.when(tidiedAfter());
  const counted = (status) => {
    const isWanted = (item) => item.status === status && isVisible(item, scenario.view("sam"));
    return [board.tasks.where(isWanted).length, sumArchived(board.archived, isWanted)];
  };
  expect([counted("failed"), counted("completed")]).toEqual([
    [0, 18],
    [90, 162],
  ]);
  const restored = { type: "task.restored", task: "1", record: JSON.parse(JSON.stringify(scenario.task("1"))) };
  scenario.when(stores("sam", restored, restored));
  expect(counted("failed")).toEqual([1, 17]);
});

const last = (agent, durationMs, more) => ({ agent, launches: 1, durationMs, usage: {}, ...more });
const ended = (one, more) => ({ agent: one.agent, end: { status: "completed", last: one }, ...more });

test("the median is that of the time at work, of the runs that began, and a command is no agent", () => {
  const { agents, total } = statsOf([
    ended(last("ada", 200)),
    ended(last("ada", 9400)),
    { agent: "ada", end: { status: "canceled", last: last("ada", 0, { launches: 0 }) } },
    ended(last("workflow", 60_000)),
  ]);
  expect([...agents.keys()]).toEqual(["ada"]);
  for (const figures of [total, agents.get("ada")]) expect(figures).toMatchObject({ runs: 3, medianMs: 4800 });
});

test("a run's time leaves out its wait in the queue, while it works and once it has ended", () => {
  const scenario = given(dispatches("ada"), passes(60_000));
  const run = runOf(scenario, "1");
  expect(workedMs(run, scenario.now)).toBeUndefined();
  const launch = { type: "run.launched", run: run.id, folder: "/shop", level: "edit" };
  scenario.when(admits("1"), stores(SYSTEM, launch), passes(3000));
  expect(workedMs(run, scenario.now)).toBe(3000);
  scenario.when(ends("1", { answer: "Done", last: last("ada", 3100) }), passes(60_000));
  expect([workedMs(run, scenario.now), statsOf([run]).total.medianMs]).toEqual([3100, 3100]);
});

test("a cost that is not known is never zero, also beside a refusal that cost nothing", () => {
  const refused = last("claude", 10, { usage: { costUsd: 0 } });
  const { total } = statsOf([ended(last("ada", 10), { tries: [refused] })]);
  expect(costText(total.usage)).toBeUndefined();
  expect(costText(sumUsage(total.usage, { costUsd: 0.5 }), 2)).toBe("at least $0.50");
  expect(costText(refused.usage, 2)).toBe("$0.00");
});
