// The rules of Needs you: one entry for each cause, with its cure, and a reply for exactly one thing.
import { expect } from "vitest";
import { postLine } from "../../src/board/posts/post-wording.ts";
import { checkpoint } from "../../src/features/guidance/checkpoints.ts";
import { guide } from "../../src/features/guidance/guide.ts";
import { activity } from "../../src/features/history/activity.ts";
import { activityJson } from "../../src/features/history/activity-reply.ts";
import { guidanceJson } from "../../src/features/items/post-json.ts";
import { needs } from "../../src/features/needs/needs.ts";
import { needsJson } from "../../src/features/needs/needs-json.ts";
import { message } from "../../src/features/notes/messages.ts";
import { change } from "../../src/features/tasks/change.ts";
import { depend } from "../../src/features/tasks/depend.ts";
import { dismiss } from "../../src/features/tasks/dismiss.ts";
import { send } from "../../src/features/tasks/send.ts";
import { inWordsOf } from "../../src/web/data/labels.ts";
import { openBoard } from "../support/in-process.js";
import { test as base } from "../support/team.js";

const test = base.extend({
  board: async ({ box, team }, use) => {
    team.configure({ wake: { enabled: false } });
    const { call, store } = openBoard(box);
    const as = (name, operation, request) => call(name, operation, { wake: false, ...request });
    const listed = async (context) => (await needsJson(await needs(context), context)).needs;
    await use({
      as,
      call,
      store,
      needs: () => call({ as: "human", isReadOnly: true, isEverywhere: true }, listed),
      step: (name, action, id, body) => as(name, change, { action, id, body }),
      block: (blocker, more) => as("codex", checkpoint, { summary: "Stuck", blocker, ...more }),
    });
  },
});

const textsOf = async (board) => (await board.needs()).map(({ text }) => text);
const DROP = "May I drop the users table?";

test("a reply settles one blocker and quotes it, and other guidance settles none", async ({ board }) => {
  const [harmless, drop] = [await board.block("May I rename it?"), await board.block(DROP)];
  await board.as("human", guide, { to: "codex", directive: "Use tabs" });
  expect(await textsOf(board)).toEqual(["May I rename it?", DROP]);

  const { post } = await board.as("human", guide, { replyTo: harmless.id, directive: "Yes" });
  expect(postLine(post)).toBe('Guidance 4 (urgent) from human, in reply to "May I rename it?": "Yes"');
  expect(post.to).toBe("codex");
  expect(await board.needs()).toMatchObject([{ id: drop.id, next: "agentbridge guide --reply-to 2 --directive '…'" }]);
  await expect(board.as("human", guide, { replyTo: drop.id, to: "claude", directive: "No" })).rejects.toThrow(
    "goes to its author, codex",
  );

  const corrected = await board.as("human", guide, { replaces: [post.id], directive: "Yes, to cart" });
  expect(corrected.post.replyTo).toEqual({ post: harmless.id, text: "May I rename it?" });
  expect(await textsOf(board)).toEqual([DROP]);
  await board.as("human", guide, { withdraw: [corrected.post.id] });
  expect(await textsOf(board)).toEqual(["May I rename it?", DROP]);
});

test("a blocker that is repeated is one, and only the person's dismissal takes it away", async ({ box, board }) => {
  await board.block(DROP);
  const [first] = await board.needs();
  await board.block(DROP);
  await board.call("claude", dismiss, { ids: ["1"] });
  expect(await board.needs()).toEqual([first]);
  await board.store.commit(() => ({ actor: { name: "agentbridge" }, events: [{ type: "post.archived", post: "1" }] }));
  expect(await box.json("dismiss 1")).toEqual({ dismissed: ["1"] });
  expect(await board.needs()).toEqual([]);
  await board.block(DROP);
  expect(await board.needs()).toMatchObject([{ id: "3" }]);
});

test("a blocker is about the task in hand, ends with it, and does not return with it", async ({ box, board }) => {
  await board.as("claude", send, { to: "codex", subject: "Migrate" });
  await board.step("codex", "claim", "1");
  await board.block(DROP);
  expect(await board.needs()).toMatchObject([{ id: "2", taskId: "1", project: "shop", folder: box.project }]);
  await board.step("claude", "cancel", "1");
  expect(await board.needs()).toEqual([]);
  await board.step("claude", "reopen", "1");
  expect(await board.needs()).toEqual([]);
});

test("each question and each round is a cause of its own, which a comment does not change", async ({ board }) => {
  await board.as("human", send, { to: "codex", subject: "Retry" });
  await board.step("codex", "claim", "1");
  const causes = [];
  const after = async (...steps) => {
    for (const [name, action, body] of steps) await board.step(name, action, "1", body);
    const [{ cause, question, round }] = await board.needs();
    causes.push(cause);
    return [causes.indexOf(cause), question, round];
  };
  expect(await after(["codex", "question", "Which?"])).toEqual([0, 1, 0]);
  expect(await after(["human", "comment", "Thinking"])).toEqual([0, 1, 0]);
  expect(await after(["human", "answer", "This"], ["codex", "question", "Which?"])).toEqual([2, 2, 0]);
  expect(await after(["human", "answer", "That"], ["codex", "review", "Look"])).toEqual([3, 2, 1]);
  expect(await after(["human", "changes", "No"], ["codex", "claim"], ["codex", "review"])).toEqual([4, 2, 2]);
});

