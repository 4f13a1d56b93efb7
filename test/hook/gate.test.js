import { existsSync, readFileSync, renameSync, rmSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, inClaude, inCodex, MINUTE } from "../support/fixtures.js";
import { takeTurn, throughGate } from "../support/gate.js";
import { FINISH, test } from "../support/team.js";

const SILENT = { code: 0, stdout: "", stderr: "", startedNode: false };
const tool = (box, session = "s1", options = {}) => throughGate(box, "claude", "PostToolUse", session, options);
const send = (box, flags = "") => box.json(`send --as gemini --subject Retry --no-wake ${flags}`.trim());
const stateOf = async (box, name) => (await box.json("agents")).agents.find((agent) => agent.name === name).state;

test.for(["/bin/sh", "/bin/bash"])(
  "under %s, a hook with nothing new ends in the shell, whatever stays open",
  async (shell, { box }) => {
    await send(box, "--to claude");
    await takeTurn(box, "claude", "s1", { shell });
    for (const event of ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"]) {
      expect(await throughGate(box, "claude", event, "s1", { shell }), event).toMatchObject(SILENT);
    }
    await send(box, "--to codex");
    expect((await tool(box)).stdout).toBe("");
    expect(await tool(box)).toMatchObject(SILENT);
  },
);

test("settings that are no older than the flag start Node before a tool, as macOS compares whole seconds", async ({
  box,
}) => {
  box.configure({});
  await takeTurn(box, "claude", "s1");
  for (const file of [box.config, join(box.data, "sessions", "s1.quiet")]) utimesSync(file, 1000, 1000);
  expect((await throughGate(box, "claude", "PreToolUse", "s1")).startedNode).toBe(true);
  expect(await throughGate(box, "claude", "PreToolUse", "s1")).toMatchObject(SILENT);
});

test("the gate alone records whether a session is busy", async ({ box }) => {
  await takeTurn(box, "claude", "s1");
  expect(await stateOf(box, "claude")).toBe("idle");
  expect(await throughGate(box, "claude", "UserPromptSubmit", "s1")).toMatchObject(SILENT);
  expect(await stateOf(box, "claude")).toBe("busy");
  expect(await throughGate(box, "claude", "Stop", "s1")).toMatchObject(SILENT);
  expect(await stateOf(box, "claude")).toBe("idle");
});

test.for([
  ["a task", ["send --as gemini --to claude --subject News --no-wake"], "News"],
  ["an open task", ["send --as gemini --subject News"], "open to anyone"],
  [
    "a reassignment",
    ["send --as gemini --to pi --subject S --no-wake", "reassign 2 --as gemini --to claude --no-wake"],
    "Task 2",
  ],
  ["a question", ["question 1 --as pi --body Which --no-wake"], "pi asks"],
  ["a comment", ["comment 1 --as kilo --body Note"], "kilo commented"],
  ["a result", ["claim 1 --as pi", "done 1 --as pi --no-wake"], "pi completed it"],
  [
    "a review",
    [
      "send --as gemini --to pi --subject S --no-wake",
      "claim 2 --as pi",
      "review 2 --as pi --reviewer claude --no-wake",
    ],
    "your review",
  ],
])("%s raises the flag, and is told once", async ([, commands, words], { box }) => {
  await box.json("send --to pi --subject Mine --no-wake", { env: inClaude("s1") });
  await takeTurn(box, "claude", "s1");
  expect(await tool(box)).toMatchObject(SILENT);
  for (const command of commands) await box.json(command);
  expect((await tool(box)).stdout).toContain(words);
  expect(await tool(box)).toMatchObject(SILENT);
});

test("no task is missed when sends and hooks race", async ({ box }) => {
  await takeTurn(box, "claude", "s1");
  let printed = "";
  for (let id = 1; id <= 25; id++) {
    let isSent = false;
    const sending = send(box, "--to claude").then(() => (isSent = true));
    while (!isSent) printed += (await tool(box)).stdout;
    await sending;
    printed += (await tool(box)).stdout;
    expect(printed.split(`Task ${id} `), `task ${id}`).toHaveLength(2);
  }
});

