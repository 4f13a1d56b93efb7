// What Claude Code and Codex's app-server are told while they work, with the test in the place of the process.
import { setImmediate } from "node:timers/promises";
import { expect, vi } from "vitest";
import { Conversation } from "../../src/hosts/claude/conversation.ts";
import { decide } from "../../src/hosts/claude/permissions.ts";
import { codexAppServer } from "../../src/hosts/codex/app-server.ts";
import { Approvals } from "../../src/hosts/codex/approvals.ts";
import { profileSettings } from "../../src/hosts/codex/profile.ts";
import { test } from "../support/fixtures.js";

const REQUEST = {
  level: "edit",
  prompt: "Go",
  env: {},
  images: [],
  args: [],
  secretFiles: [],
  unapproved: [],
  servers: {},
};
const NO = { isAllowed: false, message: "No." };
const state = (state) => ({ type: "system", subtype: "session_state_changed", state });

function playHost(onSend = () => {}) {
  const host = { events: [], sent: [], asked: [], endInput: vi.fn(), dismiss: vi.fn() };
  const ended = new Promise((resolve) => Object.assign(host, { exit: () => resolve({ code: 0 }) }));
  host.context = {
    emit: (event) => host.events.push(event),
    listen: (tell) => Object.assign(host, { tell }),
    askPermission: async (request) => host.asked.push(request) && NO,
    start({ onMessage }) {
      host.say = (...lines) => lines.forEach(onMessage);
      return { ...host, ended, send: (message) => host.sent.push(message) && onSend(message) };
    },
  };
  host.typed = (type) => host.events.filter((event) => event.type === type);
  return host;
}

function playClaude() {
  const host = playHost();
  host.held = new Conversation(REQUEST, host.context, { args: [] }).hold();
  host.say(state("running"));
  return host;
}

async function playCodex(replies = {}) {
  const results = {
    "thread/start": { thread: { id: "t" }, activePermissionProfile: { id: "agentbridge-run" } },
    "turn/start": { turn: { id: "u" } },
  };
  const host = playHost(({ id, method }) => {
    if (id && method) queueMicrotask(() => host.say({ id, ...(replies[method] ?? { result: results[method] ?? {} }) }));
  });
  vi.stubGlobal("VERSION", "0");
  host.held = codexAppServer.launch(REQUEST, host.context);
  await setImmediate();
  vi.unstubAllGlobals();
  return host;
}

test("Claude Code's input stays open until it is idle, and a late message gives the one answer", async () => {
  const host = playClaude();
  const told = host.tell("Count in hex");
  host.say({ type: "result", result: "10" });
  host.say({ type: "command_lifecycle", command_uuid: host.sent.at(-1).uuid, state: "started" });
  host.say({ type: "result", result: "A" });
  expect([await told, host.endInput.mock.calls.length]).toEqual([true, 0]);
  host.say(state("idle"));
  expect([await host.tell("Too late"), host.endInput.mock.calls.length]).toEqual([false, 1]);
  expect(host.typed("answer")).toEqual([{ type: "answer", text: "A" }]);
});

test("a message that Claude Code never takes is not heard, and the answer stands", async () => {
  const host = playClaude();
  const told = host.tell("Count in hex");
  host.say({ type: "result", result: "10" });
  host.exit();
  await host.held;
  expect([await told, host.typed("answer")]).toEqual([false, [{ type: "answer", text: "10" }]]);
});

test("a message starts no further turn in a run of Claude Code that has failed", async () => {
  const host = playClaude();
  const told = host.tell("Count in hex");
  host.say({ type: "result", is_error: true, result: "Limit" }, { type: "result", result: "A" });
  host.exit();
  expect([await told, host.dismiss.mock.calls.length, host.typed("answer")]).toEqual([false, 1, []]);
});

test("Claude Code gets a reply to every request, and only denials of its own are reported", async () => {
  const host = playClaude();
  const call = { subtype: "can_use_tool", tool_name: "WebFetch", tool_use_id: "1", input: { url: "there" } };
  host.say({ type: "control_request", request_id: "a", request: { subtype: "elicitation" } });
  host.say({ type: "control_request", request_id: "b", request: call });
  await setImmediate();
  expect(host.sent.slice(1).map(({ response }) => response)).toMatchObject([
    { request_id: "a", subtype: "error" },
    { request_id: "b", response: { behavior: "deny", message: "No." } },
  ]);
  expect(host.asked).toMatchObject([{ kind: "other", subject: '{"url":"there"}' }]);
  const permission_denials = ["1", "2"].map((id) => ({ tool_use_id: id, tool_name: `Tool${id}` }));
  host.say({ type: "result", permission_denials });
  expect(host.typed("denied").map(({ name }) => name)).toEqual(["Tool2"]);
});

