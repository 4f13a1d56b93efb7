import { execFileSync } from "node:child_process";
import { appendFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { callerViewOf } from "../../src/context/context.ts";
import { plan } from "../../src/delivery/plan.ts";
import { openWindow } from "../support/claude-window.js";
import { inClaude, MINUTE } from "../support/fixtures.js";
import { takeTurn, throughGate } from "../support/gate.js";
import { openBoard } from "../support/in-process.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

const THREAD = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0001";
const NAME = `rollout-2026-01-01T10-00-00-${THREAD}.jsonl`;
const SUBAGENT = { agent_id: "a1", agent_type: "general-purpose" };

const stateOf = async (box, name) => (await box.json("agents")).agents.find((agent) => agent.name === name).state;

function entry(type, at = Date.now()) {
  return `${JSON.stringify({ timestamp: new Date(at).toISOString(), type: "event_msg", payload: { type } })}\n`;
}

function beginTurn(box, transcript_path) {
  return box.hook("codex", "UserPromptSubmit", THREAD, { fields: { transcript_path } });
}

test("a Codex whose turn has failed without a hook is woken", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  const transcript = box.write(NAME, entry("task_started"));
  await beginTurn(box, transcript);
  expect(await stateOf(box, "codex")).toBe("busy");
  appendFileSync(transcript, `${entry("task_complete")}{"half written`);
  expect(await stateOf(box, "codex")).toBe("idle");
  await team.send("codex");
  await until(() => team.queued.length > 0);
});

test("a busy Codex gets another look within a minute, but only while something waits for it", async ({ box }) => {
  const board = openBoard(box);
  const nextStep = () =>
    board.call("human", async (bridge) => Math.min(...plan(callerViewOf(bridge), bridge).map(({ at }) => at)));
  await beginTurn(box, box.write(NAME, entry("task_started")));
  expect(await nextStep()).toBe(Number.POSITIVE_INFINITY);
  // From a sandbox, so that no courier starts.
  await box.json("send --to codex --subject Cart", { env: { ...inClaude("s1"), CODEX_SANDBOX: "seatbelt" } });
  expect((await nextStep()) - Date.now()).toBeLessThan(MINUTE);
});

test("a Gemini CLI whose turn was interrupted is idle", async ({ box }) => {
  const transcript_path = box.write("session-2026-01-01T10-00-0199aaaa.jsonl", "");
  await box.run("hook gemini prompt", {
    input: JSON.stringify({ session_id: THREAD, cwd: box.project, transcript_path }),
  });
  expect(await stateOf(box, "gemini")).toBe("busy");
  const canceled = { timestamp: new Date().toISOString(), type: "info", content: "Request cancelled." };
  appendFileSync(transcript_path, `${JSON.stringify(canceled)}\n{"$set":{}}\n`);
  expect(await stateOf(box, "gemini")).toBe("idle");
});

const LATER = () => entry("task_complete", Date.now() + MINUTE);

test.for([
  ["ends with an earlier turn", (box) => box.write(NAME, entry("task_complete", Date.now() - MINUTE))],
  ["has begun another turn", (box) => box.write(NAME, LATER() + entry("task_started"))],
  [
    "only quotes an ending",
    (box) => box.write(NAME, JSON.stringify({ type: "response_item", payload: JSON.parse(LATER()) })),
  ],
  ["is another session's", (box) => box.write(NAME.replace("0001", "0002"), LATER())],
  ["is missing", (box) => join(box.root, NAME)],
  ["is a link", (box) => symlinkSync(box.write("other", LATER()), join(box.root, NAME)) ?? join(box.root, NAME)],
  ["is a pipe", (box) => execFileSync("mkfifo", [join(box.root, NAME)]) && join(box.root, NAME)],
])("a Codex stays busy if its transcript %s", async ([, make], { box }) => {
  await beginTurn(box, make(box));
  expect(await stateOf(box, "codex")).toBe("busy");
});

test("an idle Claude Code is woken although its subagent is at work", async ({ box, team }) => {
  const window = await openWindow(box, "s1");
  await box.hook("claude", "PreToolUse", "s1", { fields: SUBAGENT });
  expect(await stateOf(box, "claude")).toBe("idle");
  await team.send("claude");
  expect(await window.wakes()).toContain("Fix the cart");
});

