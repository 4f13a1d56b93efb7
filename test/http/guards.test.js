import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { inClaude } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { startServer, TOKEN } from "../support/server.js";
import { test } from "../support/team.js";

test("every route but /health and the page needs the token", async ({ box, team: _, expect }) => {
  const server = await startServer(box);
  const { paths } = await server.json("GET /api/openapi.json");
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{\w+\}/g, "1")}`),
  );
  const others = [
    "GET /api/openapi.json",
    "POST /mcp",
    "POST /api/session",
    "GET /nothing",
    `GET /api/me?token=${TOKEN}`,
  ];
  for (const route of [...routes, ...others, "GET /../LICENSES.txt", "GET /%2e%2e%2fmain.js", "GET /main.js.cache"]) {
    for (const authorization of [undefined, "Bearer wrong", `Bearer ${TOKEN}x`]) {
      const { status, headers } = await server.call(route, undefined, { headers: { authorization } });
      expect([route, status, headers["www-authenticate"]]).toEqual([route, 401, 'Bearer realm="agentbridge"']);
    }
  }
  const health = await server.call("GET /health", undefined, { headers: { authorization: undefined } });
  expect(health.json).toEqual({ ok: true });
  expect(health.headers["content-security-policy"]).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(await server.stop()).toMatchObject({ code: 0, stderr: "", stdout: expect.not.stringContaining(TOKEN) });
});

test("other sites are kept out by Host and Origin", async ({ box, team, expect }) => {
  team.configure({ allowedHosts: ["Bridge.Example.com"] });
  const server = await startServer(box);
  const statusWith = async (headers) => (await server.call("GET /api/me", undefined, { headers })).status;
  const named = { host: "bridge.example.com", origin: "https://bridge.example.com" };
  for (const headers of [{ origin: server.url }, { host: "localhost:9" }, { host: "[::1]" }, named]) {
    expect([headers, await statusWith(headers)]).toEqual([headers, 200]);
  }
  const hosts = ["other.example", "localhost.other.example", "192.0.2.1"].map((host) => ({ host }));
  const origins = ["null", "https://other.example", "http://127.0.0.1:9", ""].map((origin) => ({ origin }));
  for (const headers of [...hosts, ...origins]) expect([headers, await statusWith(headers)]).toEqual([headers, 403]);
});

test("a bad request is told its cause, and stores nothing", async ({ box, team: _, expect }) => {
  const server = await startServer(box);
  const large = { subject: "A", body: "x".repeat(1024 * 1024) };
  for (const [route, body, status, cause] of [
    ["POST /api/tasks", "{subject:", 400, "The body is not JSON"],
    ["POST /api/tasks", Buffer.from('{"subject":"caf\xe9"}', "latin1"), 400, "not UTF-8 text"],
    ["POST /api/tasks", "[]", 400, "The body is wrong: expected object, received array."],
    ["POST /api/tasks", undefined, 400, "subject in the body is wrong: it is missing."],
    ["POST /api/tasks", { subjet: "A" }, 400, "Did you mean subject?"],
    ["POST /api/tasks", { subject: "A", priority: "high" }, 400, '"normal"|"urgent"|"blocker"'],
    ["POST /api/tasks", { subject: "A", to: "codx" }, 400, "Did you mean codex?"],
    ["POST /api/tasks", { subject: "A", permissions: "full" }, 403, "above the ceiling"],
    ["POST /api/tasks", large, 413, "over 1 MiB"],
    ["POST /mcp", large, 413, "over 1 MiB"],
    ["POST /mcp?toolsets=bord", {}, 400, "no toolset"],
    ["GET /api/tasks?limit=-1", undefined, 400, "limit in the query is wrong"],
    ["GET /api/tasks?project=none", undefined, 400, "no project named none"],
    ["GET /api/tasks/7", undefined, 404, "There is no task 7."],
    ["GET /api/runs/run-7/events", undefined, 404, "run-7"],
    ["GET /api/task", undefined, 404, "There is no route"],
    ["DELETE /api/tasks", undefined, 405, "takes GET or POST"],
  ]) {
    const answer = await server.call(route, body, { headers: { connection: "keep-alive" } });
    expect([route, answer.status, answer.json.error.message]).toEqual([route, status, expect.stringContaining(cause)]);
  }
  const headers = { "transfer-encoding": "chunked", connection: "keep-alive" };
  expect((await server.call("POST /api/tasks", large, { headers })).status).toBe(413);
  expect((await server.json("GET /api/tasks?all=true")).total).toBe(0);
  expect((await server.json("POST /api/tasks", '\ufeff{"subject":"As Notepad saves it"}')).id).toBe("1");
});

test("a server that cannot start says why", async ({ box, team: _, expect }) => {
  const { port } = new URL((await startServer(box)).url);
  for (const [args, env, code, cause] of [
    ["serve --host 0.0.0.0", {}, 2, "needs a token of yours"],
    ["serve --port 70000", {}, 2, "from 0 to 65535"],
    ["serve --toolsets bord", {}, 2, "no toolset"],
    [`serve --port ${port}`, {}, 4, "is in use"],
    ["serve", { AGENTBRIDGE_TOKEN: "two words" }, 2, "without spaces"],
    ["ui", { AGENTBRIDGE_RUN_HOST: "command", AGENTBRIDGE_AGENT: "codex" }, 5, "A run cannot"],
  ]) {
    expect(await box.run(args, { env })).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(cause) });
  }
});

test("without a token, serve keeps one beside the settings, and never prints it", async ({ box, team: _, expect }) => {
  const file = join(box.config, "..", "token");
  const first = await startServer(box, { env: {} });
  const token = readFileSync(file, "utf8").trim();
  const { stdout } = await first.stop();
  expect([stdout.includes(file), stdout.includes(token), statSync(file).mode & 0o777]).toEqual([true, false, 0o600]);
  const second = Object.assign(await startServer(box, { env: {} }), { token });
  await second.json("POST /api/tasks", { subject: "A" });
  const stored = readdirSync(box.data, { recursive: true }).filter((name) => statSync(join(box.data, name)).isFile());
  expect(stored.map((name) => box.read(name)).join()).not.toContain(token);
});

test("ui --open gives the browser a ticket that is good once", async ({ box, team: _, expect, skip }) => {
  skip(process.platform !== "linux", "only there does a variable name the browser");
  const seen = join(box.root, "opened");
  const BROWSER = box.write("browser", `#!/bin/sh\necho "$1" > '${seen}'\n`, 0o755);
  const PATH = `${box.bin}:${box.folder("tools")}`;
  for (const tool of ["grep", "sed", "cut", "uname", "tr"])
    box.write(`tools/${tool}`, `#!/bin/sh\nPATH=/usr/bin:/bin exec ${tool} "$@"\n`, 0o755);
  const server = await startServer(box, { command: "ui", args: ["--open"], env: { BROWSER, PATH } });
  const ticket = await until(() => existsSync(seen) && /#ticket=(.+)\n/.exec(readFileSync(seen, "utf8"))?.[1]);
  const withTicket = (route) => server.call(route, undefined, { headers: { authorization: `Bearer ${ticket}` } });
  expect((await withTicket("GET /api/me")).status).toBe(401);
  expect((await withTicket("POST /api/session")).json).toEqual({ token: server.token });
  expect((await withTicket("POST /api/session")).status).toBe(401);
});

test("--read-only leaves no trace, not even a receipt", async ({ box, team, expect }) => {
  await team.send("human", ["--as", "claude"]);
  await team.settled();
  const journal = box.read("activity.jsonl");
  const server = await startServer(box, { command: "ui", args: ["--read-only"], env: {} });
  for (const route of ["POST /api/tasks/1/claim", "POST /api/runs", "PUT /api/workflow-files/a", "POST /mcp"]) {
    expect((await server.call(route, {})).json.error.message).toBe("This was started with --read-only.");
  }
  for (const path of ["tasks/1", "inbox", "runs", "me?as=newcomer"]) await server.json(`GET /api/${path}`);
  expect(box.read("activity.jsonl")).toBe(journal);
});

test("a server that an agent has started makes nobody the person", async ({ box, team: _, expect }) => {
  const server = await startServer(box, { command: "ui", env: inClaude("window") });
  expect((await server.json("POST /api/tasks", { subject: "A" })).from).toBe("claude");
  expect((await server.call("POST /api/tasks?as=Human", { subject: "A" })).status).toBe(403);
  expect((await server.stop()).stderr).toContain("This acts as claude.");
});
