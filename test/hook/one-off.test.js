import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { inClaude, inCodex, test } from "../support/fixtures.js";

const printing = (id, pid) => ({ ...inClaude(id, pid), CLAUDE_CODE_SESSION_ATTENDED: "0" });

/** Calls the hook from a program that has the host's name and these arguments. */
async function hookFrom(box, host, args, moment, fields, env) {
  const script = `require("node:child_process").spawnSync("agentbridge", ["hook", "${host}", "${moment}"], { stdio: "inherit" });`;
  const program = box.write(join("programs", host), script);
  const input = JSON.stringify({ session_id: "s1", cwd: box.project, hook_event_name: "UserPromptSubmit", ...fields });
  return (await box.spawn(process.execPath, [program, ...args], { input, env }).ended).stdout;
}

test("a one-off hears nothing, uses nothing up, and is no session", async ({ box }) => {
  await box.json("send --to claude --subject Waiting --no-wake");
  const journal = box.read("activity.jsonl");
  for (const event of ["SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "Stop", "SessionEnd"])
    expect(await box.hook("claude", event, "script", { env: printing("script") })).toMatchObject({
      stdout: "",
      stderr: "",
    });
  expect(box.read("activity.jsonl")).toBe(journal);
  expect(readdirSync(join(box.data, "sessions")).filter((name) => /^script|^claude\.name/.test(name))).toEqual([]);
  expect((await box.hook("claude", "SessionStart", "window", { env: inClaude("window") })).text).toContain("Waiting");
});

test("a one-off hears once it has been given a name, or has used the board", async ({ box }) => {
  await box.json("send --to claude --subject Waiting --no-wake");
  const named = { env: { ...printing("a"), AGENTBRIDGE_AGENT: "claude" } };
  expect((await box.hook("claude", "SessionStart", "a", named)).text).toContain("Waiting");

  await box.json("board", { env: printing("b") });
  expect((await box.hook("claude", "PostToolUse", "b", { env: printing("b") })).text).toContain("Waiting");

  const fields = { tool_name: "mcp__agentbridge__bridge_agents" };
  expect((await box.hook("claude", "PostToolUse", "c", { env: printing("c"), fields })).text).toContain("Waiting");
});

test("a one-off does not take the name or the conversation of the window that it runs in", async ({ box }) => {
  const name = { AGENTBRIDGE_AGENT: "reviewer" };
  await box.hook("claude", "SessionStart", "window", { env: { ...inClaude("window", process.pid), ...name } });
  await box.hook("codex", "SessionStart", "thread", { env: name });
  await box.json("send --to reviewer --subject Waiting --no-wake");

  const inner = { env: { ...printing("inner", 1), ...name }, fields: { source: "startup" } };
  expect((await box.hook("claude", "SessionStart", "inner", inner)).stdout).toBe("");
  expect(await hookFrom(box, "codex", ["exec"], "prompt", {}, { ...inCodex("thread"), ...name })).toBe("");
  for (const event of ["UserPromptSubmit", "SessionEnd"])
    expect((await box.hook("claude", event, "window", { env: printing("window", 1) })).stdout).toBe("");
  expect(box.read("activity.jsonl")).not.toContain("session.ended");
});

test("a one-off's edit of a reserved file is still refused", async ({ box }) => {
  box.configure({ reservations: { onOverlap: "refuse" } });
  await box.json("reserve cart.js --as codex");
  const fields = { tool_name: "Write", tool_input: { file_path: join(box.project, "cart.js") } };
  const { reply } = await box.hook("claude", "PreToolUse", "script", { env: printing("script"), fields });
  expect(reply.hookSpecificOutput.permissionDecision).toBe("deny");
});

test.for([
  ["codex", ["-c", "model=x", "exec", "Write a message"], false],
  ["codex", ["--yolo", "exec"], false],
  ["codex", ["resume", "exec"], true],
  ["codex", ["app-server"], true],
  ["gemini", ["--prompt=Hello"], false],
  ["gemini", ["--acp"], true],
  ["devin", ["-p"], false],
  ["devin", [], true],
])("%s %j hears of a task: %s", async ([host, args, hears], { box }) => {
  await box.json(["send", "--to", host, "--subject", "Waiting", "--no-wake"]);
  expect((await hookFrom(box, host, args, "prompt")).includes("Waiting")).toBe(hears);
});

test("where its process cannot be seen, Codex's transcript tells a one-off", async ({ box }) => {
  await box.json("send --to codex --subject Waiting --no-wake");
  const start = (source) => {
    const transcript_path = box.write(`${source}.jsonl`, `${JSON.stringify({ payload: { source } })}\n`);
    return box.hook("codex", "SessionStart", source, { fields: { transcript_path, source: "startup" } });
  };
  expect((await start("exec")).stdout).toBe("");
  expect((await start("cli")).text).toContain("Waiting");
});
