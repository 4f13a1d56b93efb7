import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { getEncoding } from "js-tiktoken";
import { expect } from "vitest";
import { inClaude, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT, until } from "../support/scratch.js";

const EVENTS = ["SessionStart", "UserPromptSubmit", "PostToolUse", "Stop"];
const CALLS = ["claude", "codex"].flatMap((host) => EVENTS.map((event) => [host, event]));

test.for(CALLS)("%s hears of a task once at %s, with no earlier call", async ([host, event], { box }) => {
  await box.json(`send --as gemini --to ${host} --subject Retry --no-wake`);
  const { code, reply } = await box.hook(host, event, "s1");
  const text = expect.stringMatching(
    /Task 1 "Retry": from gemini\nYour choice for task 1: read it .*show 1.*claim 1.*release 1`\)\.$/,
  );
  const isBlock = host === "codex" && event === "Stop";
  const watchPaths =
    host === "claude" && event === "SessionStart" ? [join(box.data, "sessions", "s1.bell")] : undefined;
  expect(code).toBe(0);
  expect(reply).toEqual(
    isBlock
      ? { decision: "block", reason: text }
      : { hookSpecificOutput: { hookEventName: event, additionalContext: text, watchPaths } },
  );

  for (const later of EVENTS)
    expect(await box.hook(host, later, "s1")).toMatchObject({ code: 0, text: "", stderr: "" });
  const { delivery } = await box.json("show 1");
  expect(delivery).toMatchObject({ status: "queued", attempts: [{ channel: "hook", outcome: "plugin_delivered" }] });
});

test("a hook with nothing new prints and stores nothing", async ({ box }) => {
  await box.json("send --to codex --subject NotYours --no-wake");
  expect((await box.hook("claude", "SessionStart", "s1")).text).toBe("");
  const journal = box.read("activity.jsonl");
  for (const event of EVENTS.slice(1)) expect((await box.hook("claude", event, "s1")).stdout).toBe("");
  expect(box.read("activity.jsonl")).toBe(journal);
});

test.for(["compact", "clear"])("a session is told again after %s", async (source, { box }) => {
  await box.json("send --to claude --subject Retry --no-wake");
  expect((await box.hook("claude", "PostToolUse", "s1")).text).toContain("Retry");
  expect((await box.hook("claude", "SessionStart", "s1", { fields: { source } })).text).toContain("Retry");
  expect((await box.hook("claude", "PostToolUse", "s1")).stdout).toBe("");
});

test("a reply goes to the session that waits for it, and to the next once that has ended", async ({ box }) => {
  for (const session of ["asker", "other"]) await box.hook("claude", "SessionStart", session);
  for (const id of [1, 2]) {
    await box.json("send --to codex --subject S --no-wake", { env: inClaude("asker") });
    await box.json(`claim ${id} --as codex`);
  }
  await box.json("done 1 --as codex --result First");
  expect((await box.hook("claude", "PostToolUse", "other")).stdout).toBe("");
  expect((await box.hook("claude", "PostToolUse", "asker")).text).toContain('codex completed it: "First"');

  await box.json("done 2 --as codex --result Second");
  await box.hook("claude", "SessionEnd", "asker");
  const { text } = await box.hook("claude", "PostToolUse", "other");
  expect(text).toContain("Second");
  expect(text).not.toContain("First");
});

test("news is kept back from a subagent and from a stop that was already held once", async ({ box }) => {
  await box.json("send --to claude --subject Retry --no-wake");
  expect((await box.hook("claude", "PostToolUse", "s1", { fields: { agent_id: "sub" } })).stdout).toBe("");
  expect(await box.hook("claude", "Stop", "s1", { fields: { stop_hook_active: true } })).toMatchObject({
    code: 0,
    stdout: "",
  });
  expect((await box.hook("claude", "UserPromptSubmit", "s1")).text).toContain("Retry");
});

test.for(["", "{", "null", "[]", "not json", '{"hook_event_name":"Stop","session_id":7}', "\0\xff"])(
  "the input %j blocks nothing",
  async (input, { box }) => {
    await box.json("send --to codex --subject S --no-wake");
    expect(await box.run("hook codex", { input })).toMatchObject({ code: 0, stdout: "" });
    expect(await box.run("hook codex", { input, keepStdin: true })).toMatchObject({ code: 0, stdout: "" });
  },
);

test.for(["hook", "hook nope", "hook claude --as ../x", "hook claude --later-flag"])(
  "`%s` never exits with an error",
  async (args, { box }) => {
    const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s1" });
    expect(await box.run(args, { input })).toMatchObject({ code: 0, stdout: "" });
  },
);

test.for([
  ["board.json is garbage", (box) => writeFileSync(join(box.data, "board.json"), "\0\0\0")],
  ["the journal is gone", (box) => rmSync(join(box.data, "activity.jsonl"))],
  ["the journal is from a newer release", (box) => writeFileSync(join(box.data, "activity.jsonl"), '{"v":99}\n')],
])("a stop is not blocked when %s", async ([, damage], { box }) => {
  await box.json("send --to codex --subject S --no-wake");
  damage(box);
  expect(await box.hook("codex", "Stop", "s1")).toMatchObject({ code: 0, stdout: "" });
});

test("a session gets its news although config.json does not parse", async ({ box }) => {
  await box.json("send --to codex --subject Retry --no-wake");
  box.write(box.config, "{ nope");
  expect(await box.hook("codex", "PostToolUse", "s1")).toMatchObject({
    text: expect.stringContaining("Retry"),
    stderr: expect.stringContaining("line 1"),
  });
});

test("the hook ends although the lock is held and stdin stays open", async ({ box }) => {
  await box.json("send --to codex --subject Retry --no-wake");
  mkdirSync(join(box.data, "board.json.lock"));
  const fields = { tool_response: "}".repeat(2_000_000) };
  expect((await box.hook("codex", "PostToolUse", "s1", { keepStdin: true, fields })).text).toContain("Retry");
});

test("200 large tasks make one short message, urgent first, with a count of the rest", async ({ box }) => {
  const { client, call } = await connectMcp(box);
  for (let index = 1; index <= 200; index++) {
    const priority = { 150: "urgent", 199: "blocker" }[index];
    await call("bridge_send", {
      to: "claude",
      subject: '"\x1b'.repeat(250),
      body: "x".repeat(50_000),
      priority,
      no_wake: true,
    });
  }
  await client.close();

  const { stdout, text } = await box.hook("claude", "UserPromptSubmit", "s1");
  const ids = [...text.matchAll(/^Task (\d+)/gm)].map(([, id]) => id);
  expect(stdout.length).toBeLessThan(2000);
  expect(ids.slice(0, 2)).toEqual(["199", "150"]);
  expect(text).toContain(`${200 - ids.length} more`);
  expect((await box.hook("claude", "PostToolUse", "s1")).stdout).toBe("");
});

test("a host that stalls in the middle of its input is still checked in", async ({ box }) => {
  await box.json("send --to codex --subject Retry --no-wake");
  const call = JSON.stringify({ session_id: "s1", cwd: box.project, hook_event_name: "PostToolUse" });
  // It reports the hook's first look at an input that has stood still.
  const spy = box.write(
    "spy.cjs",
    "const later = setImmediate; globalThis.setImmediate = (run) => later(() => { run(); console.error('stalled'); });",
  );
  const args = ["--require", spy, box.program, "hook", "codex"];
  const hook = box.spawn(process.execPath, args, { input: call.slice(0, 20), keepStdin: true });
  await until(() => hook.output.stderr.split("stalled").length > 2 || hook.exitCode !== null);
  hook.stdin.end(call.slice(20));
  expect((await hook.ended).stdout).toContain("Retry");
});

test("the instructions for agents cost under 400 tokens, and say how to ask for a review", () => {
  const block = readFileSync(join(CHECKOUT, "templates", "AGENTS.md"), "utf8");
  expect(getEncoding("o200k_base").encode(block).length).toBeLessThan(400);
  expect(block).toContain("--reviewer");
});
