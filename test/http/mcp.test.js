import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as OldClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as OldTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { never, READER } from "../ask/steps.js";
import { startServer } from "../support/server.js";
import { test } from "../support/team.js";

const CLIENTS = {
  "version 1": (info) => [new OldClient(info), OldTransport],
  "version 2": (info) => [new Client(info), StreamableHTTPClientTransport],
  "version 2 on the newest revision": (info) => [
    new Client(info, { versionNegotiation: { mode: { pin: "2026-07-28" } } }),
    StreamableHTTPClientTransport,
  ],
};

async function connect(server, kind, name, query = "") {
  const [client, Transport] = CLIENTS[kind]({ name, version: "1.0.0" });
  const requestInit = { headers: { authorization: `Bearer ${server.token}` } };
  await client.connect(new Transport(new URL(`/mcp${query}`, server.url), { requestInit }));
  const call = async (tool, input = {}) => (await client.callTool({ name: tool, arguments: input })).content[0].text;
  return { client, call };
}

test.for(Object.keys(CLIENTS))("the official client, %s, completes a hand-off", async (kind, { box, team, expect }) => {
  const server = await startServer(box, {
    env: { AGENTBRIDGE_TOKEN: "a-token-for-the-tests-only", AGENTBRIDGE_AGENT: "gemini" },
  });
  const chat = await connect(server, kind, "Chat App");
  const worker = await connect(server, kind, "anything", "?as=codex");
  await chat.call("bridge_send", { to: "codex", subject: "Add a retry", no_wake: true });
  expect(await worker.call("bridge_inbox")).toContain("Add a retry");
  await worker.call("bridge_claim");
  const result = chat.call("bridge_wait", { task_id: "1" });
  // As a client does that connects anew for each call.
  await (await connect(server, kind, "anything", "?as=codex")).call("bridge_done", { result: "Three tries" });
  expect(await result).toContain("Three tries");
  expect(await team.task()).toMatchObject({ status: "completed", from: "chat-app", to: "codex", project: "shop" });
});

test("a client over HTTP gets the toolsets that it names, and no more rights than over stdio", async ({
  box,
  team,
  expect,
}) => {
  team.program("echo", "console.log(prompt)");
  const server = await startServer(box);
  const secret = box.write("secret.txt", "key");
  const { client, call } = await connect(server, "version 2", "chat", "?toolsets=advisor,runs");
  const names = (await client.listTools()).tools.map(({ name }) => name);
  expect(["write_guidance", "ask_echo", "bridge_send"].map((name) => names.includes(name))).toEqual([
    true,
    true,
    false,
  ]);
  expect(await call("ask_echo", { prompt: "Hello" })).toContain("Hello");
  expect(await call("read_raw_log", { file: secret })).toMatch(/^NOT_ALLOWED/);
  expect(await call("run_agent", { agent: "echo", prompt: "Hi", attach: [secret] })).toMatch(/^NOT_ALLOWED/);
  const person = await connect(server, "version 2", "chat", "?as=human");
  expect(await person.call("bridge_status")).toContain("cannot act as human");
});

test("a lost connection cancels an asked run on the newest revision, and on no earlier one", async ({
  box,
  team,
  expect,
}) => {
  team.agent("old", [[{ gate: "go" }, { say: "Built" }]], READER);
  team.agent("new", [[never]], READER);
  const server = await startServer(box);
  const hangUp = async (kind, agent, gate) => {
    const { client, call } = await connect(server, kind, "chat", "?toolsets=runs");
    const asked = call(`ask_${agent}`, { prompt: "Build" }).catch(() => {});
    await team.reached(gate);
    await Promise.all([client.close(), asked]);
    return team.launches.at(-1).run;
  };
  const kept = await hangUp("version 1", "old", "go");
  const canceled = await hangUp("version 2 on the newest revision", "new", "never");
  const { call } = await connect(server, "version 2", "chat", "?toolsets=runs,board");
  expect(await call("wait_run", { run_id: canceled })).toContain("its caller gave up the call");
  team.open("go");
  expect(await call("wait_run", { run_id: kept })).toContain("> Built");
});