test.for([
  ["one that stays in the sandbox", "allow", {}],
  ["one that leaves it", "deny", { input: { command: "X=1 make", dangerouslyDisableSandbox: true } }],
  ["one that asks for more", "deny", { input: { command: "X=1 make", allowed_domains: ["*"] } }],
  ["one that a rule asks about", "deny", { decision_reason_type: "rule" }],
  ["several, of which it says no more", "allow", { decision_reason_type: "subcommandResults" }],
  ["several with a danger", "deny", { decision_reason_type: "subcommandResults", classifier_approvable: false }],
  ["several, of which a rule asks about one", "deny", { input: { command: "X=1 ls; make install" } }],
  ["one that may be excluded", "deny", { input: { command: "X=1 doc'ker' ps" } }],
  ["any, if all may be excluded", "deny", {}, { enabled: true, excluded_commands: ["*"] }],
  ["any, if the sandbox is off", "deny", {}, { enabled: false, excluded_commands: [] }],
  ["any, if it does not say", "deny", {}, {}],
])("of the commands that Claude Code cannot read, %s gets %s", async ([, behavior, change, sandbox]) => {
  const call = { tool_name: "Bash", input: { command: "X=1 make" }, decision_reason_type: "other", ...change };
  const sources = {
    askPermission: async () => NO,
    call: async (subtype) =>
      subtype === "get_settings"
        ? { effective: { permissions: { ask: ["Read", "Bash(make install *)"] } } }
        : (sandbox ?? { enabled: true, excluded_commands: ["docker:*"] }),
  };
  expect(await decide(call, { confinement: { isAvailable: true } }, sources)).toMatchObject({ behavior });
});

test("Codex has heard a message only once it shows it, and none after its turn", async () => {
  const host = await playCodex();
  const told = ["One", "Two"].map(host.tell);
  const item = { type: "userMessage", clientId: host.sent.at(-2).params.clientUserMessageId };
  host.say({ method: "item/completed", params: { threadId: "t", item } });
  host.say({ method: "turn/completed", params: { threadId: "t", turn: { status: "completed" } } });
  expect(await Promise.all([...told, host.tell("Three")])).toEqual([true, false, false]);

  const late = await playCodex({ "turn/steer": { error: { message: "no active turn to steer" } } });
  expect(await late.tell("One")).toBe(false);
});

test("a Codex that ignores the run's permission profile gets no turn", async () => {
  const host = await playCodex({ "thread/start": { result: { thread: { id: "t" } } } });
  expect(host.typed("error")).toMatchObject([{ message: expect.stringContaining('"protocol": "exec"') }]);
  expect(host.sent.map(({ method }) => method)).not.toContain("turn/start");
});

test("Codex gets a loopback only behind its proxy", () => {
  const networkOf = (isProxied) =>
    profileSettings(REQUEST, {}, isProxied)["permissions.agentbridge-run"].network.enabled;
  expect([true, false].map(networkOf)).toEqual([true, false]);
});

test.for([
  [{ command: `/bin/bash -lc "echo 'a b' \\"c\\" "'$HOME'` }, "command", `echo 'a b' "c" $HOME`],
  [{ command: "./mine/bash -lc 'npm test'" }, "command", "./mine/bash -lc 'npm test'"],
  [{ command: "/bin/bash -lc 'npm test' more" }, "command", "/bin/bash -lc 'npm test' more"],
  [{ command: "npm test", kind: "writeStdin" }, "other", '{"kind":"writeStdin","command":"npm test"}'],
])("Codex's request %j is shown as all that it would do", async ([params, kind, subject]) => {
  const host = playHost();
  const approvals = new Approvals(REQUEST, host.context, async () => {});
  expect(await approvals.answer("item/commandExecution/requestApproval", params)).toEqual({ decision: "decline" });
  expect(host.asked).toMatchObject([{ kind, subject }]);
});
