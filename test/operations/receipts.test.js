import { connect } from "node:net";
import { join } from "node:path";
import { expect } from "vitest";
import { message } from "../../src/features/notes/messages.ts";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { CHECKOUT, preload, until } from "../support/scratch.js";
import { startServer, TOKEN } from "../support/server.js";

/** Leaves task 1's ending and message 2 for `name`. */
async function withNews(box, { name = "codex", action = "done", words = "Added", text = "Hello" } = {}) {
  const board = openBoard(box);
  await board.call(name, send, { to: "claude", subject: "Retry", wake: false });
  await board.call("claude", change, { action: "claim", wake: false });
  await board.call("claude", change, { action, body: words, wake: false });
  await board.call("claude", message, { to: name, body: text, wake: false });
  return board;
}

/** The ids of what waits unseen. Looking at the store acknowledges nothing. */
async function unseen({ store }) {
  await store.refresh();
  const { tasks, posts } = store.state;
  return [...tasks.values(), ...posts.values()].filter(({ notices }) => notices.length > 0).map(({ id }) => id);
}

test("the library's inbox() acknowledges the tasks that it returns, and no message", async ({ box }) => {
  const board = await withNews(box);
  const script = `require(process.argv[1]).openBoard({ as: "codex" }).inbox().then((tasks) => console.log(tasks.length))`;
  expect((await box.spawn(process.execPath, ["-e", script, join(CHECKOUT, "dist", "index.cjs")]).ended).stdout).toBe(
    "1\n",
  );
  expect(await unseen(board)).toEqual(["2"]);
});

test.for(["inbox", "status --json", "show 1", "show 2", "messages", "wait 1"])(
  "`%s` acknowledges nothing if its output cannot be written",
  async (command, { box }) => {
    const board = await withNews(box);
    const child = box.start(`${command} --as codex`);
    child.stdout.destroy();
    await child.ended;
    expect(await unseen(board)).toEqual(["1", "2"]);
  },
);

test("guidance and the constitution do not count as read if they could not be written", async ({ box }) => {
  box.write("shop/CONSTITUTION.md", "# Rules\n");
  await box.json("guide --to codex --directive Stop --no-wake");
  for (const command of ["guidance ack", "constitution"]) {
    const child = box.start(`${command} --as codex`);
    child.stdout.destroy();
    await child.ended;
  }
  expect(await box.run("guidance --as codex")).toMatchObject({
    stdout: expect.stringContaining("> Stop"),
    stderr: expect.stringContaining("You have not read"),
  });
});

test("a list acknowledges only what it has room for, and JSON has room for all", async ({ box }) => {
  const board = await withNews(box, { words: "x".repeat(300), text: "y".repeat(500) });
  expect((await box.run("inbox --as codex")).stdout).toContain("Next: agentbridge show 2");
  expect(await unseen(board)).toEqual(["1", "2"]);
  await box.json("inbox --as codex");
  expect(await unseen(board)).toEqual([]);
});

test("a comment that a line only mentions gets a line of its own", async ({ box }) => {
  const board = await withNews(box);
  await board.call("claude", change, { action: "comment", id: "1", body: "Mind the cache", wake: false });
  expect((await box.run("inbox --as codex")).stdout).toContain("(it has a new comment too)");
  expect((await box.run("inbox --as codex")).stdout).toContain("Mind the cache");
  expect(await unseen(board)).toEqual([]);
});

test("a result that a terminal's table cuts stays in the inbox", async ({ box }) => {
  const board = await withNews(box, { name: "human", words: "word ".repeat(30) });
  const { stdout } = await box.run("inbox", { env: { ...preload("terminal.cjs"), COLUMNS: "80" } });
  expect(await unseen(board)).toEqual(["1"]);
  expect(stdout).toContain("What is cut stays here");
});

