import { expect } from "vitest";
import { ago, DAY, HOUR, inClaude, inCodex, MINUTE, test } from "../support/fixtures.js";

test.for([
  [{}, "human"],
  [inClaude("c1"), "claude"],
  [inCodex("x1"), "codex"],
  [{ GEMINI_CLI: "1" }, "gemini"],
  [{ ...inCodex("x1"), AGENTBRIDGE_AGENT: "Reviewer" }, "reviewer"],
  [{ AGENT_BRIDGE_NAME: "a" }, "a"],
  [{ AGENT_ID: "b" }, "b"],
])("with %j the caller is %s", async ([env, name], { box }) => {
  expect((await box.json("whoami", { env })).name).toBe(name);
  expect((await box.json("whoami --as other", { env })).name).toBe("other");
});

test("an agent cannot act as human", async ({ box }) => {
  expect((await box.run("inbox --as human", { env: inCodex("x1") })).code).toBe(5);
});

test("a host inside another is itself once hooks have seen them, and is never guessed at", async ({ box }) => {
  const nested = { env: { ...inClaude("c1"), ...inCodex("x1") } };
  expect(await box.run("whoami", nested)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("--as claude or --as codex"),
  });
  await box.json("send --to claude --subject Private --no-wake");
  await box.hook("claude", "SessionStart", "c1", { env: inClaude("c1") });
  expect((await box.hook("codex", "SessionStart", "x1", { env: inClaude("c1") })).stdout).toBe("");
  expect(await box.json("whoami", nested)).toMatchObject({ name: "codex", session: "x1" });
  expect((await box.json("inbox", nested)).total).toBe(0);
});

test("a name is known once it has been added or has acted", async ({ box }) => {
  expect((await box.run("send --to docs --subject S")).code).toBe(3);
  await box.json("agents add Docs");
  expect((await box.run("send --to docs --subject S")).stdout).toContain("docs has never checked in");
  expect((await box.run("agents remove docs")).code).toBe(4);
  await box.json("cancel 1");
  await box.json("agents remove docs");
  expect((await box.run("send --to docs --subject S")).code).toBe(3);

  expect((await box.run("log --what Here --as tester", { env: ago(9 * DAY) })).stderr).toContain("has joined the team");
  expect((await box.run("send --to tester --subject S")).stdout).toContain("tester was last seen 9d ago");
});

test("a claim lasts while its session calls tools, can then be taken over, and keeps a late result", async ({
  box,
}) => {
  const at = (time, session) => ({ env: { ...ago(time), ...inCodex(session) } });
  await box.json("send --to codex --subject S --no-wake", { env: ago(4 * HOUR) });
  await box.json("claim 1", at(4 * HOUR, "old"));
  await box.hook("codex", "PostToolUse", "old", { env: ago(HOUR) });
  expect(await box.run("claim 1", at(50 * MINUTE, "new"))).toMatchObject({
    code: 4,
    stderr: expect.stringContaining("session old"),
  });

  expect((await box.json("claim 1", at(0, "new"))).holder).toEqual({ name: "codex", session: "new" });
  expect((await box.run("done 1 --result Late", at(0, "old"))).code).toBe(4);
  expect(await box.json("show 1")).toMatchObject({
    status: "working",
    thread: [{ kind: "late_result", body: "Late" }],
  });
});

test("Claude Code keeps its claim across /clear", async ({ box }) => {
  await box.hook("claude", "SessionStart", "before", {
    env: inClaude("before", process.pid),
    fields: { source: "startup" },
  });
  await box.json("send --to claude --subject S --no-wake");
  await box.json("claim", { env: inClaude("before", process.pid) });
  await box.hook("claude", "SessionEnd", "before", {
    env: inClaude("before", process.pid),
    fields: { reason: "clear" },
  });
  const after = { env: inClaude("after", process.pid) };
  expect((await box.hook("claude", "SessionStart", "after", { ...after, fields: { source: "clear" } })).text).toContain(
    "you are working on it",
  );
  expect((await box.json("done", after)).status).toBe("completed");
});