test.for(["/bin/sh", "/bin/bash"])(
  "under %s, the gate takes a subagent's hook for a sign of life alone",
  async (shell, { box }) => {
    await takeTurn(box, "claude", "s1");
    const seenAt = async () => (await box.json("agents")).agents.find(({ name }) => name === "claude").seenAt;
    const before = await seenAt();
    const call = (event, fields) => throughGate(box, "claude", event, "s1", { shell, fields });
    for (const event of ["PreToolUse", "PostToolUse"]) {
      expect(await call(event, { ...SUBAGENT, tool_input: {} })).toMatchObject({ startedNode: false });
      expect(await stateOf(box, "claude")).toBe("idle");
    }
    expect((await seenAt()) > before).toBe(true);
    await call("PreToolUse", { tool_input: SUBAGENT });
    expect(await stateOf(box, "claude")).toBe("busy");
  },
);

test("a subagent neither moves its session to another project, nor clears or ends it", async ({ box }) => {
  await box.json("send --to claude --subject Cart --no-wake");
  await box.hook("claude", "UserPromptSubmit", "s1");
  await box.hook("claude", "SessionStart", "s1", {
    fields: { ...SUBAGENT, source: "compact" },
    cwd: box.repository("blog"),
  });
  await box.hook("claude", "SessionEnd", "s1", { fields: SUBAGENT });
  const { sessions } = (await box.json("agents")).agents.find(({ name }) => name === "claude");
  expect(sessions).toMatchObject([{ id: "s1", state: "busy", project: "shop" }]);
  expect((await box.hook("claude", "PostToolUse", "s1")).stdout).toBe("");
});

test.for([
  ["grok", { sessionId: "s1", subagentType: "explore" }],
  ["hermes", { session_id: "s1", extra: { platform: "subagent" } }],
  ["cursor", { conversation_id: "s1", transcript_path: "/x/agent-transcripts/p/subagents/s1.jsonl" }],
])("a subagent of %s is no busy session", async ([host, input], { box }) => {
  await box.json(`send --to ${host} --subject Cart --no-wake`);
  const { stdout, stderr } = await box.run(["hook", host, "prompt"], {
    input: JSON.stringify({ cwd: box.project, ...input }),
  });
  expect(stdout + stderr).toBe("");
  expect(await stateOf(box, host)).toBe("away");
});

/** Starts a `codex` that runs the hooks which begin a turn, and then stays until it is killed. */
async function startCodex(box, args, source = "startup") {
  const call = {
    session_id: THREAD,
    cwd: box.project,
    transcript_path: box.write(NAME, entry("task_started")),
    source,
  };
  const script = `for (const hook_event_name of ["SessionStart", "UserPromptSubmit"]) {
      const input = JSON.stringify({ ...${JSON.stringify(call)}, hook_event_name });
      require("node:child_process").execFileSync(process.execPath, [${JSON.stringify(box.program)}, "hook", "codex"], { input });
    }
    console.log("in a turn");
    process.stdin.resume();`;
  const child = box.spawn(process.execPath, [box.write("host/codex", script), ...args], { keepStdin: true });
  await until(() => child.output.stdout.includes("in a turn"));
  return () => child.kill("SIGKILL") && child.ended;
}

test("a run takes over from a Codex that was killed in the middle of a turn", async ({ box, team, skip }) => {
  skip(process.platform === "win32", "Windows does not show who has started a hook");
  team.host("codex", [FINISH]);
  const kill = await startCodex(box, ["--no-daemon"]);
  expect(await stateOf(box, "codex")).toBe("busy");
  await kill();
  expect(await stateOf(box, "codex")).toBe("away");
  await team.send("codex");
  await until(async () => (await team.task()).status === "completed");
});

test("a turn ends with Codex's shared server, but its window can still be woken", async ({ box, team, skip }) => {
  skip(process.platform === "win32", "Windows does not show who has started a hook");
  team.host("codex", [FINISH]);
  const killFirst = await startCodex(box, ["app-server"]);
  const killSecond = await startCodex(box, ["app-server"], "resume");
  await killFirst();
  expect(await stateOf(box, "codex")).toBe("busy");
  await killSecond();
  expect(await stateOf(box, "codex")).toBe("idle");
  await team.send("codex");
  await until(() => team.queued.length > 0);
});
