import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { ACTIONS, MOVES, STORED_ACTIONS } from "../../src/board/model/lifecycle.ts";
import { moveTask } from "../../src/board/tasks/move.ts";
import { inWords } from "../../src/board/tasks/status-words.ts";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

const OPEN = ["pending", "working", "input_required", "checking", "review_requested", "changes_requested", "landing"];
const CLOSED = ["completed", "failed", "canceled"];

/** Deliberately not taken from the product: from which statuses, to which, and what the journal calls it. */
const SYSTEM_MOVES = {
  expire: [["working"], "failed", "expire"],
  abandon: [["working"], "pending", "abandon"],
  giveUp: [["working"], "failed", "abandon"],
  putOff: [["pending", "working", "changes_requested"], "pending", "putOff"],
  handoff: [OPEN, "pending", "handoff"],
  attach: [["pending", "working", "input_required", "changes_requested"], "working", "attach"],
  endCompleted: [OPEN, "completed", "done"],
  endFailed: [OPEN, "failed", "fail"],
  endCanceled: [OPEN, "canceled", "cancel"],
  pass: [["checking"], "completed", "pass"],
  return: [["checking", "landing"], "changes_requested", "return"],
  recheck: [["landing"], "checking", "recheck"],
  landed: [["landing", "canceled"], "completed", "landed"],
  undone: [CLOSED, "canceled", "undone"],
  skipStep: [["pending"], "completed", "done"],
  countVotes: [["pending"], "completed", "done"],
  askApproval: [["pending"], "review_requested", "review"],
  failStep: [["pending", "changes_requested", "completed"], "failed", "fail"],
  excuseStep: [["failed"], "completed", "done"],
  repeat: [CLOSED, "pending", "reopen"],
};

test.for(Object.entries(SYSTEM_MOVES))("the system's move %s is made only where its row allows", ([move, row]) => {
  const [from, to, action] = row;
  for (const status of [...OPEN, ...CLOSED]) {
    const make = () => moveTask({ id: "1", status }, move, { body: "Why" });
    if (!from.includes(status)) expect(make).toThrow(`Task 1 is ${inWords(status)}, so it cannot be`);
    else expect(make()).toEqual({ type: "task.changed", task: "1", action, status: to, body: "Why" });
  }
});

test("no caller can ask for a move of the system's, and those add only these actions to the journal", () => {
  const others = Object.keys(MOVES).filter((move) => !ACTIONS.includes(move) && !MOVES[move].impliedBy);
  expect(others).toEqual(Object.keys(SYSTEM_MOVES));
  expect(STORED_ACTIONS).toEqual([
    ...ACTIONS,
    "expire",
    "abandon",
    "putOff",
    "handoff",
    "attach",
    "pass",
    "return",
    "recheck",
    "landed",
    "undone",
  ]);
});

test("the compiler lets nothing but moveTask make a task.changed, or set a status", ({ box }) => {
  const compiler = join(CHECKOUT, "node_modules", "typescript", "bin", "tsc");
  const args = [compiler, "--pretty", "false", "--project", join(CHECKOUT, "test", "board", "types")];
  expect(spawnSync(process.execPath, args, { env: box.env, encoding: "utf8" })).toMatchObject({
    status: 0,
    stdout: "",
  });
});
