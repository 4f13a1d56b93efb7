import { expect } from "vitest";
import { handoff } from "../../src/features/limits/handoff.ts";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";

/** Claude's task, which codex has handed to gemini for review, and has got back with a request for changes. */
async function sentBack(box) {
  const board = openBoard(box);
  const step = (name, action, more) => board.call(name, change, { action, id: "1", wake: false, ...more });
  await board.call("claude", send, { to: "codex", subject: "Retry", wake: false });
  await step("codex", "claim");
  await step("codex", "review", { reviewer: "gemini" });
  await step("gemini", "changes", { body: "Add a test" });
  await step("codex", "claim");
  return { board, step };
}

const DETOURS = {
  "nothing else": async () => "codex",
  "a release": ({ step }) => step("codex", "release").then(() => "codex"),
  "a reassignment": ({ step }) => step("claude", "reassign", { to: "pi" }).then(() => "pi"),
  "a hand-off": ({ board }) => board.call("codex", handoff, { id: "1", to: "pi", wake: false }).then(() => "pi"),
  async "a failure and a reopening"({ step }) {
    await step("codex", "fail", { body: "No time" });
    await step("claude", "reopen");
    return "codex";
  },
  async "a run that gave it back"({ board }) {
    const abandon = { type: "task.changed", task: "1", action: "abandon", status: "pending" };
    await board.store.commit(() => ({ actor: { name: "agentbridge" }, events: [abandon] }));
    return "codex";
  },
};

test.for(Object.keys(DETOURS))(
  "after changes were asked for and %s, done goes back to that reviewer",
  async (detour, { box }) => {
    const given = await sentBack(box);
    const { step } = given;
    const assignee = await DETOURS[detour](given);
    if (detour !== "nothing else") await step(assignee, "claim");
    const task = await step(assignee, "done", { body: "Added" });
    expect(task).toMatchObject({
      status: "review_requested",
      reviewer: "gemini",
    });
    expect(task.notices.at(-1)).toMatchObject({ kind: "review", to: "gemini" });
    expect(await step("gemini", "approve")).toMatchObject({ status: "completed", result: "Added" });
  },
);

test("after changes were asked for, the assignee cannot pick another reviewer", async ({ box }) => {
  const { step } = await sentBack(box);
  await expect(step("codex", "review", { reviewer: "pi" })).rejects.toMatchObject({ code: "NOT_ALLOWED" });
  expect(await step("codex", "review")).toMatchObject({ reviewer: "gemini" });
});

test("a reviewer that takes the work over has it reviewed by the sender", async ({ box }) => {
  const { step } = await sentBack(box);
  await step("claude", "reassign", { to: "gemini" });
  await step("gemini", "claim");
  expect(await step("gemini", "done")).toMatchObject({ status: "review_requested", reviewer: "claude" });
});

test("a verdict of changes needs a reason", async ({ box }) => {
  const { step } = await sentBack(box);
  await step("codex", "review");
  for (const body of [undefined, " \n"])
    await expect(step("gemini", "changes", { body })).rejects.toMatchObject({ code: "BAD_INPUT" });
  expect(await box.run("review 1 --verdict changes --as gemini")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("review 1 --verdict changes --body"),
  });
});

test("a task that an earlier release completed after a request for changes stays completed", async ({ box }) => {
  const { board } = await sentBack(box);
  const done = { type: "task.changed", task: "1", action: "done", status: "completed", body: "Added" };
  await board.store.commit(() => ({ actor: { name: "codex" }, events: [done] }));
  expect(await box.json("show 1")).toMatchObject({ status: "completed", result: "Added" });
});