test("an MCP call that is canceled, or whose client has gone, acknowledges nothing", async ({ box }) => {
  const board = await withNews(box);
  const server = box.start("mcp --as codex", { keepStdin: true });
  box.servers.push(server);
  const write = (...all) =>
    server.stdin.write(all.map((one) => `${JSON.stringify({ jsonrpc: "2.0", ...one })}\n`).join(""));
  const answered = (id) => until(() => server.output.stdout.includes(`"id":${id}`));
  const call = (id, name) => ({ id, method: "tools/call", params: { name, arguments: {} } });
  const clientInfo = { name: "test", version: "1" };
  write({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  await answered(1);
  write(call(2, "bridge_inbox"), { method: "notifications/cancelled", params: { requestId: 2 } });
  write(call(3, "bridge_agents"));
  await answered(3);
  server.stdout.destroy();
  write(call(4, "bridge_inbox"));
  await server.ended;
  expect(server.output.stdout).not.toContain('"id":2');
  expect(await unseen(board)).toEqual(["1", "2"]);
});

test("an HTTP request acknowledges only if its body was sent", async ({ box }) => {
  const board = await withNews(box);
  const server = await startServer(box);
  expect((await server.open("HEAD /api/inbox?as=codex")).resume().statusCode).toBe(200);
  // The server is stopped meanwhile, so it finds the request and the reset together.
  const { host, port } = new URL(server.url);
  server.child.kill("SIGSTOP");
  const socket = connect(Number(port), "127.0.0.1");
  const request = `GET /api/inbox?as=codex HTTP/1.1\r\nHost: ${host}\r\nAuthorization: Bearer ${TOKEN}\r\n\r\n`;
  await new Promise((resolve) => socket.write(request, resolve));
  await new Promise((resolve) => socket.resetAndDestroy().on("close", resolve));
  server.child.kill("SIGCONT");
  await server.json("POST /api/messages?as=claude", { to: "pi", body: "Later", wake: false });
  expect(await unseen(board)).toEqual(["1", "2", "3"]);

  await server.json("GET /api/inbox?as=codex");
  expect((await server.json("GET /api/inbox?as=codex")).total).toBe(0);
});

test.for(["show 1", "dismiss 1", "dismiss --all"])(
  "a failure stays before the person until `%s`",
  async (command, { box }) => {
    const board = await withNews(box, { name: "human", action: "fail", words: "No key" });
    for (const list of ["status", "inbox", "inbox --json"]) expect((await box.run(list)).stdout).toContain("No key");
    expect((await box.run("tui --once")).stdout).toMatch(/failure +1 +Retry/);
    expect((await box.run(command)).code).toBe(0);
    expect(await unseen(board)).toEqual([]);
  },
);

test("a failure is among the dashboard's needs, also from the archive, until it is dismissed", async ({ box }) => {
  await withNews(box, { name: "human", action: "fail", words: "No key" });
  await box.json("clean --all");
  const server = await startServer(box);
  const failures = async () => (await server.json("GET /api/needs")).needs.filter(({ kind }) => kind === "failure");
  expect(await failures()).toMatchObject([{ id: "1", text: "No key", by: "claude", actions: ["reopen", "dismiss"] }]);
  expect(await server.json("POST /api/tasks/1/dismiss")).toEqual({ dismissed: ["1"] });
  expect(await failures()).toEqual([]);
});

test("status does not use up the count of what went to the archive unseen", async ({ box }) => {
  const { store } = await withNews(box);
  const change = (task) => ({ type: "task.changed", task, action: "done", status: "completed", body: "" });
  const ids = Array.from({ length: 201 }, (_, index) => String(index + 3));
  const details = { subject: "S", body: "", to: "claude", project: null, priority: "normal", permissions: "edit" };
  await store.commit(() => ({
    actor: { name: "codex" },
    events: ids.map((task) => ({ type: "task.sent", task, ...details })),
  }));
  const events = ids.flatMap((task) => [change(task), { type: "task.archived", task }]);
  await store.commit(() => ({ actor: { name: "claude" }, events }));
  await box.run("status --as codex");
  expect((await box.run("inbox --as codex")).stdout).toContain("1 older item went to the archive unseen");
});
