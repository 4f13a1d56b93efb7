import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Approvals } from "../../src/hosts/copilot/approvals.ts";
import { copilot } from "../../src/hosts/copilot/launcher.ts";
import { sessionSettings } from "../../src/hosts/copilot/settings.ts";
import { CopilotTurn } from "../../src/hosts/copilot/turn.ts";
import { framed, unframed } from "../../src/runs/process/frames.ts";
import { test } from "../support/fixtures.js";

function requestIn(box, more) {
  const commands = ["npm test", "agentbridge done"];
  const servers = { agentbridge: { command: "node" } };
  const usual = { level: "edit", cwd: box.project, env: { HOME: box.home }, args: [], images: [], prompt: "Look" };
  return { ...usual, commands, servers, secretFiles: [], repositorySettings: [], ...more };
}

function approvalsOf(request, answer = () => ({ isAllowed: true })) {
  const [asked, events] = [[], []];
  const askPermission = async (wanted) => {
    asked.push(wanted);
    return answer();
  };
  return { asked, events, approvals: new Approvals(request, { askPermission, emit: (event) => events.push(event) }) };
}

const patch = (file) => `*** Begin Patch\n*** Add File: ${file}\n+6\n*** End Patch`;

test("each level lets a call pass, denies it, or has the host ask", ({ box }) => {
  const token = box.write(join(box.home, "keys", "token"), "secret");
  symlinkSync(box.home, join(box.project, "link"));
  const calls = [
    ["view", { path: "/etc/hosts" }, "pass", "pass"],
    ["view", { path: "link/keys/token" }, "deny", "deny"],
    ["view", { path: "~/keys/token" }, "deny", "deny"],
    ["grep", { pattern: "." }, "pass", "pass"],
    ["grep", { pattern: ".", paths: [".", box.home] }, "deny", "deny"],
    ["task", { prompt: "Help" }, "pass", "pass"],
    ["web_fetch", { url: "https://example.com" }, "pass", "pass"],
    ["agentbridge-bridge_done", {}, "pass", "pass"],
    ["mine-lookup", {}, "deny", "ask"],
    ["lsp", {}, "deny", "ask"],
    ["create", { path: "new/a.txt" }, "deny", "pass"],
    ["create", {}, "deny", "ask"],
    ["edit", { path: "link/a.txt" }, "deny", "ask"],
    ["edit", { path: "link/../a.txt" }, "deny", "deny"],
    ["edit", { path: ".git/config" }, "deny", "ask"],
    ["create", { path: ".github/hooks/a.json" }, "deny", "ask"],
    ["create", { path: ".github/workflows/a.yml" }, "deny", "pass"],
    ["apply_patch", patch("a.txt"), "deny", "pass"],
    ["apply_patch", { input: `${patch("a.txt")}\n${patch("/b.txt")}` }, "deny", "ask"],
    ["bash", { command: "npm test -- cart" }, "deny", "pass"],
    ["bash", { command: "npm test; rm a" }, "deny", "ask"],
    ["bash", { command: 'agentbridge done 1 --result "$(id)"' }, "deny", "deny"],
    ["powershell", { command: "npm test 'a\u2019; rm a; \u2018'" }, "deny", "ask"],
  ];
  const outcome = (more, toolName, toolArgs) => {
    const { approvals } = approvalsOf(requestIn(box, { secretFiles: [token], ...more }));
    return approvals.beforeTool({ toolName, toolArgs })?.permissionDecision ?? "pass";
  };
  for (const [tool, input, reading, editing] of calls) {
    const outcomes = ["read-only", "plan", "edit", "full"].map((level) => outcome({ level }, tool, input));
    expect(outcomes, `${tool} ${JSON.stringify(input)}`).toEqual([reading, reading, editing, "pass"]);
  }
  expect(outcome({ level: "full", isOffline: true }, "web_fetch", {})).toBe("deny");
});

