import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { until } from "../support/scratch.js";
import { test } from "../support/team.js";
import { describedServer } from "./described.js";

/** Says one line, waits for the file that the prompt names, and says another. */
const PATIENT = `console.log("first");
  const timer = setInterval(() => require("node:fs").existsSync(prompt.trim()) && (console.log("second"), clearInterval(timer)), 20);`;

const said = ({ named }) =>
  named("text")
    .map(({ data }) => data.text)
    .join("");

test("a run is submitted, followed, resumed after an event, and read", async ({ box, team, expect }) => {
  team.program("patient", PATIENT);
  const server = await describedServer(box);
  const gate = join(box.root, "gate");
  const { runId } = await server.json("POST /api/runs", { agent: "patient", prompt: gate });
  const early = await server.follow(`/api/runs/${runId}/events`);
  await until(() => said(early) === "first\n");
  early.response.destroy();
  const late = await server.follow(`/api/runs/${runId}/events`, { lastId: early.events.at(-1).id });
  expect((await server.json("GET /api/runs?status=running")).total).toBe(1);
  box.write(gate, "");
  await late.closed;
  expect(said(late)).toBe("second\n");
  expect(late.events.at(-1)).toMatchObject({ event: "result", data: { ok: true, text: "first\nsecond" } });

  expect(await server.json(`GET /api/runs/${runId}`)).toEqual(await box.json(`runs show ${runId}`));
  expect((await server.json(`GET /api/runs/${runId}/artifacts`)).artifacts.map(({ name }) => name)).toContain(
    "output.log",
  );
  expect((await server.call(`GET /api/runs/${runId}/artifacts/output.log?offset=-7`)).text).toBe("second\n");
  const { total, periods } = await server.json("GET /api/stats?period=day&offset=330");
  expect(periods).toMatchObject([
    { start: expect.stringMatching(/T18:30:00.000Z$/), total, agents: [{ completed: 1 }] },
  ]);
  expect((await server.json("GET /api/providers")).providers).toContainEqual(
    expect.objectContaining({ name: "patient" }),
  );

  const second = await server.json("POST /api/runs", { agent: "patient", prompt: "never" });
  expect((await server.json(`POST /api/runs/${second.runId}/cancel`)).status).toBe("canceled");
});

test("a run is continued in its session, and names the files that its tools changed", async ({ box, team, expect }) => {
  const calls = [
    ["Write", join(box.project, "src/a.js"), false],
    ["Edit", "refused.js", true],
    ["Read", "read.js", false],
  ].flatMap(([name, file_path, is_error]) => [
    { type: "assistant", message: { content: [{ type: "tool_use", id: name, name, input: { file_path } }] } },
    { type: "user", message: { content: [{ type: "tool_result", tool_use_id: name, is_error, content: "" }] } },
  ]);
  const script = `const say = (line) => console.log(JSON.stringify({ ...line, session_id: "0b0e9c1e-6f1a-4c55-9d0c-3a7d2f1b8e44" }));
    [{ type: "system", subtype: "init" }, ...${JSON.stringify(calls)}].forEach(say);
    say({ type: "result", subtype: "success", result: process.argv.join(" ") });`;
  box.write(join(box.bin, "claude"), `#!/usr/bin/env node\n${script}`, 0o755);
  team.configure({});
  const server = await describedServer(box);
  const first = await server.json("POST /api/runs", { agent: "claude", prompt: "Go", permissions: "edit" });
  await server.json(`GET /api/runs/${first.runId}?wait=60`);
  expect(await server.json(`GET /api/runs/${first.runId}/files`)).toEqual({ files: ["src/a.js"] });
  const next = await server.json(`POST /api/runs/${first.runId}/continue`, { prompt: "Go on" });
  expect((await server.json(`GET /api/runs/${next.runId}?wait=60`)).text).toMatch(/--resume.0b0e9c1e/);
});

