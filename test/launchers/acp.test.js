import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

const END = { result: { stopReason: "end_turn" } };
const says = (text, sessionUpdate = "agent_message_chunk") => ({
  update: { sessionUpdate, content: { type: "text", text } },
});
const hello = (agentCapabilities, more) => [{ result: { protocolVersion: 1, agentCapabilities, ...more } }];
const select = (category, currentValue, options) => ({ id: `${category}-id`, category, currentValue, options });
const values = (...names) => names.map((value) => ({ value }));

/** Sets up the agent `fake`. Each `ask` gives the result, with the messages that the agent has `heard`. */
function agent(box, script, settings) {
  const file = box.write(
    "script.json",
    JSON.stringify({
      initialize: hello({}),
      "session/new": [{ result: { sessionId: "s1" } }],
      "session/prompt": [says("Hello"), END],
      ...script,
    }),
  );
  const fake = {
    protocol: "acp",
    command: "node",
    args: [join(CHECKOUT, "test", "launchers", "fake-acp.cjs")],
    env: { SCRIPT: file },
    permissions: ["read-only", "edit", "full"],
    ...settings,
  };
  box.configure({ ceiling: "full", allowedCommands: ["npm test"], agents: { fake } });
  return async (...options) => {
    const log = box.write(`${file}.heard`, "");
    const { code, stdout, stderr } = await box.run(["ask", "fake", "Hi", "--json", ...options]);
    const heard = readFileSync(log, "utf8").split("\n").filter(Boolean).map(JSON.parse);
    const sent = (name) => heard.filter(({ method }) => method === name).map(({ params }) => params);
    return { ...JSON.parse(stdout), code, stderr, heard, sent };
  };
}

test("Cursor's stored login is taken up before its session, and no other way to log in is tried", async ({ box }) => {
  const offering = (...ids) => hello({}, { authMethods: ids.map((id) => ({ id, name: id })) });
  const { ok, heard } = await agent(box, { initialize: offering("oauth-personal", "cursor_login") })();
  expect(ok).toBe(true);
  expect(heard.slice(1, 3)).toMatchObject([
    { method: "authenticate", params: { methodId: "cursor_login" } },
    { method: "session/new" },
  ]);
  expect((await agent(box, { initialize: offering("oauth-personal") })()).sent("authenticate")).toEqual([]);
});

test("an agent gets every option that it offers, and what it adds to the protocol is skipped", async ({ box }) => {
  const models = select("model", "small", [{ group: "ours", options: values("small", "large") }]);
  const usage = { inputTokens: 10, cachedReadTokens: 90, outputTokens: 5, thoughtTokens: 2, totalTokens: 107 };
  const modes = { currentModeId: "yolo", availableModes: [{ id: "yolo" }, { id: "default" }] };
  const ask = agent(
    box,
    {
      initialize: hello({ promptCapabilities: { image: true }, sessionCapabilities: { systemPrompt: {} } }),
      "session/new": [{ raw: "Starting up" }, { result: { sessionId: "s1", configOptions: [models], modes } }],
      "session/set_config_option": [
        { result: { configOptions: [models, select("thought_level", "low", values("low", "high"))] } },
      ],
      "session/prompt": [
        { update: { sessionUpdate: "weather" } },
        { raw: '{"jsonrpc":"2.0","id":99,"result":{}}' },
        { raw: '{"level":"info"}' },
        says("Hmm", "agent_thought_chunk"),
        says("Hel"),
        says("lo"),
        { update: { sessionUpdate: "usage_update", cost: { amount: 0.25, currency: "USD" } } },
        { result: { stopReason: "end_turn", usage } },
      ],
    },
    { mcpServers: { docs: { command: "node", args: ["docs.js"], env: { WORD: "quince" } } } },
  );
  const picture = box.write("shop/dot.png", Buffer.from("iVBORw0KGgoAAAAA", "base64"));
  const result = await ask("--model", "large", "--effort", "high", "--system-prompt", "Be brief", "--attach", picture);
  expect(result).toMatchObject({ ok: true, text: "Hello", sessionId: "s1", model: "large", stderr: "" });
  expect(result.usage).toEqual({ inputTokens: 100, cachedTokens: 90, outputTokens: 7, costUsd: 0.25 });
  expect(result.sent("session/new")).toMatchObject([
    {
      cwd: box.project,
      mcpServers: [
        { name: "docs", command: `${box.bin}/node`, args: ["docs.js"], env: [{ name: "WORD", value: "quince" }] },
      ],
      systemPrompt: { mode: "append", content: [{ text: expect.stringContaining("Be brief") }] },
    },
  ]);
  expect(result.sent("session/set_config_option")).toMatchObject([
    { configId: "model-id", value: "large" },
    { configId: "thought_level-id", value: "high" },
  ]);
  expect(result.sent("session/set_mode")).toMatchObject([{ modeId: "default" }]);
  expect(result.sent("session/prompt")[0].prompt[1]).toEqual({
    type: "image",
    mimeType: "image/png",
    data: "iVBORw0KGgoAAAAA",
  });
  expect((await ask("--model", "huge")).error.message).toContain('no model "huge". It offers "small", "large"');
});

