import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { expect } from "vitest";
import { inClaude, inCodex, test } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { until } from "../support/scratch.js";

const CLIENTS = [
  ["version 1", { sdk: { Client, StdioClientTransport } }],
  ["version 2", {}],
  ["version 2 on the newest protocol", { options: { versionNegotiation: { mode: "auto" } } }],
];

test.for(CLIENTS)("a hand-off works through the official client, %s", async ([, kind], { box }) => {
  const claude = await connectMcp(box, { ...kind, name: "claude-code", env: inClaude("c1") });
  const codex = await connectMcp(box, { ...kind, name: "codex-mcp-client" });
  const say = async ({ call }, tool, args) => {
    const { text, isError } = await call(`bridge_${tool}`, args, { threadId: "x1" });
    expect(isError, text).toBe(false);
    return text;
  };

  expect(await say(claude, "send", { to: "codex", subject: "Retry", body: "Details", no_wake: true })).toMatch(
    /Next: bridge_wait {"task_id":"1"}$/,
  );
  expect(await say(codex, "inbox")).toMatch(
    /read it \(`bridge_show {"task_id":"1"}`\), take it \(`bridge_claim {"task_id":"1"}`\), or leave it for later\.$/,
  );
  expect(await say(codex, "claim", { task_id: 1 })).toMatch(
    /> Details\nIf it is unclear: `bridge_question .*`bridge_update {"action":"fail".*\nNext: bridge_done {"task_id":"1","result":"…"}$/,
  );
  expect((await box.json("claim 1", { env: inCodex("x1") })).holder).toEqual({ name: "codex", session: "x1" });
  const waited = say(claude, "wait", { task_id: "1" });
  await say(codex, "question", { body: "Which?" });
  expect(await waited).toContain("> Which?");
  await say(claude, "answer", { body: "This" });
  await say(codex, "review", { body: "Look" });
  await say(claude, "review", { verdict: "changes", body: "Test it" });
  await say(codex, "claim");
  await say(codex, "update", { action: "comment", task_id: "1", body: "Nearly" });
  await say(codex, "done", { result: "Tested", files: ["a.ts"] });
  expect(await say(claude, "status")).toContain('codex asks for your review: "Tested"');
  await say(claude, "review", { verdict: "approve" });
  expect(await say(codex, "status")).toContain("claude approved it");
  expect(await say(claude, "board", { all: true })).toContain("1 completed");
  expect(await say(claude, "agents")).toContain("codex: idle");
  expect(await box.json("show 1")).toMatchObject({ from: "claude", result: "Tested", changedFiles: ["a.ts"] });
  await Promise.all([claude.client.close(), codex.client.close()]);
});

test("the board toolset is small, and every tool is described and annotated", async ({ box }) => {
  const { client } = await connectMcp(box);
  const list = await client.listTools();
  await client.close();
  const verbs = "send inbox show diff claim done question answer review update wait board status agents".split(" ");
  expect(list.tools.map(({ name }) => name).sort()).toEqual(verbs.map((verb) => `bridge_${verb}`).sort());
  expect(Buffer.byteLength(JSON.stringify(list))).toBeLessThanOrEqual(7000);
  for (const { description, annotations } of list.tools) {
    expect(description.length).toBeGreaterThan(20);
    expect(annotations.readOnlyHint === true || annotations.destructiveHint === false).toBe(true);
  }
});

test("a refusal is an error result with the cause and a tool to call; a timeout is none", async ({ box }) => {
  const { client, call } = await connectMcp(box, { name: "My Chat App" });
  expect(await call("bridge_send", { to: "codx", subject: "S" })).toEqual({
    isError: true,
    text: expect.stringMatching(/^UNKNOWN_AGENT: .*codex\?\nRun `bridge_agents`/),
  });
  expect(await call("bridge_send", { subject: "S", assignee: "codex" })).toEqual({
    isError: true,
    text: expect.stringContaining("assignee"),
  });
  expect((await call("bridge_send", { subject: "S", body: "x".repeat(600_000) })).text).toContain("512 KiB");
  await call("bridge_send", { to: "codex", subject: "`agentbridge inbox`", no_wake: true });
  expect(await call("bridge_wait", { timeout_seconds: 0 })).toEqual({
    isError: false,
    text: expect.stringContaining("still pending"),
  });
  expect((await call("bridge_show")).text).toContain('"`agentbridge inbox`": pending, my-chat-app → codex');
  await client.close();
});

test("a rare argument works although it is not listed, also as text", async ({ box }) => {
  const { client, call } = await connectMcp(box);
  const { inputSchema } = (await client.listTools()).tools.find(({ name }) => name === "bridge_send");
  expect(inputSchema.properties).not.toHaveProperty("max_tokens");
  const send = (args) => call("bridge_send", { to: "codex", subject: "S", no_wake: true, ...args });
  await send({ max_tokens: 500, fallback: ["claude"], key: "12" });
  await send({ max_tokens: "500", fallback: '["claude"]', key: "true" });
  const [first, second] = [await box.json("show 1"), await box.json("show 2")];
  expect([first.key, second.key]).toEqual(["12", "true"]);
  for (const task_id of ["1", "2"])
    expect((await call("bridge_show", { task_id })).text).toMatch(/Options: maxTokens 500, fallback "claude"/);
  expect(await send({ max_tokens: "many" })).toEqual({ isError: true, text: expect.stringContaining("max_tokens") });
  expect((await send({ tokens: 1 })).text).toMatch(/It has no tokens\. It takes subject, .*max_tokens/);
  await client.close();
});

test("a client never acts as human", async ({ box }) => {
  const { client, call } = await connectMcp(box, { name: "human" });
  expect((await call("bridge_send", { subject: "S" })).text).toMatch(/^NOT_ALLOWED/);
  await client.close();
});

test("the server exits when stdin closes, also in the middle of a wait", async ({ box }) => {
  await box.json("send --to codex --subject S --no-wake");
  expect(await box.run("mcp")).toMatchObject({ code: 0, stdout: "" });

  const initialize = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } };
  const messages = [
    { id: 1, method: "initialize", params: initialize },
    { id: 2, method: "tools/call", params: { name: "bridge_wait", arguments: {} } },
    { id: 3, method: "ping" },
  ];
  const server = box.start("mcp", {
    keepStdin: true,
    input: messages.map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`).join(""),
  });
  await until(() => server.output.stdout.includes('"id":3'));
  server.stdin.end();
  const { code, stdout } = await server.ended;
  expect(code).toBe(0);
  expect(stdout).not.toContain("still pending");
});

test("the server exits once the SDK has stopped reading, as after a line over its limit", async ({ box }) => {
  const server = box.start("mcp", { keepStdin: true, input: "x".repeat(10 * 1024 * 1024 + 1) });
  box.servers.push(server);
  expect(await server.ended).toMatchObject({ code: 0, stdout: "" });
});

test("the server promises no news of changed tools", async ({ box }) => {
  const { client } = await connectMcp(box);
  expect(client.getServerCapabilities().tools).toEqual({ listChanged: false });
  await client.close();
});
