import { expect } from "vitest";
import { inClaude } from "../support/fixtures.js";
import { takeTurn, throughGate } from "../support/gate.js";
import { teamTest as test } from "../worktree/repository.js";

test("both sides learn the folder and the branch of a task that goes to another checkout", async ({ box, shop }) => {
  const cwd = `${box.root}/feature`;
  shop.commit({ a: "1" }).git("worktree", "add", "-b", "feature", cwd);
  await box.hook("claude", "UserPromptSubmit", "aside", { cwd });
  const sent = await box.run("send --to claude --subject Retry --no-wake");
  expect(sent.stdout).toContain(`another checkout than the task: "${cwd}", on the branch "feature".`);
  const claimed = await box.run("claim", { cwd, env: inClaude("aside") });
  expect(claimed.stdout).toMatch(
    /It was sent from ".*shop", on the branch "\w+"\. You are in ".*", on the branch "feature"/,
  );
});

test("new work does not bury a question to the person, and comes with the next prompt", async ({ box }) => {
  const fields = { last_assistant_message: "May I drop the users table?" };
  await takeTurn(box, "claude", "s1");
  expect(await throughGate(box, "claude", "Stop", "s1", { fields })).toMatchObject({ startedNode: true, stdout: "" });
  expect((await box.run("send --to claude --subject Retry --no-wake")).stdout).toContain("has asked its person");
  expect((await box.hook("claude", "Stop", "s1", { fields })).text).toBe("");
  expect(await box.hook("claude", "FileChanged", "s1")).toMatchObject({ code: 0, stderr: "" });
  const { text } = await box.hook("claude", "UserPromptSubmit", "s1");
  expect(text).toMatch(
    /Finish your user's request first\..*put it off for a headless run \(`agentbridge release 1`\)/s,
  );
});

test("another window's result does not prolong a turn", async ({ box }) => {
  for (const session of ["s1", "s2"]) await box.hook("claude", "UserPromptSubmit", session);
  await box.json("send --to codex --subject Retry --no-wake", { env: inClaude("s1") });
  await box.hook("claude", "SessionEnd", "s1");
  for (const step of ["claim", "done"]) await box.json(`${step} 1 --as codex --no-wake`);
  expect((await box.hook("claude", "Stop", "s2")).text).toBe("");
  expect((await box.hook("claude", "UserPromptSubmit", "s2")).text).toContain("codex completed it");
});