test("what an agent does not offer is refused before it gets the prompt", async ({ box }) => {
  const ask = agent(box, {});
  const { runId } = await ask();
  const picture = box.write("shop/dot.png", Buffer.from("iVBORw0KGgoAAAAA", "base64"));
  for (const [words, ...options] of [
    ["takes no images", "--attach", picture],
    ["takes no system prompt", "--system-prompt", "Be brief"],
    ["no choice of model", "--model", "large"],
    ["cannot continue", "--session", runId],
  ]) {
    const result = await ask(...options);
    expect(result).toMatchObject({ code: 2, error: { code: "BAD_OPTION", message: expect.stringContaining(words) } });
    expect(result.sent("session/prompt")).toEqual([]);
  }
});

test("a loaded session's history is not taken for the answer, and a fork has an id of its own", async ({ box }) => {
  const oldWrite = { update: { sessionUpdate: "tool_call", toolCallId: "1", kind: "edit", status: "completed" } };
  const ask = agent(box, {
    initialize: hello({ loadSession: true, sessionCapabilities: { fork: {} } }),
    "session/load": [oldWrite, says("Long ago"), { result: { models: { currentModelId: "small" } } }],
    "session/fork": [{ result: { sessionId: "s2" } }],
  });
  await ask();
  const loaded = await ask("--session", "s1", "--model", "large");
  expect(loaded).toMatchObject({ ok: true, text: "Hello", sessionId: "s1" });
  expect(loaded.sent("session/set_model")).toEqual([{ sessionId: "s1", modelId: "large" }]);
  const forked = await ask("--session", "s1", "--fork");
  expect(forked.sessionId).toBe("s2");
  expect(forked.sent("session/prompt")).toMatchObject([{ sessionId: "s2" }]);
});

