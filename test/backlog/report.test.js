import { expect } from "vitest";
import { describedServer } from "../http/described.js";
import { ago, DAY, HOUR, test } from "../support/fixtures.js";
import { appendCommit } from "../support/journal-lines.js";

const send = (box, subject, env) => box.json(["send", "--to", "codex", "--subject", subject, "--no-wake"], { env });
const ids = (tasks) => tasks.map(({ id }) => id);

async function finish(box, id, env) {
  await box.json(`claim ${id} --as codex`, { env });
  await box.json(`done ${id} --as codex --result Fine --no-wake`, { env });
}

test("it covers a day, or reaches back to when work was last handed out, by the time that each task closed", async ({
  box,
}) => {
  await send(box, "Thursday", ago(4 * DAY));
  await finish(box, 1, ago(4 * DAY - HOUR));
  for (const subject of ["Friday", "Flaky", "Unclear"]) await send(box, subject, ago(3 * DAY));
  await finish(box, 2, ago(3 * DAY - HOUR));
  await box.json("fail 3 --as codex --body Impossible --no-wake", { env: ago(2 * HOUR) });
  await box.json("question 4 --as codex --body Which? --no-wake");
  await box.json("comment 1 --body Thanks");

  const monday = await box.json("report");
  expect([ids(monday.completed), monday.failed]).toMatchObject([["2"], [{ id: "3", reason: "Impossible" }]]);
  const { stdout } = await box.run("report");
  expect(stdout).toMatch(/^In the last 3d in shop: 0 landed, 1 failed, 1 for you\./);
  expect(stdout).toContain(`4 "Unclear", question: "Which?" Run: agentbridge answer 4 '…' --question 1`);

  await send(box, "Monday");
  expect(await box.json("report")).toMatchObject({ completed: [], failed: [{ id: "3" }] });
  expect(ids((await box.json("report --since 5d")).completed)).toEqual(["1", "2"]);
  await box.json("reopen 3 --no-wake");
  expect((await box.json("report")).failed).toEqual([]);
  const cwd = box.repository("site");
  expect(ids((await box.json("report --since 5d", { cwd })).completed)).toEqual([]);
  expect(ids((await box.json("report --since 5d --all", { cwd })).completed)).toEqual(["1", "2"]);
});

test("a cost that was not reported is never zero, and a shared run counts once", async ({ box }) => {
  for (const subject of ["A", "B", "C"]) await send(box, subject);
  let number = 10;
  const ran = (tasks, usage, agent = "codex") => {
    const id = `run-${number++}`;
    const items = tasks.map((task) => ({ task, seq: 1, to: "codex" }));
    const run = {
      id,
      agent,
      project: "shop",
      workTree: box.project,
      permissions: "edit",
      chain: id,
      depth: 1,
      items,
    };
    const last = usage && { agent: "codex", launches: 1, durationMs: 1, usage };
    const events = [
      { type: "run.started", run },
      { type: "run.launched", run: id, folder: box.project, level: "edit" },
      { type: "run.ended", run: id, status: last ? "completed" : "lost", summary: "", last },
    ];
    appendCommit(box, { actor: { name: "agentbridge" }, events });
  };
  ran(["1", "2"], { costUsd: 0.25, inputTokens: 1000, outputTokens: 200 });
  ran(["2"], undefined);
  ran(["3"], { inputTokens: 50 });
  // A workflow's command has no cost to be unknown.
  ran(["1"], {}, "workflow");
  for (const id of [1, 2, 3]) await finish(box, id);

  expect((await box.json("report")).cost).toEqual({ runs: 3, costUsd: 0.25, runsWithoutCost: 2, tokens: 1250 });
  await box.json("reopen 2 --no-wake");
  await box.json("edit 2 --max-time 60");
  expect(await (await describedServer(box)).json("GET /api/tasks/2/cost")).toMatchObject({
    cost: { runs: 2, costUsd: 0.25, runsWithoutCost: 1, tokens: 1200 },
    sharedRuns: 1,
    budget: { costUsd: null, seconds: 60 },
  });
  await finish(box, 2);
  const { stdout } = await box.run("report");
  expect(stdout).toContain('"A", codex: $0.25, 1,200 tokens, shared with other tasks;');
  expect(stdout).toContain('"B", codex: at least $0.25 (no cost is known for 1 of 2 runs)');
  expect(stdout).toContain('"C", codex: cost unknown, 50 tokens reported;');
  expect(stdout).toContain("In all: 3 runs, at least $0.25 (no cost is known for 2 of 3 runs), 1,250 tokens reported.");
});