test("folders, attachments and artifacts stay inside their roots, whatever links there are", async ({
  box,
  team,
  expect,
}) => {
  team.program("where", "console.log(process.cwd())");
  team.configure({ workspaces: [box.folder("offered")] });
  const blog = box.repository("blog");
  await box.json("log --what Here", { cwd: blog });
  const secret = box.write("outside/secret.txt", "key");
  symlinkSync(join(box.root, "outside"), join(box.project, "link"));
  team.writeByHand([{ type: "project.added", name: "forged", root: box.repository("forged") }]);
  const server = await describedServer(box);
  const ask = (options, query = "") =>
    server.call(`POST /api/runs${query}`, { agent: "where", prompt: "Go", ...options });
  for (const options of [
    { cwd: "link" },
    { cwd: ".." },
    { cwd: "~" },
    { attach: [secret] },
    { attach: ["link/secret.txt"] },
  ]) {
    expect([options, (await ask(options)).status]).toEqual([options, 403]);
  }
  expect((await ask({}, "?project=forged")).status).toBe(403);
  const runs = [await ask({ cwd: join(box.root, "offered") }), await ask({}, "?project=blog")];
  const ended = await Promise.all(runs.map(({ json }) => server.json(`GET /api/runs/${json.runId}?wait=60`)));
  expect(ended.map(({ text }) => text)).toEqual([join(box.root, "offered"), blog]);

  symlinkSync(secret, join(box.data, "runs", ended[0].runId, "notes.txt"));
  for (const name of ["notes.txt", "..%2F..%2Factivity.jsonl"]) {
    expect((await server.call(`GET /api/runs/${ended[0].runId}/artifacts/${name}`)).status).toBe(404);
  }
  const atHome = await describedServer(box, { cwd: box.home });
  expect((await atHome.call("POST /api/runs", { agent: "where", prompt: "Go", attach: [box.config] })).status).toBe(
    403,
  );
});

const FLOW = `name: ship
inputs: { area: }
steps:
  - { id: plan, agent: echo, prompt: "{{task}} in {{inputs.area}}" }
  - { id: ok, after: [plan], approval: "Go?" }
  - { id: test, after: [ok], run: [node, -p, "6 * 7"] }
`;

test("a workflow that is saved over HTTP is the CLI's, and only the CLI runs its commands", async ({
  box,
  team,
  expect,
}) => {
  team.program("echo", "console.log(prompt)");
  const server = await describedServer(box);
  const wrong = FLOW.replace("after: [ok]", "after: [okay]");
  expect((await server.json("POST /api/workflow-files/check", { text: wrong })).problem).toMatchObject({ line: 6 });
  expect((await server.call("PUT /api/workflow-files/ship", { text: wrong })).status).toBe(400);
  expect((await server.call("PUT /api/workflow-files/ship?as=codex", { text: FLOW })).status).toBe(403);
  const saved = await server.json("PUT /api/workflow-files/ship", { text: FLOW, scope: "project" });
  expect(saved).toMatchObject({
    path: join(box.project, ".agentbridge/workflows/ship.yaml"),
    outline: { usesTask: true },
  });

  box.write(saved.path, `# By hand\n${FLOW}`.replaceAll("\n", "\r\n"));
  expect((await server.call("PUT /api/workflow-files/ship", { text: FLOW, version: saved.version })).status).toBe(409);
  const { version } = await server.json("GET /api/workflow-files/ship");
  await server.json("PUT /api/workflow-files/ship", { text: FLOW, version });
  expect(readFileSync(saved.path, "utf8")).toBe(FLOW.replaceAll("\n", "\r\n"));

  const { workflowId, steps } = await server.json("POST /api/workflows", {
    workflow: "ship",
    task: "Fix",
    inputs: { area: 1 },
  });
  await until(async () => (await server.json("GET /api/needs")).needs[0]?.workflowId === workflowId);
  await server.json(`POST /api/tasks/${steps[1].taskId}/approve`);
  await until(async () => (await server.json(`GET /api/workflows/${workflowId}`)).paused);
  const { status, json } = await server.call(`POST /api/workflows/${workflowId}/resume`);
  expect([status, json.error.message]).toEqual([403, expect.stringContaining("resumed from the CLI")]);
  expect((await server.json("GET /api/needs")).needs).toMatchObject([
    { kind: "paused", workflowId, isYours: true, text: expect.stringContaining(`workflow resume ${workflowId}`) },
  ]);
  expect((await box.json(`workflow resume ${workflowId}`)).result).toBe("42");
  expect((await server.json("GET /api/needs")).total).toBe(0);
  const { available } = await server.json("GET /api/workflows");
  for (const { name } of available) expect((await server.json(`GET /api/workflow-files/${name}`)).problem).toBeNull();
});

test("workflow files stay inside their folders", async ({ box, team: _, expect }) => {
  const outside = box.write("outside/away.yaml", FLOW);
  mkdirSync(join(box.project, ".agentbridge"));
  symlinkSync(join(outside, ".."), join(box.project, ".agentbridge", "workflows"));
  const server = await describedServer(box);
  for (const [route, body, status] of [
    ["GET /api/workflow-files/away", undefined, 403],
    ["PUT /api/workflow-files/new", { text: FLOW, scope: "project" }, 403],
    ["PUT /api/workflow-files/..%2Fconfig", { text: FLOW }, 400],
    ["POST /api/workflows", { workflow: "away" }, 403],
    ["POST /api/workflows", { workflow: outside }, 403],
  ]) {
    expect([route, (await server.call(route, body)).status]).toEqual([route, status]);
  }
  expect((await server.json("GET /api/workflows")).available.map(({ name }) => name)).not.toContain("away");
});
