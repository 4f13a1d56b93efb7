import { expect } from "vitest";
import { openWindow } from "../support/claude-window.js";
import { connectMcp } from "../support/mcp.js";
import { seeded } from "../support/random.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

const send = (box, flags = "") => box.json(`send --as claude --subject S --no-wake ${flags}`.trim());
const idsOf = ({ tasks }) => tasks.map(({ id }) => id).sort();

async function finish(box, id, result = "ok") {
  await box.json(`claim ${id} --as codex`);
  return box.run(`done ${id} --as codex --result ${result} --no-wake`);
}

test("a task is neither told, listed nor claimable until all that it follows are complete", async ({ box }) => {
  await send(box, "--to codex");
  await send(box, "--to codex");
  expect(await send(box, "--to gemini --after 1,2")).toMatchObject({ after: ["1", "2"], blockedBy: ["1", "2"] });
  expect(idsOf(await box.json("board --ready"))).toEqual(["1", "2"]);
  expect(await box.json("status")).toMatchObject({ open: 3, blocked: 1 });

  await finish(box, 1, "first-result");
  expect((await box.json("inbox --as gemini")).total).toBe(0);
  expect((await box.hook("claude", "UserPromptSubmit", "s1", { env: { AGENTBRIDGE_AGENT: "gemini" } })).text).toBe("");
  expect(await box.run("claim 3 --as gemini")).toMatchObject({ code: 4, stderr: expect.stringContaining("task 2") });
  expect((await box.run("claim --as gemini")).code).toBe(3);

  await box.json("clean --all");
  expect((await finish(box, 2, "second-result")).stdout).toContain("That releases task 3.");
  expect(idsOf(await box.json("board --ready"))).toEqual(["3"]);
  expect((await box.run("claim --as gemini")).stdout).toMatch(/first-result.*second-result/s);
});

test("its agent is launched only once it is released, with the results", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  await send(box, "--to codex");
  await team.send("worker", ["--after", "1"]);
  await team.settled();
  expect(team.launches).toEqual([]);
  await finish(box, 1, "the-schema");
  expect(await box.json("wait 2")).toMatchObject({ status: "completed" });
  expect(JSON.stringify(team.launches)).toContain("the-schema");
  expect(team.launches).toHaveLength(1);
});

test("dropping a canceled task from a chain keeps the order of the rest", async ({ box }) => {
  for (const flags of ["", "--after 1", "--after 2"]) await send(box, flags);
  await box.json("cancel 2 --as claude");
  expect(await box.json("depend 3 --drop 2 --as claude")).toMatchObject({ after: ["1"], blockedBy: ["1"] });
  expect((await box.json("depend 3 --drop 1 --as claude")).blockedBy ?? []).toEqual([]);
});

test("when one fails the sender is woken, and each way out works", async ({ box }) => {
  const window = await openWindow(box, "s1");
  await box.json("send --to codex --subject Base --no-wake");
  for (let count = 0; count < 2; count++) await box.json("send --subject S --after 1", { env: window.env });
  await box.json("fail 1 --as codex --body No --no-wake");
  expect(await window.wakes()).toMatch(/Task 2.*failed/s);
  expect((await box.run("why 2", { env: window.env })).stdout).toContain("depend 2 --drop 1");
  expect(await box.json("wait 2", { env: window.env })).toMatchObject({ status: "pending", blockedBy: ["1"] });

  await box.json("depend 2 --drop 1", { env: window.env });
  expect(idsOf(await box.json("board --ready"))).toEqual(["2"]);
  await box.json("reopen 1 --no-wake");
  await finish(box, 1);
  expect(idsOf(await box.json("board --ready"))).toEqual(["2", "3"]);
});

test("reopening a complete task holds back those that have not begun", async ({ box }) => {
  await send(box, "--to codex");
  await finish(box, 1);
  await box.json("clean --all");
  for (let count = 0; count < 2; count++) await send(box, "--after 1");
  await box.json("claim 2 --as gemini");
  await box.json("reopen 1 --as claude --no-wake");
  expect(idsOf(await box.json("board --ready"))).toEqual(["1"]);
  expect(await box.json("done 2 --as gemini --no-wake")).toMatchObject({ status: "completed" });
});

test("cycles, unknown tasks and strangers are refused, and nothing is stored", async ({ box }) => {
  await send(box);
  await send(box, "--after 1");
  await send(box, "--after 2");
  const journal = box.read("activity.jsonl");
  for (const [command, code, words] of [
    ["depend 1 --after 3", 4, "1 → 3 → 2 → 1"],
    ["depend 1 --after 1", 4, "itself"],
    ["depend 3 --drop 1", 3, "It follows task 2"],
    ["send --subject S --after=", 2, "names no task"],
    ["depend 3", 2, "to add or to drop"],
    ["send --subject S --after 4", 3, "4"],
    ["depend 3 --drop 2 --as codex", 5, "only by its sender"],
  ]) {
    expect(await box.run(`--as claude ${command}`), command).toMatchObject({
      code,
      stderr: expect.stringContaining(words),
    });
  }
  expect(box.read("activity.jsonl")).toBe(journal);
});

test("four workers drain a graph of 200 tasks: each once, and none early", async ({ box, team }) => {
  const { below } = seeded();
  const planner = await connectMcp(box, { args: ["--as", "planner"] });
  const graph = new Map();
  for (let id = 1; id <= 200; id++) {
    const picks = Array.from({ length: id <= 6 ? 0 : 3 }, () => String(id - 1 - below(Math.min(id - 1, 30))));
    graph.set(String(id), [...new Set(picks)]);
    // The later a task, the more urgent, so that only its dependencies can keep it from being taken first.
    const priority = ["normal", "urgent", "blocker"][Math.floor(id / 70)];
    const { isError } = await planner.call("bridge_send", {
      subject: `Step ${id}`,
      after: graph.get(String(id)),
      priority,
    });
    expect(isError).toBe(false);
  }
  await planner.client.close();

  // What the workers saw for themselves. A task counts as over just before its `done` starts.
  const claimed = [];
  const over = new Set();
  let finished = 0;
  let isStopped = false;
  const work = async (name) => {
    while (over.size < graph.size && !isStopped) {
      const before = finished;
      const { code, stdout } = await box.run(`claim --json --as ${name}`);
      if (code === 3) {
        await until(() => finished > before || isStopped, { timeout: 120_000 });
        continue;
      }
      const { id } = JSON.parse(stdout);
      expect(graph.get(id).filter((other) => !over.has(other))).toEqual([]);
      claimed.push([id, name]);
      over.add(id);
      await box.json(`done ${id} --no-wake --as ${name}`);
      finished++;
    }
  };
  await Promise.all(["w1", "w2", "w3", "w4"].map(work)).finally(() => {
    isStopped = true;
  });
  expect(claimed.map(([id]) => id).sort()).toEqual([...graph.keys()].sort());
  expect(new Set(claimed.map(([, name]) => name)).size).toBe(4);

  const completed = new Set();
  for (const { action, task } of team.events) {
    if (action === "claim") expect(graph.get(task).filter((other) => !completed.has(other))).toEqual([]);
    if (action === "done") completed.add(task);
  }
  expect(completed.size).toBe(200);
});