test("a request is judged by itself, in case the hook has not run", async ({ box }) => {
  const { approvals, asked, events } = approvalsOf(requestIn(box, { level: "read-only" }));
  const requests = [
    { kind: "read", path: "a.txt" },
    { kind: "mcp", serverName: "agentbridge" },
    { kind: "mcp", serverName: "agentbridge-too" },
    { kind: "write", fileName: "a.txt" },
    { kind: "shell", fullCommandText: "ls" },
    { kind: "read", path: "a.txt", managedApprovalRequired: true },
    { kind: "unheard-of" },
  ];
  const answers = await Promise.all(requests.map((request) => approvals.answer(request)));
  expect(answers.map(({ kind }) => kind)).toEqual(["approve-once", "approve-once", ...Array(5).fill("reject")]);
  expect([asked.length, events.length]).toEqual([0, 5]);
});

test("the person is asked about what the user's own hook holds up, and their words reach the agent", async ({
  box,
}) => {
  const { approvals, asked } = approvalsOf(requestIn(box), () => ({ isAllowed: false, message: "Not today" }));
  const held = { kind: "hook", toolName: "bash", toolArgs: { command: "npm test", description: "Test it" } };
  expect(await approvals.answer(held)).toEqual({ kind: "reject", feedback: "Not today" });
  expect(asked).toEqual([{ tool: "bash", kind: "command", subject: "npm test", cwd: box.project, reason: "Test it" }]);
});

test("a consent does not cover a path that has been turned elsewhere meanwhile", async ({ box }) => {
  const { approvals } = approvalsOf(requestIn(box), () => {
    symlinkSync(box.project, join(box.home, "out"));
    return { isAllowed: true };
  });
  expect((await approvals.answer({ kind: "write", fileName: join(box.home, "out", "a") })).kind).toBe("reject");
});

test("a check is swapped for one in our sandbox, which passes once", async ({ box }) => {
  const checks = new Map([["make check", () => ["confine", "make check"]]]);
  const { approvals, asked } = approvalsOf(requestIn(box, { confinement: { checks } }));
  const { modifiedArgs } = approvals.beforeTool({
    toolName: "bash",
    toolArgs: { command: "make check", mode: "sync" },
  });
  expect(modifiedArgs).toEqual({ command: "confine 'make check'", mode: "sync" });
  for (const questions of [0, 1]) {
    await approvals.answer({ kind: "shell", fullCommandText: modifiedArgs.command });
    expect(asked).toHaveLength(questions);
  }
});

test("below full, a session has only the run's servers, and only hooks that are all approved", ({ box }) => {
  const users = { servers: { servers: [{ name: "mine" }, { name: "agentbridge" }] } };
  const settingsWith = (...states) => {
    const names = [".mcp.json", ".github/hooks", ".claude/settings.json"];
    const repositorySettings = states.map((state, index) => ({ name: names[index], state }));
    return sessionSettings(requestIn(box, { repositorySettings }), users);
  };
  expect(settingsWith()).toMatchObject({
    enableConfigDiscovery: false,
    enableFileHooks: false,
    requestExtensions: false,
    disabledMcpServers: ["github-mcp-server", "githubiq", "mine"],
  });
  expect(settingsWith("waiting", "approved", "harmless").enableFileHooks).toBe(true);
  expect(settingsWith("approved", "approved", "waiting").enableFileHooks).toBe(false);
});

test("the user's provider and model are passed on, and an option comes first", ({ box }) => {
  const users = { settings: { settings: { model: { value: "usual" }, effortLevel: { value: "low" } } } };
  const settingsWith = (more) => sessionSettings(requestIn(box, more), users);
  expect(settingsWith()).toMatchObject({ provider: undefined, model: "usual", reasoningEffort: "low" });
  expect(settingsWith({ model: "other" })).toMatchObject({ model: "other", reasoningEffort: undefined });
  expect(settingsWith({ session: { id: "a" } }).model).toBeUndefined();
  expect(settingsWith({ compactAtPercent: 60 }).infiniteSessions).toEqual({ backgroundCompactionThreshold: 0.6 });
  const env = {
    COPILOT_PROVIDER_BASE_URL: "http://a/v1",
    COPILOT_PROVIDER_HEADERS: "X-A: b: c\\nX-D:e",
    COPILOT_MODEL: "own",
  };
  const provider = { baseUrl: "http://a/v1", headers: { "X-A": "b: c", "X-D": "e" } };
  expect(settingsWith({ env })).toMatchObject({ model: "own", provider });
});

