// Each way of a request through the built program. requests.test.js has the rules.
import { expect } from "vitest";
import which from "which";
import { needs } from "../../src/features/needs/needs.ts";
import { askingAgent } from "../support/asking.js";
import { openBoard } from "../support/in-process.js";
import { until } from "../support/scratch.js";
import { startServer, TOKEN } from "../support/server.js";
import { test } from "../support/team.js";
import { Terminal } from "../tui/terminal.js";

function agent(team, steps) {
  const { agents, taken } = askingAgent(team.box, steps);
  team.configure({ agents });
  return taken;
}

const needsOf = (box) => openBoard(box).call({ isReadOnly: true }, needs);
const kindsOf = async (box) => (await needsOf(box)).map(({ kind }) => kind);
const asked = (box, subject) =>
  until(async () => (await needsOf(box)).find(({ request }) => request?.subject === subject)?.request);
const answersOf = (taken) => taken().map(({ isAllowed, code }) => isAllowed ?? code);

test("a woken run is allowed one request and denied the next, and cannot answer its own", async ({ box, team }) => {
  const taken = agent(team, ["claim", "?npm ci", "allow 1", "?rm -r a && ls", "done --result finished"]);
  team.desktop();
  await team.send("bot");
  await asked(box, "npm ci");
  await until(() => team.notifications.length === 1);
  expect((await box.run("inbox")).stdout).toContain("\n> npm ci\n");
  expect((await box.run("allow 1")).stdout).toMatch(/^Allowed bot \(run-\d+\) to run a command: npm ci\n/);

  await asked(box, "rm -r a && ls");
  await until(() => team.notifications.length === 2);
  expect((await box.run([])).stdout).toMatch(/\n {2}> rm -r a && ls\n.*agentbridge allow 1\n {2}agentbridge deny 1\n/s);
  expect((await box.run("report")).stdout).toContain(', permission: "bot asks to run a command: rm -r a && ls" Run: ');
  expect(await box.run("allow 1")).toMatchObject({ code: 4, stderr: expect.stringContaining("not been shown") });
  await box.json(["deny", "1", "--body", "Keep it"]);
  await team.settled();

  expect(answersOf(taken)).toEqual([0, true, 5, false, 0]);
  expect(team.notifications.slice(0, 2)).toEqual([
    { title: "Task 1: bot asks to run a command: npm ci", message: expect.stringContaining(": npm ci (") },
    { title: "Task 1: bot asks to run a command: rm -r a && ls", message: expect.not.stringContaining("rm -r") },
  ]);
  // The person has denied it themselves, so it is no news.
  expect(await kindsOf(box)).toEqual([]);
  expect((await box.run("inbox")).stdout).toContain('completed it: "finished" (its run was denied 1 call)');
});

test("a denial that nobody has seen needs the person until they open the task", async ({ box, team }) => {
  agent(team, ["claim", "?npm test -- --all", "done --result finished"]);
  team.configure({ runs: { approvalMinutes: 0 } });
  await team.send("bot", ["--as", "codex"]);
  await team.settled();
  expect((await box.run("inbox --as codex")).stdout).toContain("(its run was denied 1 call)");
  expect((await box.run("inbox")).stdout).toContain("A denial stays here until you show or dismiss its task.");
  expect(await needsOf(box)).toMatchObject([{ kind: "denied", text: expect.stringContaining("npm test -- --all") }]);
  expect((await box.run("show 1")).stdout).toContain("Denied: 1 call");
  expect(await kindsOf(box)).toEqual([]);
});

test("over HTTP only the link's token allows, and only the request that it names", async ({ box, team }) => {
  const taken = agent(team, ["?npm ci", "?npm i"]);
  await box.json("dispatch bot Go --permissions edit");
  const [server] = await Promise.all([startServer(box, { command: "ui" }), asked(box, "npm ci")]);
  const [{ request }] = (await server.json("GET /api/needs")).needs;
  const status = async (route, body, token = server.token) =>
    (await server.call(`POST /api/tasks/1/${route}`, body, { headers: { authorization: `Bearer ${token}` } })).status;
  expect(await status("allow", { request: request.id }, TOKEN)).toBe(403);
  expect(await status("allow?as=codex", { request: request.id })).toBe(403);
  expect(await status("allow", {})).toBe(400);
  expect(await status("allow", { request: request.id })).toBe(200);
  await asked(box, "npm i");
  expect(await status("allow", { request: request.id })).toBe(409);
  expect(await status("deny", {}, TOKEN)).toBe(200);
  expect(await box.json(`runs wait ${request.runId}`)).toMatchObject({ denied: [expect.stringContaining("npm i")] });
  expect(answersOf(taken)).toEqual([true, false]);
});

test("a workflow's step asks on the board, and its request goes with a supervisor that is killed", async ({
  box,
  team,
}) => {
  agent(team, ["?npm ci"]);
  const steps = [{ id: "build", agent: "bot", prompt: "Go", permissions: "edit" }];
  const child = box.start(["workflow", "run", box.write("shop/flow.json", JSON.stringify({ name: "flow", steps }))]);
  await asked(box, "npm ci");
  await until(() => child.output.stderr.includes(`build: waits for you to allow or deny something`));
  child.kill("SIGKILL");
  await child.ended;
  expect(await kindsOf(box)).not.toContain("permission");
});

test("ask denies at once in a pipe, and says so", async ({ box, team }) => {
  agent(team, ["?npm ci"]);
  const { stdout, stderr } = await box.run("ask bot Go --permissions edit");
  expect([stdout, stderr]).toEqual(["Done\n", expect.stringMatching(/It was denied 1 call:\n> .*npm ci/)]);
  expect(await kindsOf(box)).toEqual([]);
});

test("ask prompts on a terminal, where nothing typed before counts", async ({ box, team, skip }) => {
  skip(!which.sync("tmux", { nothrow: true }), "tmux is not installed");
  const taken = agent(team, ["?npm ci", "?npm i", "?npm ci", "?make"]);
  const terminal = new Terminal(box);
  const script = 'read line; agentbridge ask bot Go --permissions edit; echo "exit $?"; read line';
  await terminal.tmux("new-session", "-d", "-x", "120", "-y", "50", "/bin/sh", "-c", script);
  await terminal.keys("Enter", "y", "Enter");
  await terminal.shows(/> npm ci\n[^>]*\[N\]o:/);
  await terminal.keys("a", "Enter");
  await terminal.shows(/> npm i\n[^>]*\[N\]o:/);
  await terminal.keys("Enter");
  await terminal.shows(/> make\n[^>]*\[N\]o:/);
  await box.json("deny 1");
  await terminal.shows("It was denied 2 calls", "exit 0");
  expect(answersOf(taken)).toEqual([true, false, true, false]);
  expect((await box.run("allowed")).stdout).toContain("\n> npm ci\n");
  await terminal.close();
});

test("a window at its own prompt needs the person until it takes another step", async ({ box }) => {
  const notify = (notification_type) => box.hook("claude", "Notification", "s1", { fields: { notification_type } });
  await box.hook("claude", "PreToolUse", "s1");
  await notify("auth_success");
  expect(await kindsOf(box)).toEqual([]);
  expect((await notify("permission_prompt")).stdout).toBe("");
  expect(await needsOf(box)).toMatchObject([{ kind: "window", by: "claude", item: { id: "s1" } }]);
  await box.hook("claude", "PostToolUse", "s1");
  expect(await kindsOf(box)).toEqual([]);
});
