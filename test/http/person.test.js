// The routes that only the person's dashboard needs, and requests that come twice.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../landing/fixtures.js";
import { until } from "../support/scratch.js";
import { TOKEN } from "../support/server.js";
import { flow } from "../workflows/support.js";
import { describedServer } from "./described.js";

const withOtherToken = (server, route, body) =>
  server.call(route, body, { headers: { authorization: `Bearer ${TOKEN}` } });

test("a repeated request is carried out once, and only the link's token pauses", async ({ box, team }) => {
  team.configure({ budget: { dailyTokens: 1000 } });
  team.host("claude", [[]]);
  const server = await describedServer(box, { command: "ui" });
  await server.json("POST /api/tasks", { subject: "Cart", to: "claude", maxCost: 2, wake: false });
  const comment = (body) =>
    server.call("POST /api/tasks/1/comment", { body, wake: false }, { headers: { "idempotency-key": "k" } });
  expect((await comment("")).status).toBe(400);
  const [first, second] = await Promise.all([comment("Once"), comment("Once")]);
  expect([first.status, second.json]).toEqual([200, first.json]);
  expect((await comment("Another")).status).toBe(409);
  expect((await team.task()).thread).toMatchObject([{ body: "Once" }]);

  expect((await withOtherToken(server, "POST /api/pause")).status).toBe(403);
  expect((await server.call("POST /api/pause?as=codex")).status).toBe(403);
  await server.json("POST /api/pause");
  expect((await withOtherToken(server, "POST /api/resume")).status).toBe(403);
  await server.json("POST /api/resume", { agent: "codex" });
  expect(await server.json("GET /api/pause")).toEqual({ paused: ["all"], except: ["codex"] });
  expect(await server.json("GET /api/limits")).toMatchObject({
    today: { tokens: 0, dailyTokens: 1000, dailyCostUsd: null },
    budgets: [{ taskId: "1", maxCost: 2, maxTokens: null, isUsedUp: false }],
  });
});

test("a workflow pauses before a command, until the person allows the commands that they have read", async ({
  box,
  team,
}) => {
  const write = (name) => ({ id: name, run: ["node", "-e", `require("fs").writeFileSync("${name}", "")`] });
  flow(box, [write("a"), write("b")]);
  const server = await describedServer(box, { command: "ui" });
  const start = async () => {
    const { workflowId } = await server.json("POST /api/workflows", { workflow: "flow.yaml", inPlace: true });
    await until(async () => (await server.json(`GET /api/workflows/${workflowId}`)).paused);
    return workflowId;
  };
  await server.json(`POST /api/workflows/${await start()}/cancel`);
  expect((await server.json("GET /api/needs")).total).toBe(0);

  const id = await start();
  const { needs } = await server.json("GET /api/needs");
  expect(needs).toMatchObject([{ kind: "paused", id, actions: ["workflow allow", "workflow cancel"] }]);
  const [{ commands }] = needs;
  expect(commands).toEqual(["a", "b"].map((name) => expect.stringContaining(`writeFileSync(\\"${name}\\"`)));
  expect((await box.run("report")).stdout).toContain("0 failed, 1 for you");
  const allow = `POST /api/workflows/${id}/allow`;
  expect((await withOtherToken(server, allow, { commands })).status).toBe(403);
  expect((await server.call(allow, { commands: commands.slice(1) })).status).toBe(409);
  expect(existsSync(join(box.project, "a"))).toBe(false);
  await server.json(allow, { commands });
  expect((await box.json(`wait ${id}`)).status).toBe("completed");
  expect([existsSync(join(box.project, "b")), (await team.task(id)).status]).toEqual([true, "completed"]);
});

test("a workflow's needs name its worktree, and lead to its change", async ({ box, crew, team }) => {
  const prompt = crew.job("edit", ({ write }) => write({ "new.txt": "one\n" }));
  flow(box, [
    { id: "edit", agent: "coder", permissions: "edit", prompt },
    { id: "look", after: "edit", run: ["node", "-e", "console.log(process.cwd())", join(box.project, "new.txt")] },
    { id: "ok", after: "look", approval: "Ship it?" },
  ]);
  const server = await describedServer(box, { command: "ui" });
  const need = (wanted) =>
    until(async () => (await server.json("GET /api/needs")).needs.find(({ kind }) => kind === wanted));
  const { workflowId: id } = await server.json("POST /api/workflows", { workflow: "flow.yaml" });
  const { commands } = await need("paused");
  await server.json(`POST /api/workflows/${id}/allow`, { commands });
  const approval = await need("approval");
  const { worktree } = await team.task(id);
  const { hasCode, steps } = await server.json(`GET /api/workflows/${id}`);
  const spelt = commands[0].replaceAll("\\\\", "\\").replaceAll('"', "");
  expect(spelt).toBe(`node -e console.log(process.cwd()) ${join(worktree, "new.txt")} (in ${worktree})`);
  expect(steps[1].result).toContain(worktree);
  expect(approval).toMatchObject({ code: { files: null }, branch: "main", next: `agentbridge diff ${approval.id}` });
  expect([hasCode, (await team.task(approval.id)).sharesCode]).toEqual([true, true]);
  await server.json(`POST /api/workflows/${id}/cancel`);
});

test("a worktree is listed, removed and restored, and its task's need has the size of its change", async ({
  box,
  crew,
}) => {
  await crew.finish(
    crew.job("edit", ({ write }) => write({ "new.txt": "one\n" })),
    "--land",
    "none",
  );
  const server = await describedServer(box);
  expect((await server.json("GET /api/needs")).needs).toMatchObject([
    { kind: "approval", round: 1, code: { files: 1, added: 1 }, branch: "main", next: "agentbridge diff 1" },
  ]);
  const listed = async () => (await server.json("GET /api/worktrees")).worktrees;
  const [{ path, ...rest }] = await listed();
  expect(rest).toMatchObject({
    taskId: "1",
    project: "shop",
    checkout: box.project,
    reason: "its task is ready to land",
  });
  await until(async () => (await server.call("POST /api/worktrees/1/remove")).status === 200);
  expect([existsSync(path), await listed()]).toMatchObject([false, [{ path: null }]]);
  await server.json("POST /api/worktrees/1/restore");
  expect(existsSync(join(path, "new.txt"))).toBe(true);
  expect(await server.json("POST /api/worktrees/remove", { spare: true })).toEqual({ removed: expect.any(Number) });
});
