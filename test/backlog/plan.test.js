import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { connectMcp } from "../support/mcp.js";
import { CHECKOUT } from "../support/scratch.js";
import { startServer } from "../support/server.js";
import { FINISH, test } from "../support/team.js";

const PLAN = [
  { subject: "Use it", after: ["api"] },
  { name: "api", subject: "Add the endpoint", body: "GET /cart" },
];
const order = ({ tasks }) => tasks.map(({ id, to, blockedBy }) => `${id} ${to} [${blockedBy}]`);

test("a plan is one commit, goes on by itself, and is not sent twice with one key", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  const send = () => box.json("plan - --to worker --key k", { input: JSON.stringify(PLAN) });
  expect(order(await send())[0]).toBe("1 worker [2]");
  expect(team.commits[0].events.filter(({ type }) => type === "task.sent")).toHaveLength(2);
  await team.settled();
  await team.send("codex", ["--no-wake"]);
  expect((await send()).tasks).toMatchObject([{ status: "completed" }, { status: "completed" }]);
});

test("a plan with a mistake stores nothing, and the mistake is named", async ({ box }) => {
  for (const [tasks, cause] of [
    [[PLAN[1], { subject: "B", after: ["apj"] }], 'In task 2 of the plan: No task is named "apj". Did you mean api?'],
    [[PLAN[1], { subject: "B", to: "codx" }], "In task 2 of the plan: Nobody is named codx"],
    [[PLAN[1], { subject: "B", after: [2] }], "There is no task 2"],
    [[{ ...PLAN[1], after: ["api"] }], 'none could start: "api" → "api"'],
    [[PLAN[1], PLAN[1]], 'are named "api"'],
    [[{ name: "1", subject: "A" }], "taken for the id"],
    [[{ subject: "A", permissions: "full" }], "above the ceiling"],
    [[{ subject: "A", needs: [] }], 'line 1: a task has no field "needs"'],
    [[{ title: "A" }], "[0].subject is missing"],
    [[], "no tasks"],
  ])
    expect((await box.run("plan - --no-wake", { input: JSON.stringify(tasks) })).stderr).toContain(cause);
  expect((await box.json("board --all")).total).toBe(0);
});

test("MCP, REST and the library plan, edit, cancel and report", async ({ box }) => {
  const { client, call } = await connectMcp(box, { name: "claude-code", args: ["--toolsets", "board,team"] });
  expect((await call("bridge_send", { plan: PLAN, to: "codex", no_wake: true })).text).toContain(
    '1 "Use it" for codex, after task 2',
  );
  expect(await call("bridge_send", { plan: PLAN, subject: "Both" })).toMatchObject({ isError: true });
  expect((await call("bridge_update", { action: "edit", task_id: 1, subject: "Call it" })).text).toContain(
    "Changed the subject",
  );
  expect((await call("bridge_update", { action: "cancel", task_id: "1, 2" })).text).toContain("Canceled tasks 1, 2.");
  expect((await call("bridge_report")).text).toContain("Canceled or undone: tasks 1, 2.");
  await client.close();

  const server = await startServer(box);
  expect(order(await server.json("POST /api/plans", { tasks: PLAN, wake: false }))).toEqual([
    "3 null [4]",
    "4 null []",
  ]);
  expect((await server.json("POST /api/tasks/3/edit", { priority: "urgent" })).priority).toBe("urgent");
  expect((await server.json("POST /api/tasks/cancel", { ids: [3, 4] })).total).toBe(2);
  expect((await server.json("GET /api/report?since=1h")).canceled).toHaveLength(4);
  await server.stop();

  symlinkSync(CHECKOUT, join(box.folder("shop/node_modules"), "agentbridge"));
  const code = `const board = (await import("agentbridge")).openBoard();
    const { tasks } = await board.plan([{ subject: "A" }, { subject: "B", to: "gemini" }], { to: "codex", inOrder: true, wake: false });
    await board.edit("5", { body: "More" });
    await board.cancel(["5", "6"]);
    console.log(JSON.stringify({ tasks, canceled: (await board.report()).canceled.length }));`;
  const seen = JSON.parse((await box.spawn(process.execPath, [box.write("shop/main.mjs", code)]).ended).stdout);
  expect([order(seen), seen.canceled]).toEqual([["5 codex []", "6 gemini [5]"], 6]);
});
