import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { refusalOf } from "../../hooks/runs/limits.mjs";
import { callOf } from "../../hooks/runs/qwen.mjs";
import { SOURCES } from "../../src/hosts/common/repository-settings.ts";
import { qwen } from "../../src/hosts/qwen/host.ts";
import { excludedTools, limitsFor, runSettings } from "../../src/hosts/qwen/settings.ts";
import { follow } from "../../src/hosts/qwen/stream.ts";
import { test } from "../support/fixtures.js";

const requestOf = (more) => ({ level: "edit", servers: {}, commands: [], repositorySettings: [], ...more });
const reply = (content, usage) => ({ type: "assistant", message: { content, usage } });
const TEN = { input_tokens: 10, output_tokens: 10 };

/** Plays Qwen Code's output, in which a text is a line that is no message. */
async function play(lines, { tail = "", ...request } = {}) {
  const [events, sent] = [[], []];
  const start = ({ onMessage, onText }) => {
    const ended = Promise.resolve().then(() => {
      for (const line of lines) (typeof line === "string" ? onText : onMessage)(line);
      return { code: 0, tail };
    });
    return { send: (message) => sent.push(message), endInput() {}, ended };
  };
  await follow({ args: [] }, { prompt: "Hi", ...request }, { start, emit: (event) => events.push(event) });
  return { sent, of: (type) => events.filter((event) => event.type === type) };
}

test.for([
  ["edit", "write_file", { file_path: "a.txt" }, true],
  ["edit", "write_file", { file_path: "../a.txt" }, false],
  ["edit", "edit", { file_path: ".qwen/settings.json" }, false],
  ["edit", "notebook_edit", { notebook_path: ".git/a.ipynb" }, false],
  ["edit", "run_shell_command", { command: "npm test -- cart" }, true],
  ["edit", "run_shell_command", { command: "npm test; touch a" }, false],
  ["edit", "monitor", { command: "npm test" }, false],
  ["edit", "mcp__other__lookup", {}, false],
  ["read-only", "mcp__extra__lookup", {}, true],
  ["read-only", "web_fetch", {}, true],
  ["read-only", "read_file", { file_path: "/etc/hostname" }, false],
  ["read-only", "write_file", { file_path: "a.txt" }, false],
  ["plan", "run_shell_command", { command: "npm test" }, false],
])("at %s, Qwen Code's request for %s with %j is allowed: %s", ([level, tool, input, isAllowed], { box }) => {
  const limits = limitsFor(requestOf({ level, cwd: box.project, commands: ["npm test"], servers: { extra: {} } }));
  expect(refusalOf(callOf(tool, input), limits) === undefined).toBe(isAllowed);
});

test("below full, Qwen Code has no tool that takes rights from a repository's files", () => {
  expect(excludedTools(requestOf())).toEqual(expect.arrayContaining(["agent", "skill", "enter_worktree"]));
  expect(excludedTools(requestOf({ level: "full" }))).not.toContain("agent");
});

test("an administrator's settings go on holding in a run, however the file was saved", ({ box }) => {
  const guard = { hooks: [{ type: "command", command: "guard" }] };
  const system = {
    permissions: { deny: ["WebFetch"], ask: ["Read"] },
    hooks: { PermissionRequest: [guard] },
    security: { folderTrust: { enabled: true } },
  };
  const text = `\ufeff// Ours\r\n${JSON.stringify(system, null, 2).replaceAll("\n", "\r\n")}`;
  const settings = runSettings(requestOf({ compactAtPercent: 60 }), box.write("system.json", text), "hook.mjs");
  expect(settings).toMatchObject({ security: system.security, context: { autoCompactThreshold: 0.6 } });
  expect(settings.permissions).toEqual({ deny: ["WebFetch"], ask: expect.arrayContaining(["Read", "edit"]) });
  expect(settings.hooks.PermissionRequest).toMatchObject([guard, { hooks: [{ name: "agentbridge-run" }] }]);
  expect(() => runSettings(requestOf(), box.write("system.json", "{ broken"), "")).toThrow("is not valid JSON");
});