test("news that a hook may not print keeps the flag up", async ({ box }) => {
  await takeTurn(box, "claude", "s1");
  await send(box, "--to claude");
  expect((await tool(box, "s1", { fields: { agent_id: "sub" } })).stdout).toBe("");
  expect((await throughGate(box, "claude", "PreToolUse", "s1")).stdout).toBe("");
  expect((await throughGate(box, "claude", "Stop", "s1", { fields: { stop_hook_active: true } })).stdout).toBe("");
  expect((await tool(box)).stdout).toContain("Retry");
});

test("a session that moves to another project hears what waits there", async ({ box }) => {
  const cwd = box.repository("shop two");
  await box.json("send --to claude --subject Elsewhere --no-wake", { cwd });
  await takeTurn(box, "claude", "s1");
  expect((await tool(box, "s1", { cwd })).stdout).toContain("Elsewhere");
  expect(await tool(box, "s1", { cwd })).toMatchObject(SILENT);
});

test("after /clear the window's new id is raised too", async ({ box }) => {
  const options = (id, fields) => ({ env: inClaude(id, process.pid), fields });
  await takeTurn(box, "claude", "s1", options("s1"));
  await throughGate(box, "claude", "SessionStart", "s2", options("s2", { source: "clear" }));
  expect(await tool(box, "s2", options("s2"))).toMatchObject(SILENT);
  await send(box, "--to claude");
  expect((await tool(box, "s2", options("s2"))).stdout).toContain("Retry");
});

test("a reply that was kept for a session passes on when that one falls silent", async ({ box }) => {
  await box.hook("claude", "Stop", "s1", { env: ago(29 * MINUTE) });
  await box.json("send --to pi --subject Mine --no-wake", { env: { ...inClaude("s1"), ...ago(29 * MINUTE) } });
  await box.json("question 1 --as pi --body Which --no-wake");
  await takeTurn(box, "claude", "s2");
  // The gate goes by the real clock, so the time that it was given is moved instead.
  const until = join(box.data, "sessions", "s2.until");
  expect(statSync(until).mtimeMs).toBeLessThan(Date.now() + MINUTE);
  utimesSync(until, 1, 1);
  expect((await tool(box, "s2", { env: ago(-2 * MINUTE) })).stdout).toContain("pi asks");
  expect(existsSync(until)).toBe(false);
});

test("a reply that is kept for another window starts Node at a turn's ends, and not at each tool call", async ({
  box,
}) => {
  await box.hook("claude", "Stop", "s1");
  await box.json("send --to pi --subject Mine --no-wake", { env: inClaude("s1") });
  await box.json("question 1 --as pi --body Which --no-wake");
  await takeTurn(box, "claude", "s2");
  const started = [];
  for (const event of ["UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop"])
    if ((await throughGate(box, "claude", event, "s2")).startedNode) started.push(event);
  expect(started).toEqual(["UserPromptSubmit", "Stop"]);
  await box.hook("claude", "SessionEnd", "s1");
  expect((await tool(box, "s2")).stdout).toContain("pi asks");
});

test("any session's hook starts the courier for a sandboxed send, and then falls silent again", async ({
  box,
  team,
}) => {
  team.agent("worker", [FINISH]);
  await takeTurn(box, "claude", "s1");
  await team.send("worker", [], { env: { ...inCodex("c1"), CODEX_SANDBOX: "seatbelt" } });
  expect(team.processes).toEqual([]);
  expect(await tool(box)).toMatchObject({ stdout: "", startedNode: true });
  await team.settled();
  expect((await team.task()).status).toBe("completed");
  await tool(box);
  expect(await tool(box)).toMatchObject(SILENT);
});