test("each request for permission is answered by the run's level", async ({ box }) => {
  symlinkSync(box.home, join(box.project, "door"));
  symlinkSync(join(box.home, "new"), join(box.project, "dangling"));
  const edit = (...paths) => ({ kind: "edit", locations: paths.map((path) => ({ path })) });
  const shell = (command) => ({ kind: "execute", title: "npm test", rawInput: { command } });
  const needs = {
    "read-only": [
      { kind: "read" },
      { kind: "other", title: "docs_lookup" },
      { kind: "other", title: "lookup(word: quince)", _meta: { "gemini-cli": { mcp: { server_name: "docs" } } } },
    ],
    edit: [edit(join(box.project, "src", "new.js")), shell("npm test"), shell("npm test -- -t 'a (b); c'")],
    full: [
      ...[edit(), edit("a.js", join(box.home, "b.js")), edit("door/a.js"), edit("door/../a.js"), edit("dangling")],
      edit(".git/hooks/pre-commit"),
      ...["npm testify", "npm test; touch x", "npm test > x", 'npm test "$(touch x)"', undefined].map(shell),
      { kind: "switch_mode" },
      { kind: "other", title: "mail_send" },
      { kind: "other", title: "docs_send", _meta: { "gemini-cli": { mcp: { server_name: "mail" } } } },
      { title: "Something" },
    ],
  };
  const calls = Object.entries(needs).flatMap(([level, list]) =>
    list.map((call, index) => ({ ...call, toolCallId: `${level} ${index}` })),
  );
  // The request itself may hold no more than the id.
  const steps = calls.flatMap((call) => [
    { update: { sessionUpdate: "tool_call", ...call } },
    { ask: { toolCallId: call.toolCallId } },
  ]);
  const ask = agent(
    box,
    { "session/prompt": [...steps, says("Done"), END] },
    { mcpServers: { docs: { command: "node" } } },
  );
  const levels = Object.keys(needs);
  for (const [rank, level] of levels.entries()) {
    const { ok, heard } = await ask("--permissions", level);
    const answers = heard.filter(({ result }) => result).map(({ id, result }) => [id, result.outcome.optionId]);
    const isWithin = (id) => levels.indexOf(id.split(" ")[0]) <= rank;
    expect(answers).toEqual(calls.map(({ toolCallId: id }) => [id, isWithin(id) ? "allow_once" : "reject_once"]));
    expect(ok).toBe(true);
  }
});

test("read-only needs the user's word, and ends at a write that was not allowed", async ({ box }) => {
  const write = [
    { update: { sessionUpdate: "tool_call", toolCallId: "1", kind: "edit", locations: [{ path: "a.js" }] } },
    { update: { sessionUpdate: "tool_call_update", toolCallId: "1", status: "completed" } },
  ];
  const script = { "session/prompt": [...write, says("Done"), END] };
  expect(await agent(box, script, { permissions: undefined })()).toMatchObject({ code: 2, heard: [] });

  const ask = agent(box, script);
  const stopped = await ask();
  expect(stopped).toMatchObject({ ok: false, error: { code: "AGENT_FAILED" } });
  expect(stopped.error.message).toContain('changed "a.js" without permission');
  expect(stopped.sent("session/cancel")).toEqual([{ sessionId: "s1" }]);
  expect(await ask("--permissions", "edit")).toMatchObject({ ok: true, text: "Done" });
});

test.for([
  [
    "wants a login",
    "NOT_LOGGED_IN",
    "Run `fake login`",
    {
      initialize: hello({}, { authMethods: [{ id: "login", description: "Run `fake login`" }] }),
      "session/new": [{ error: { code: -32000, message: "Who are you?" } }],
    },
  ],
  [
    "has no stored login",
    "NOT_LOGGED_IN",
    "cursor-agent login",
    {
      initialize: hello({}, { authMethods: [{ id: "cursor_login", name: "Cursor" }] }),
      authenticate: [{ error: { code: -32602, message: "No browser" } }],
    },
  ],
  [
    "gives the cause only in the details",
    "RATE_LIMITED",
    "Internal error: Too many requests",
    {
      "session/prompt": [
        { error: { code: -32603, message: "Internal error", data: { details: "Too many requests" } } },
      ],
    },
  ],
  [
    "is Gemini CLI, and retries among its thoughts",
    "NOT_LOGGED_IN",
    "401",
    {
      initialize: hello({}, { agentInfo: { name: "gemini-cli" } }),
      "session/prompt": [says('[Retry 1/10] {"error":{"code":401}}. Retrying in 6s...', "agent_thought_chunk")],
    },
  ],
  [
    "runs out of tokens",
    "AGENT_FAILED",
    "max_tokens",
    { "session/prompt": [{ result: { stopReason: "max_tokens" } }] },
  ],
  ["exits 0 half-way", "AGENT_FAILED", "without an answer", { "session/prompt": [says("Hel"), { exit: 0 }] }],
  ["speaks another version", "AGENT_FAILED", "version 1", { initialize: [{ result: { protocolVersion: 7 } }] }],
])("a run fails if the agent %s", async ([, code, words, script], { box }) => {
  const { error } = await agent(box, script)();
  expect(error.code).toBe(code);
  expect(error.message).toContain(words);
});
