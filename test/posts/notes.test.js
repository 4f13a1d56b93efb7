import { expect } from "vitest";
import { inClaude, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

const unread = async (box, name) => (await box.json(`messages --as ${name}`)).messages.map(({ body }) => body);

test("a message goes to one agent or to all, and is read once", async ({ box }) => {
  await box.json("message --as claude --to codex --body Private");
  await box.json("message --as claude --body Public");
  expect(await unread(box, "codex")).toEqual(["Private", "Public"]);
  expect(await unread(box, "codex")).toEqual([]);
  expect(await unread(box, "gemini")).toEqual(["Public"]);
  expect(await unread(box, "claude")).toEqual([]);
  expect((await box.json("messages --all --as gemini")).total).toBe(1);
  expect((await box.json("messages --all --as claude")).messages[1].recipients).toMatchObject([
    { name: "codex", status: "seen" },
    { name: "gemini", status: "seen" },
  ]);
});

test("one session of a name is told a message, and every one is told guidance", async ({ box }) => {
  for (const session of ["s1", "s2"]) await box.hook("claude", "SessionStart", session);
  await box.json("message --to claude --body Rebasing");
  await box.json("guide --to claude --directive Freeze");
  expect((await box.hook("claude", "PostToolUse", "s1")).text).toMatch(/Freeze.*\n.*Rebasing/);
  const { text } = await box.hook("claude", "PostToolUse", "s2");
  expect(text).toContain("Freeze");
  expect(text).not.toContain("Rebasing");
});

test("a log line is in the history, and in nobody's inbox", async ({ box }) => {
  await box.hook("claude", "SessionStart", "s1");
  await box.json("log --as codex --what Deployed");
  expect((await box.hook("claude", "PostToolUse", "s1")).stdout).toBe("");
  expect((await box.json("log")).entries).toMatchObject([{ from: "codex", what: "Deployed" }]);
  expect((await box.run("activity")).stdout).toMatch(/codex.*Deployed/);
});

test("memory is given once to each new session of its project, and again after a compaction", async ({ box }) => {
  await box.json("memory add Tabs");
  await box.json("memory decision SQLite --why Small");
  await box.json("context --add Forgotten");
  await box.json("memory remove 3");
  expect((await box.json("memory add Tabs")).id).toBe("1");
  expect((await box.json("context")).entries).toMatchObject([{ body: "Tabs" }, { body: "SQLite", why: "Small" }]);

  const memory = /Convention 1 \(human\): "Tabs"\nDecision 2 \(human\): "SQLite" because "Small"$/;
  expect((await box.hook("claude", "SessionStart", "s1")).text).toMatch(memory);
  for (const event of ["UserPromptSubmit", "PostToolUse", "Stop"]) {
    expect((await box.hook("claude", event, "s1")).stdout).toBe("");
  }
  expect((await box.hook("claude", "SessionStart", "s1", { fields: { source: "compact" } })).text).toMatch(memory);
  expect((await box.hook("claude", "SessionStart", "s2", { cwd: box.repository("blog") })).text).toBe("");
  // It is no reason to hold a turn back.
  expect((await box.hook("codex", "Stop", "x1")).stdout).toBe("");
  expect((await box.hook("codex", "UserPromptSubmit", "x1")).text).toMatch(memory);
});

test("memory keeps within its budget, with each entry whole or left out", async ({ box }) => {
  for (const letter of "abcd") await box.json(`memory add ${letter.repeat(700)}`);
  const { text } = await box.hook("claude", "SessionStart", "s1");
  expect(text.length).toBeLessThanOrEqual(2000);
  expect(text).toMatch(/"d{700}"\n.*"c{700}"\n2 more: `agentbridge memory list`\.$/);

  box.configure({ memory: { budgetCharacters: 0 } });
  expect((await box.hook("claude", "SessionStart", "s2")).text).toBe("");
});

test("a client with no hooks is given the memory with its first reply, and one with hooks is not", async ({ box }) => {
  await box.json("memory add Tabs");
  const editor = await connectMcp(box, { name: "Zed" });
  expect((await editor.call("bridge_inbox")).text).toContain('"Tabs"');
  expect((await editor.call("bridge_inbox")).text).not.toContain("Tabs");

  await box.hook("claude", "SessionStart", "s1");
  const claude = await connectMcp(box, { name: "claude-code", env: inClaude("s1") });
  expect((await claude.call("bridge_inbox")).text).not.toContain("Tabs");
  await Promise.all([editor.client.close(), claude.client.close()]);
});