test("a task that is seen but not claimed gives the gate a time at which to look again", async ({ box }) => {
  await box.json("send --to pi --subject Mine --no-wake", { env: inClaude("s1") });
  await box.json("inbox --as pi");
  await takeTurn(box, "claude", "s1");
  expect(await tool(box)).toMatchObject(SILENT);
  const due = join(box.data, "sessions", "due");
  const seenAt = Date.parse((await box.json("why 1")).delivery.attempts[0].at);
  expect(Math.floor((statSync(due).mtimeMs - seenAt) / MINUTE)).toBe(10);
  utimesSync(due, 1, 1);
  expect((await tool(box, "s1", { env: ago(-11 * MINUTE) })).stdout).toContain("has seen it, but not claimed it");
});

test("a long tool result is taken whole, with and without news", async ({ box }) => {
  const fields = { tool_response: "汉字\n".repeat(400_000), agent_id: undefined };
  await takeTurn(box, "claude", "s1");
  expect(await tool(box, "s1", { fields })).toMatchObject(SILENT);
  await send(box, "--to claude");
  expect((await tool(box, "s1", { fields: { ...fields, agent_id: "sub" } })).stdout).toBe("");
  expect((await tool(box, "s1", { fields })).stdout).toContain("Retry");
});

test("the gate ends although stdin stays open", async ({ box }) => {
  await takeTurn(box, "claude", "s1");
  expect(await tool(box, "s1", { keepStdin: true })).toMatchObject(SILENT);
  await send(box, "--to claude");
  expect((await tool(box, "s1", { keepStdin: true })).stdout).toContain("Retry");
});

test.for(["../x", "$(touch x)", "*", "a b"])(
  "the session id %s never becomes a path or a command",
  async (id, { box }) => {
    await takeTurn(box, "claude", id);
    expect(await tool(box, id)).toMatchObject({ code: 0, startedNode: true });
    expect([join(box.project, "x"), join(box.data, "x.quiet")].filter(existsSync)).toEqual([]);
  },
);

test("the gate changes nothing outside the data folder, whatever is put into it", async ({ box }) => {
  await takeTurn(box, "claude", "s1");
  const sessions = join(box.data, "sessions");
  const precious = box.write("outside/s1.turn", "precious");
  utimesSync(precious, 1000, 1000);

  rmSync(join(sessions, "s1.turn"));
  symlinkSync(precious, join(sessions, "s1.turn"));
  await tool(box);
  box.write(join(sessions, "s1.quiet"), "../../../outside/s1 claude\n");
  expect((await tool(box)).startedNode).toBe(true);
  for (const file of ["s1.quiet", "claude.tool.fired"])
    renameSync(join(sessions, file), join(box.root, "outside", file));
  rmSync(sessions, { recursive: true });
  symlinkSync(join(box.root, "outside"), sessions);
  expect((await tool(box)).startedNode).toBe(true);

  expect([readFileSync(precious, "utf8"), statSync(precious).mtimeMs]).toEqual(["precious", 1_000_000]);
});

test("only a wake may exit with 2", async ({ box }) => {
  const env = { agentbridge_program: box.write("broken", "#!/bin/sh\nexit 2\n", 0o755) };
  expect((await throughGate(box, "claude", "UserPromptSubmit", "s1", { env })).code).toBe(0);
  expect((await tool(box, "s1", { env: { agentbridge_program: "gone" } })).code).toBe(0);
  await send(box, "--to claude");
  expect(await throughGate(box, "claude", "FileChanged", "s1")).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining("Retry"),
  });
  expect(await throughGate(box, "claude", "FileChanged", "s1")).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

test("the plugin's hook tells Claude Code from Codex", async ({ box }) => {
  await send(box, "--to claude");
  await send(box, "--to codex");
  const asCodex = { fields: { turn_id: "t" }, env: inClaude("outer") };
  expect((await throughGate(box, "plugin", "PostToolUse", "c1", asCodex)).stdout).toContain("for codex");
  expect((await throughGate(box, "plugin", "PostToolUse", "s1")).stdout).toContain("for claude");
  expect(await throughGate(box, "plugin", "PostToolUse", "c1", asCodex)).toMatchObject(SILENT);
});
