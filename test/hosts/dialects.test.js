import { describe, expect } from "vitest";
import { inClaude, test } from "../support/fixtures.js";
import { DOCUMENTED, fire, readSettings } from "./documented.js";
import { installClaude } from "./releases.js";

function send(box, to, subject, options) {
  return box.json(["send", "--to", to, "--subject", subject, "--no-wake"], options);
}

async function sessionsOf(box, name) {
  return (await box.json("agents")).agents.find((agent) => agent.name === name).sessions;
}

describe.for(Object.keys(DOCUMENTED))("%s", (name) => {
  const { told, silent, end } = DOCUMENTED[name];

  test("is told each item of its project once, in its own format", async ({ box }) => {
    await box.json(`setup --agent ${name}`);
    await send(box, name, "Elsewhere", { cwd: box.repository("blog") });
    for (const [event, textOf] of Object.entries(told)) {
      await send(box, name, `At ${event}`);
      const text = textOf(await fire(box, name, event));
      expect(text).toContain(`1 item for ${name}`);
      expect(text).toContain(`At ${event}`);
      expect(await fire(box, name, event)).toBeUndefined();
    }
  });

  test("keeps the news where its model would not get it, and ends its session", async ({ box }) => {
    await box.json(`setup --agent ${name}`);
    await send(box, name, "Count the tests");
    for (const [event, fields] of silent) expect(await fire(box, name, event, { fields }), event).toBeUndefined();
    expect(await sessionsOf(box, name)).toMatchObject([{ id: "s-1", host: name, project: "shop" }]);
    const [[event, textOf]] = Object.entries(told);
    expect(textOf(await fire(box, name, event))).toContain("Count the tests");
    if (!end) return;
    await fire(box, name, end);
    expect(await sessionsOf(box, name)).toEqual([]);
  });
});

test("the stop that Grok sends after its session's end neither speaks nor brings the session back", async ({ box }) => {
  await box.json("setup --agent grok");
  await fire(box, "grok", "UserPromptSubmit");
  await send(box, "grok", "Count the tests");
  await fire(box, "grok", "SessionEnd");
  expect(await fire(box, "grok", "Stop", { fields: { reason: "shutdown" } })).toBeUndefined();
  expect(await sessionsOf(box, "grok")).toEqual([]);
});

describe.for(["grok", "cursor", "zcode", "devin"])("%s, running Claude Code's hooks,", (name) => {
  test.for([
    ["on its own", {}],
    ["inside Claude Code", inClaude("outer")],
  ])("%s takes none of Claude's mail", async ([, env], { box }) => {
    await box.json("setup --agent claude");
    await send(box, "claude", "For Claude");
    const { hooks } = readSettings(box.home, ".claude/settings.json");
    const outside = box.env;
    box.env = { ...outside, ...env, CLAUDE_PROJECT_DIR: box.project };
    for (const event of ["SessionStart", "PostToolUse", "Stop"]) {
      const line = hooks[event][0].hooks[0].command;
      expect(await fire(box, name, event, { line, fields: { session_id: "s-1" } }), event).toBeUndefined();
    }
    box.env = outside;
    expect(await sessionsOf(box, "claude")).toEqual([]);
    expect((await box.hook("claude", "SessionStart", "real")).text).toContain("For Claude");
  });
});

test("Grok, running Cursor's hooks, takes none of Cursor's mail", async ({ box }) => {
  await box.json("setup --agent cursor");
  await send(box, "cursor", "For Cursor");
  const line = readSettings(box.home, ".cursor/hooks.json").hooks.postToolUse[0].command;
  expect(await fire(box, "grok", "PostToolUse", { line })).toBeUndefined();
  expect((await fire(box, "cursor", "postToolUse")).additional_context).toContain("For Cursor");
});

test("Claude Code, interrupted inside a tool call, is idle and keeps its news", async ({ box }) => {
  installClaude(box, "2.1.335");
  await box.json("setup --agent claude");
  await box.hook("claude", "PreToolUse", "s-1");
  await send(box, "claude", "Count the tests");
  const { command } = readSettings(box.home, ".claude/settings.json").hooks.Interrupt[0].hooks[0];
  const input = JSON.stringify({ session_id: "s-1", cwd: box.project, hook_event_name: "Interrupt", reason: "stop" });
  expect(await box.spawn("/bin/sh", ["-c", command], { input }).ended).toMatchObject({ code: 0, stdout: "" });
  expect(await sessionsOf(box, "claude")).toMatchObject([{ state: "idle" }]);
  expect((await box.hook("claude", "UserPromptSubmit", "s-1")).text).toContain("Count the tests");
});

test("agy without a workspace is in the project of its working folder", async ({ box }) => {
  await box.json("setup --agent agy");
  await fire(box, "agy", "PreInvocation", { fields: { workspacePaths: [], cwd: box.project } });
  expect(await sessionsOf(box, "agy")).toMatchObject([{ project: "shop" }]);
});