function eventsOf(...stream) {
  const events = [];
  const turn = new CopilotTurn(
    (event) => events.push(event),
    () => {},
  );
  for (const [type, data, agentId] of [["user.message", {}], ...stream]) turn.read({ type, data, agentId });
  return events;
}

test("a subagent's tokens count, but neither its words, its context nor its errors", () => {
  const events = eventsOf(
    ["session.usage_info", { tokenLimit: 1000 }],
    ["assistant.usage", { inputTokens: 10, outputTokens: 5, cost: 0 }],
    ["assistant.message_delta", { messageId: "a", deltaContent: "Done" }],
    ["assistant.message", { messageId: "a", content: "Done" }],
    ["assistant.usage", { inputTokens: 100, outputTokens: 1, cost: 1 }, "helper"],
    ["assistant.message", { messageId: "b", content: "Helped" }, "helper"],
    ["session.error", { message: "Broke" }, "helper"],
    ["session.idle", {}],
  );
  expect(events).toEqual([
    { type: "usage", usage: { inputTokens: 10, outputTokens: 5 } },
    { type: "context", tokens: 15, window: 1000 },
    { type: "text", text: "Done" },
    { type: "usage", usage: { inputTokens: 110, outputTokens: 6 } },
    { type: "answer", text: "Done" },
  ]);
});

test("AI credits are counted at a cent each", () => {
  const spent = ["assistant.usage", { copilotUsage: { totalNanoAiu: 25e9 } }];
  expect(eventsOf(spent, spent).at(-1).usage).toEqual({ costUsd: 0.5 });
});

test.for([
  [{ errorType: "query", message: "Execution failed: InvalidArg, No GitHub OAuth token provided" }, "NOT_LOGGED_IN"],
  [{ errorType: "quota", message: "You have used it up", statusCode: 402 }, "RATE_LIMITED"],
  [{ errorType: "rate_limit", message: "Wait" }, "RATE_LIMITED"],
  [{ errorType: "query", message: "The quota tool is broken", statusCode: 500 }, "AGENT_FAILED"],
])("the error %j ends a turn as %s", ([error, code]) => {
  expect(eventsOf(["session.error", error], ["session.idle", {}])).toMatchObject([{ type: "error", code }]);
});

test("a turn that is broken off is no answer", () => {
  expect(eventsOf(["session.idle", { aborted: true }])).toMatchObject([{ type: "error", code: "AGENT_FAILED" }]);
});

test.for([
  [{ protocolVersion: 4, version: "2.0.0" }, "Upgrade agentbridge"],
  [{ protocolVersion: 3, version: "1.0.99" }, "copilot update"],
])("a server that says %j gets no session", async ([result, advice], { box }) => {
  const [events, methods] = [[], []];
  const start = ({ onMessage }) => {
    const agent = {
      send({ id, method }) {
        methods.push(method);
        onMessage({ id, result });
      },
    };
    return Object.assign(agent, { ended: new Promise((dismiss) => Object.assign(agent, { dismiss })) });
  };
  await copilot.launch(requestIn(box), { start, emit: (event) => events.push(event) });
  expect(methods).toEqual(["connect"]);
  expect(events).toMatchObject([{ type: "error", message: expect.stringContaining(advice) }]);
});

test("messages with a header become lines, however they are cut, and other output stays", () => {
  const messages = ['{"a":"h\u00e9 Content-Length: 1"}', '{"b":2}'];
  const bytes = Buffer.from(`Starting\n${messages.map(framed).join("")}It broke`);
  for (let size = 1; size <= bytes.length; size++) {
    const parts = [];
    const take = unframed((part) => part && parts.push(part));
    for (let at = 0; at < bytes.length; at += size) take(bytes.subarray(at, at + size));
    take();
    expect(Buffer.concat(parts).toString()).toBe(`Starting\n${messages.join("\n")}\nIt broke`);
  }
});