test("a run trusts a folder only where there is nothing in it to trust", ({ box }) => {
  const securityOf = (more) => runSettings(requestOf(more), join(box.root, "none.json"), "").security;
  expect(securityOf({ repositorySettings: [{ state: "harmless" }] })).toEqual({ folderTrust: { enabled: false } });
  expect(securityOf({ repositorySettings: [{ state: "approved" }] })).toBeUndefined();
  expect(securityOf({ level: "full" })).toBeUndefined();
});

test.for([
  ["DATABASE_URL=db\nOPENAI_API_KEY=dummy", false],
  ["export OPENAI_BASE_URL=http://127.0.0.1:1", true],
  ["QWEN_SANDBOX=docker", true],
  ["NODE_OPTIONS=--require ./a.js", true],
])("a repository's .env with %j needs approval for Qwen Code: %s", ([text, isNeeded]) => {
  const { matters } = SOURCES.find(({ name, hosts }) => name === ".env" && hosts.includes("qwen"));
  expect(matters(text)).toBe(isNeeded);
});

test("a continued run counts only its own tokens, and none that the provider has not counted", async () => {
  const result = { type: "result", result: "Done", usage: { input_tokens: 70, output_tokens: 70 } };
  const { of } = await play([reply([], TEN), reply([], TEN), result], { session: { id: "s" } });
  expect(of("usage").at(-1).usage).toEqual({ inputTokens: 20, outputTokens: 20 });
  const zeros = { input_tokens: 0, output_tokens: 0 };
  expect((await play([reply([], zeros), { ...result, usage: zeros }])).of("usage")).toEqual([]);
});

test("a rate limit is told while Qwen Code still retries, but not from the model's own words", async () => {
  const line =
    "[log_0c8d1b] post http://127.0.0.1:1/v1 failed with status 429 in 3ms - retrying, 2 attempts remaining\n";
  expect((await play([line])).of("retry")).toMatchObject([{ code: "RATE_LIMITED" }]);
  expect((await play([JSON.stringify(reply([{ text: line }]))])).of("retry")).toEqual([]);
});

test("a request that gets past our hook is denied", async () => {
  const { sent } = await play([{ type: "control_request", request_id: "r1", request: { subtype: "can_use_tool" } }]);
  expect(sent.at(-1).response).toMatchObject({ request_id: "r1", response: { behavior: "deny" } });
});

test("a session that Qwen Code does not have is a bad option", async () => {
  const { of } = await play([], { tail: "No saved session found with ID 41. Run `qwen --resume`" });
  expect(of("error")).toMatchObject([{ code: "BAD_OPTION" }]);
});

test("Qwen Code's start tells nothing, and its /clear ends the session", () => {
  const parse = (hook_event_name, more) => qwen.hook.parse({ session_id: "s", hook_event_name, ...more });
  expect(parse("SessionStart")).toMatchObject({ moment: "start", isMuted: true });
  expect(parse("SessionEnd", { reason: "clear" })).toMatchObject({ moment: "end" });
  expect(parse("PostCompact")).toMatchObject({ moment: "other", isContextNew: true });
});

test("a run is refused while the repository's settings for Qwen Code or Cline wait for approval", async ({ box }) => {
  const hooks = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: "command", command: "true" }] }] } });
  const started = box.write("started", "");
  for (const [name, file] of Object.entries({ qwen: ".qwen/settings.json", cline: ".clinerules/hooks/TaskStart" })) {
    box.write(join(box.bin, name), `#!/bin/sh\n[ "$1" = --version ] || echo ${name} >> '${started}'`, 0o755);
    box.write(join(box.project, file), hooks);
    const { error } = JSON.parse((await box.run(["ask", name, "Look", "--json"])).stdout);
    expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("agentbridge trust") });
  }
  expect(readFileSync(started, "utf8")).toBe("");
});