test("a key belongs to one content, for guidance and for messages", async ({ board }) => {
  const old = await board.as("human", guide, { directive: "Old" });
  const request = { directive: "New", replaces: [old.post.id], key: "k" };
  const ids = [await board.as("human", guide, request), await board.as("human", guide, request)];
  expect(ids.map(({ post }) => post.id)).toEqual(["2", "2"]);
  await expect(board.as("human", guide, { ...request, directive: "Newer" })).rejects.toThrow("belongs to guidance 2");
  for (const _ of [1, 2]) expect((await board.as("codex", message, { body: "Hi", key: "k" })).id).toBe("3");
});

test("what replaces a blocker for one agent is one too, in the same project", async ({ board }) => {
  const { post } = await board.as("human", guide, { to: "codex", priority: "blocker", directive: "Stop" });
  const outside = { as: "human", isEverywhere: true };
  expect((await board.as(outside, guide, { replaces: [post.id], directive: "Stop now" })).post).toMatchObject({
    ...{ to: "codex", priority: "blocker", project: "shop" },
  });
});

test("guidance to all names who has not had it", async ({ board }) => {
  for (const name of ["codex", "claude"]) await board.as(name, checkpoint, { summary: "Here" });
  const { post } = await board.as("claude", guide, { directive: "Hurry" });
  const { recipients } = await board.call("human", (context) => guidanceJson(post, context));
  expect(recipients).toMatchObject([{ name: "codex", status: "queued" }]);
});

test("a failure and a long message are listed, and a reply to the message quotes it", async ({ board }) => {
  await board.as("human", send, { to: "codex", subject: "Deploy" });
  await board.step("codex", "fail", "1", "No key");
  await board.as("codex", message, { to: "human", body: "word ".repeat(1240) });
  expect(await board.needs()).toMatchObject([
    { kind: "failure", text: "No key", isCut: false, actions: ["reopen", "dismiss"] },
    { kind: "message", isCut: true, next: "agentbridge show 2" },
  ]);
  expect(await board.as("human", message, { replyTo: "2", body: "Fine" })).toMatchObject({
    to: "codex",
    replyTo: { post: "2", text: expect.stringMatching(/^word word/) },
  });
  expect(await textsOf(board)).toEqual(["No key"]);
});

test("tasks behind a canceled one are one entry, which offers to reopen it or to go on without it", async ({
  board,
}) => {
  await board.as("human", send, { to: "codex", subject: "First" });
  for (const subject of ["B", "C"]) await board.as("human", send, { to: "codex", subject, after: ["1"] });
  await board.step("human", "cancel", "1");
  expect(await board.needs()).toMatchObject([
    { id: "2", others: ["3"], deadEnd: "1", actions: ["retry", "drop", "cancel"] },
  ]);
  for (const id of ["2", "3"]) await board.as("human", depend, { id, drop: ["1"] });
  expect(await board.needs()).toEqual([]);
});

test("a wake that is refused for 67 tasks is one entry, one line of activity and one of the report", async ({
  box,
  team,
  board,
}) => {
  team.configure({ wake: { enabled: true } });
  const plan = Array.from({ length: 67 }, (_, index) => ({ subject: `Chore ${index}` }));
  await box.json("plan - --to cursor --no-wake", { input: JSON.stringify(plan) });
  expect((await box.run("wake cursor")).stderr).toContain("cursor cannot be woken");
  await team.settled();
  const [need, ...rest] = await board.needs();
  expect([need.others.length, need.actions, rest]).toEqual([66, ["wake", "reassign", "cancel"], []]);
  const { entries } = await board.call("human", activity, { limit: 1000 });
  const lines = entries.map((entry) => activityJson(entry).summary).filter((line) => /wake|launch/.test(line));
  expect(lines).toEqual([
    "asked to wake cursor for task 1 and 66 more",
    expect.stringMatching(/^tried to deliver task 1 and 66 more: a launch for cursor failed \(/),
  ]);
  expect((await box.run("report")).stdout).toMatch(/1 for you.*and 66 more tasks like it/s);
});

test("a pause is one entry for all agents and projects, whose cure is to resume", async ({ box, team, board }) => {
  team.configure({ wake: { enabled: true } });
  for (const name of ["one", "two"]) team.agent(name, [[]]);
  await box.json("pause");
  await team.send("one");
  await team.send("two", [], { cwd: box.repository("blog") });
  await team.waiting(0);
  expect(await board.needs()).toMatchObject([
    { others: ["2"], project: null, limit: { paused: "all" }, actions: ["resume"], next: "agentbridge resume" },
  ]);
  expect((await box.run("activity")).stdout).toContain("a launch for one was put off (all work is paused");
});

const LABELS = { maxCost: "Cost limit", maxTimeSeconds: "Time limit", to: "To", files: "Files" };

test.for([
  ["--max-cost must be above 0.", "Correct it.", "“Cost limit” must be above 0. Correct it."],
  [
    "It takes no --max-cost.",
    "No price is known. Use --max-time.",
    "It takes no “Cost limit”. No price is known. Use “Time limit”.",
  ],
  [
    "files.2 in the body is wrong: too long.",
    "GET /api/openapi.json describes each request.",
    "“Files” is wrong: too long.",
  ],
  ['"--to" is no name.', "Choose another with --cwd. Or run `agentbridge send --to x`.", '"--to" is no name.'],
])("a form words the error %s by its own fields", ([message, next, wanted]) => {
  expect(Object.values(inWordsOf({ message, next }, LABELS)).join(" ").trim()).toBe(wanted);
});
