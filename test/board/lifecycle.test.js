import { statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { clean } from "../../src/features/care/clean.ts";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { addAgent } from "../../src/features/team/team.ts";
import { findTask } from "../../src/store/board-store.ts";
import { inCodex, test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { seeded } from "../support/random.js";

const NAMES = { sender: "sam", assignee: "ada", reviewer: "rey", human: "human", stranger: "stu" };
const OPEN = ["pending", "working", "input_required", "review_requested", "changes_requested"];
const ALL = [...OPEN, "completed", "failed", "canceled"];
const each = (statuses, target) => Object.fromEntries(statuses.map((status) => [status, target ?? status]));

/** The documented lifecycle, deliberately not taken from the product: who may, and from which status to which. */
function table({ hasReviewer, askedFrom, isParked }) {
  return {
    claim: ["assignee", each(["pending", "changes_requested", ...(isParked ? ["working"] : [])], "working")],
    question: ["assignee", each(["pending", "working"], "input_required")],
    answer: ["sender", { input_required: askedFrom }],
    review: ["assignee", { working: "review_requested" }],
    approve: ["reviewer", { review_requested: "completed" }],
    changes: ["reviewer", { review_requested: "changes_requested" }],
    done: ["assignee", { working: hasReviewer ? "review_requested" : "completed" }],
    fail: ["assignee", each(["pending", "working"], "failed")],
    release: ["assignee", { pending: "pending", working: "pending" }],
    cancel: ["sender", each(OPEN, "canceled")],
    reassign: ["sender", each(OPEN, "pending")],
    reopen: ["sender", { failed: "pending", canceled: "pending", completed: "changes_requested" }],
    comment: ["anyone", each(ALL)],
  };
}

/** Every state, by each route that makes a difference to what may follow. */
const STATES = [
  { status: "pending", route: [] },
  { status: "pending", route: ["claim", "release"] },
  { status: "working", route: ["claim"] },
  { status: "working", route: ["claim", "question", "answer"], isParked: true },
  { status: "input_required", route: ["question"], askedFrom: "pending" },
  { status: "input_required", route: ["claim", "question"], askedFrom: "working" },
  { status: "review_requested", route: ["claim", "review"] },
  { status: "changes_requested", route: ["claim", "review", "changes"] },
  { status: "completed", route: ["claim", "review", "approve"] },
  { status: "completed", route: ["claim", "review", "approve"], isArchived: true },
  { status: "failed", route: ["claim", "fail"] },
  { status: "canceled", route: ["cancel"] },
];

const KINDS = [
  { title: "an assigned task", isOpen: false, hasReviewer: false },
  { title: "an assigned task with a reviewer", isOpen: false, hasReviewer: true },
  { title: "an open task", isOpen: true, hasReviewer: false },
  { title: "an open task with a reviewer", isOpen: true, hasReviewer: true },
];

function casesOf(kind) {
  // Nobody can ask about an open task before claiming it.
  return STATES.filter(({ route }) => !(kind.isOpen && route[0] === "question")).flatMap((state) =>
    Object.keys(table({})).flatMap((action) => Object.keys(NAMES).map((role) => ({ ...kind, ...state, action, role }))),
  );
}

/** The status that the task must end in, or the code of the refusal. */
function expected(situation) {
  const { action, role, status, route, isOpen, hasReviewer } = situation;
  const [who, targets] = table(situation)[action];
  const isUnassigned = isOpen && (!route.includes("claim") || status === "pending");
  const senders = ["sender", "human"];
  const allowed = {
    sender: senders,
    assignee: isUnassigned ? (action === "claim" ? Object.keys(NAMES) : []) : ["assignee"],
    reviewer: hasReviewer ? ["reviewer"] : senders,
    anyone: Object.keys(NAMES),
  }[who];
  if (allowed.includes(role)) return targets[status] ?? "CONFLICT";
  // Coming second to an open task is a lost race.
  return isOpen && action === "claim" ? "CONFLICT" : "NOT_ALLOWED";
}

function requestFor(action, id) {
  return { action, id, body: action === "claim" ? undefined : "text", to: NAMES.stranger, wake: false };
}

async function boardWithTeam(box) {
  const board = openBoard(box);
  for (const name of Object.values(NAMES)) await board.call("human", addAgent, name);
  return board;
}

async function taskIn(board, situation) {
  const { isOpen, hasReviewer, route, isArchived, status } = situation;
  const { task } = await board.call(NAMES.sender, send, {
    subject: "work",
    to: isOpen ? undefined : NAMES.assignee,
    reviewer: hasReviewer ? NAMES.reviewer : undefined,
    wake: false,
  });
  for (const action of route) {
    const [who] = table(situation)[action];
    await board.call(NAMES[who === "reviewer" && !hasReviewer ? "sender" : who], change, requestFor(action, task.id));
  }
  if (isArchived) await board.call("human", clean, { all: true });
  expect((await findTask(board.store, task.id)).status).toBe(status);
  return task.id;
}

const journalBytes = (box) => statSync(join(box.data, "activity.jsonl")).size;
const titleOf = ({ title, role, action, route, isArchived }) =>
  `${role}: ${action} on ${title} after [${route}]${isArchived ? ", archived" : ""}`;

describe("every role's every command, in every state, ends as the table says", () => {
  for (const kind of KINDS) {
    test(`on ${kind.title}`, async ({ box }) => {
      const board = await boardWithTeam(box);
      // A task that has only met refusals serves the next case too, which also shows that they left no trace.
      const untouched = new Map();
      for (const situation of seeded().shuffled(casesOf(kind))) {
        const { route, role, action, status } = situation;
        const id = untouched.get(route) ?? (await taskIn(board, situation));
        const before = journalBytes(box);
        const refusal = await board.call(NAMES[role], change, requestFor(action, id)).then(
          () => undefined,
          (error) => error.code ?? error,
        );
        const now = (await findTask(board.store, id)).status;
        expect(refusal ?? now, titleOf(situation)).toBe(expected(situation));
        expect(journalBytes(box) > before, titleOf(situation)).toBe(refusal === undefined);
        if (refusal) expect(now).toBe(status);
        untouched.set(route, refusal ? id : undefined);
      }
      expect(board.warnings).toEqual([]);
    });
  }
});

test("the CLI gives each command's success, conflict and wrong role the table's status or exit code", async ({
  box,
}) => {
  const board = await boardWithTeam(box);
  const exitCodeOf = (situation) => ({ CONFLICT: 4, NOT_ALLOWED: 5 })[expected(situation)] ?? 0;
  const cases = seeded().shuffled(KINDS.flatMap(casesOf));
  const sample = new Map(cases.map((situation) => [`${situation.action} ${exitCodeOf(situation)}`, situation]));
  expect(sample.size).toBe(12 * 3 + 1);

  for (const situation of sample.values()) {
    const { action, role } = situation;
    const id = await taskIn(board, situation);
    const words = {
      claim: `claim ${id}`,
      approve: `review ${id} --verdict approve`,
      changes: `review ${id} --verdict changes --body text`,
      done: `done ${id} --result text`,
      reassign: `reassign ${id} --to ${NAMES.stranger}`,
    };
    const before = journalBytes(box);
    const command = words[action] ?? `${action} ${id} --body text`;
    const { code, stdout } = await box.run(`${command} --as ${NAMES[role]} --no-wake --json`);
    const reply = JSON.parse(stdout);
    expect([code, reply.error?.code ?? reply.status, journalBytes(box) > before], titleOf(situation)).toEqual([
      exitCodeOf(situation),
      expected(situation),
      code === 0,
    ]);
  }
});

test("a repeated claim or keyed send succeeds and stores nothing", async ({ box }) => {
  const sendOnce = "send --as claude --to codex --subject work --key k --no-wake";
  await box.json(sendOnce);
  await box.json("claim 1", { env: inCodex("one") });
  const before = journalBytes(box);
  expect(await box.json("claim 1", { env: inCodex("one") })).toMatchObject({ id: "1", status: "working" });
  expect(await box.json(sendOnce)).toMatchObject({ id: "1", status: "working" });
  expect(journalBytes(box)).toBe(before);
});

test("approved work keeps the text of its latest review request as its result", async ({ box }) => {
  await box.json("send --as claude --to codex --subject work --no-wake");
  for (const [text, verdict] of [
    ["first", "changes"],
    ["second", "approve"],
  ]) {
    await box.json("claim 1 --as codex");
    await box.json(`review 1 --as codex --body ${text} --reviewer gemini --no-wake`);
    expect((await box.run(`review 1 --as claude --verdict ${verdict} --body no --no-wake`)).code).toBe(5);
    await box.json(`review 1 --as gemini --verdict ${verdict} --body remarks --no-wake`);
  }
  expect(await box.json("show 1")).toMatchObject({ status: "completed", result: "second" });
});

test("a review request that names nobody goes to the sender, whoever an earlier assignee chose", async ({ box }) => {
  await box.json("send --to codex --subject work --no-wake");
  await box.json("claim 1 --as codex");
  await box.json("review 1 --as codex --reviewer claude --no-wake");
  await box.json("reassign 1 --to claude --no-wake");
  await box.json("claim 1 --as claude");
  expect(await box.json("review 1 --as claude --no-wake")).toMatchObject({ reviewer: "human" });
});
