import { expect } from "vitest";
import { CHECKOUT } from "../../support/scratch.js";
import { outputOf, test } from "./fixtures.js";
import { NODE, TOOLS } from "./wine.js";

const TEXT = 'Is 100% of %PATH% ^ "safe" & echo no > made.txt | !OS! \\"\nZoë\'s second line\r\nends in \\';

test("the installed command takes a task through its life", async ({ pc }) => {
  const sent = await outputOf(
    pc.cmd('agentbridge send --to codex --subject "Fix the cart" --no-wake --body-file -', { input: TEXT }),
  );
  expect(sent).toContain("1");
  await pc.json("claim 1 --as codex");
  await pc.json("done 1 --as codex --result Fixed");
  expect(await pc.json("show 1")).toMatchObject({
    status: "completed",
    subject: "Fix the cart",
    body: TEXT,
    result: "Fixed",
  });
});

test("20 writers at once lose nothing and double nothing", async ({ pc }) => {
  const subjects = Array.from({ length: 20 }, (_, index) => `Task ${index}`);
  const sent = await Promise.all(
    subjects.map((subject) => pc.json(["send", "--to", "codex", "--no-wake", "--subject", subject])),
  );
  const { tasks } = await pc.json("board");
  const pairs = (all) => all.map(({ id, subject }) => `${subject} is ${id}`).sort();
  expect(pairs(tasks)).toEqual(pairs(sent));
  expect(tasks.map(({ subject }) => subject).sort()).toEqual(subjects.sort());
});

test("what setup writes starts the hook and the MCP server", async ({ pc }) => {
  await pc.json("setup --agent claude");
  await pc.json("send --to claude --subject Cart --no-wake");
  const [{ command: line }] = JSON.parse(pc.read(`${pc.home}\\.claude\\settings.json`)).hooks.SessionStart[0].hooks;
  const input = JSON.stringify({ session_id: "s1", cwd: pc.project, hook_event_name: "SessionStart" });
  expect(await outputOf(pc.cmd(line, { input }))).toContain("Cart");

  const server = JSON.parse(pc.read(`${pc.home}\\.claude.json`)).mcpServers.agentbridge;
  const calls = [
    ["bridge_claim", { task_id: "1" }],
    ["bridge_done", { task_id: "1", result: TEXT }],
  ];
  const client = pc.spawn(NODE, [`${TOOLS}\\mcp-client.mjs`], {
    input: JSON.stringify({ checkout: `Z:${CHECKOUT}/`, server, calls }),
  });
  expect(JSON.parse(await outputOf(client.ended)).filter(({ isError }) => isError)).toEqual([]);
  expect(await pc.json("show 1")).toMatchObject({ status: "completed", result: TEXT });
});

test("a host that npm has installed is woken, and gets a prompt on its command line as it is", async ({ pc }) => {
  // The batch file would take this for Node, as cmd.exe looks in the current folder first.
  pc.write("node.cmd", "@echo The project's own\r\n");
  const finish = 'process.chdir(process.env.TEMP); bridge("claim 1"); bridge("done 1 --result Fixed");';
  pc.agent("helper", finish, { inputMode: "argument" });
  await pc.json("send --to helper --subject Cart");
  await pc.until(() => pc.events("run.ended").length > 0);
  expect(await pc.json("show 1")).toMatchObject({ status: "completed", result: "Fixed" });

  pc.agent("helper", "console.log(JSON.stringify(args))", { inputMode: "argument" });
  const { text } = await pc.json(["ask", "helper", TEXT]);
  expect(JSON.parse(text)).toEqual([TEXT]);
  expect(pc.read("made.txt")).toBeUndefined();
});

test("a cancel ends the host and what it has started", async ({ pc, wine }) => {
  pc.write(
    "branch.cjs",
    `
    const depth = Number(process.argv[2]);
    if (depth > 0) require("node:child_process").spawn(process.execPath, [__filename, depth - 1], { stdio: "inherit" });
    setInterval(() => {}, 1000);`,
  );
  pc.agent("helper", 'spawn(process.execPath, ["branch.cjs", "1"], { stdio: "inherit" })');
  const tree = () => wine.processes.filter((line) => /fake-host|branch\.cjs/.test(line));
  const { runId } = await pc.json("dispatch helper Cart");
  await pc.until(() => tree().some((line) => line.includes("branch.cjs 0")));
  await pc.json(["runs", "cancel", runId]);
  await pc.until(() => tree().length === 0);
  expect(await pc.json(["runs", "show", runId])).toMatchObject({ status: "canceled" });
});

test("serve answers with the token, and serves the dashboard", async ({ pc }) => {
  const { output } = pc.start("--json serve --port 0");
  await pc.until(() => output.stdout.includes("}") || output.stderr);
  expect(output.stderr).toBe("");
  const { url } = JSON.parse(output.stdout);
  const headers = { authorization: `Bearer ${pc.read(`${pc.home}\\.config\\agentbridge\\token`).trim()}` };
  const send = (headers) =>
    fetch(new URL("/api/tasks", url), {
      method: "POST",
      headers,
      body: JSON.stringify({ to: "codex", subject: "Cart", wake: false }),
    });
  expect((await send({})).status).toBe(401);
  expect((await send(headers)).ok).toBe(true);
  expect(await pc.json("show 1")).toMatchObject({ subject: "Cart" });
  const [, script] = /src="([^"]+\.js)"/.exec(await (await fetch(url)).text());
  expect((await fetch(new URL(script, url))).headers.get("content-type")).toContain("javascript");
});
