import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { answers, calls, init, never, READER, SESSION } from "../ask/steps.js";
import { inCodex } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";
import { flow, runFlow } from "../workflows/support.js";

test("while paused nothing is launched, whatever agents or the journal say, and all goes on after resume", async ({
  box,
  team,
}) => {
  team.desktop();
  team.agent("worker", [FINISH], READER);
  team.agent("asked", [[{ say: "Done" }]], READER);
  flow(box, [{ id: "one", agent: "asked", prompt: "Go" }]);
  await box.json("pause");
  expect((await box.run("send --to worker --subject Cart")).stdout).toContain("all work is paused");
  expect((await box.run("dispatch asked Go")).stdout).toContain("all work is paused");
  expect(await team.ask(["asked", "Go"])).toMatchObject({ exitCode: 5, status: "refused" });
  await team.waiting(0);

  const flowing = runFlow(box);
  const { run } = await until(() => team.events.find(({ type }) => type === "run.held"));
  expect((await box.run("why 4")).stdout).toContain("all work is paused");
  expect((await box.json("status")).limits).toMatchObject([{ reason: "paused", tasks: ["1", "2", "4"], until: null }]);
  for (const options of [
    { env: inCodex("window") },
    { env: { AGENTBRIDGE_RUN_HOST: "command", AGENTBRIDGE_AGENT: "worker" } },
  ])
    expect((await box.run("resume", options)).stderr).toMatch(/Only the person|A run cannot|A sandboxed/);
  team.writeByHand([
    { type: "delivery.renewed", task: "1", to: "worker", kind: "task" },
    { type: "run.held", run },
    { type: "run.admitted", run },
  ]);
  expect((await box.run("wake worker")).stderr).toContain("all work is paused");
  await until(() => team.processes.length === 1);
  expect([team.launches, team.notifications]).toEqual([[], []]);

  await box.json("resume");
  expect(await flowing).toMatchObject({ exitCode: 0 });
  await team.settled();
  expect([(await team.task("1")).status, (await team.task("2")).result]).toEqual(["completed", "Done"]);
});

test("an idle session is woken only after resume", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "Stop", "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0001");
  await box.json("pause codex");
  expect((await box.run("send --to codex --subject Cart")).stdout).toContain("codex is paused");
  await team.settled();
  expect([team.queued, team.launches]).toEqual([[], []]);
  await box.json("resume");
  await until(() => team.queued.length > 0);
});

test("pause --now stops one agent's runs, which go on from their work after resume", async ({ box, team }) => {
  team.agent("worker", [["claim", { write: "notes" }, never], ["claim", never], FINISH]);
  team.agent("other", [["claim", { gate: "go" }, "done"]]);
  await team.send("worker");
  await team.send("other");
  for (const round of [1, 2]) {
    await team.reached("never", round);
    expect(await box.json("pause worker --now")).toMatchObject({
      paused: ["worker"],
      stopped: [expect.stringMatching(/^run-/)],
      working: [],
    });
    expect((await team.task()).status).toBe("pending");
    await box.json("resume worker");
  }
  team.open("go");
  await team.settled();
  expect([(await team.task("1")).status, (await team.task("2")).status]).toEqual(["completed", "completed"]);
  expect(team.launches.filter(({ name }) => name === "other")).toHaveLength(1);
  expect(readFileSync(join(box.project, "notes"), "utf8")).toBe("worker\n");
});

test("an ask that pause --now has stopped goes on in its conversation, and gets its answer", async ({ box, team }) => {
  team.host("claude", [
    [init(), calls("Read", { input_tokens: 5, output_tokens: 1 }), never],
    [init(), answers("Found it")],
  ]);
  const asking = team.ask(["claude", "Look"]);
  await team.reached("never");
  expect((await box.json("pause --now")).stopped).toHaveLength(1);
  expect((await box.run("ps")).stdout).toContain("paused");
  await box.json("resume");
  expect(await asking).toMatchObject({
    text: "Found it",
    stderr: expect.stringContaining("waits, as all work is paused"),
    // The first launch never said what it had cost.
    usage: { inputTokens: 105, costUsd: null },
  });
  expect(team.launches[1].args.join(" ")).toContain(SESSION);
});

test("a mistake in the settings does not keep the person from stopping work", async ({ box, team }) => {
  team.agent("worker", [["claim", { gate: "working" }]]);
  await team.send("worker");
  await team.reached("working");
  box.write(box.config, '{ "budget": { "dailyCostUsd": "20" } }');
  const { code, stderr } = await box.run("pause --now");
  expect([code, stderr]).toEqual([0, expect.stringContaining("dailyCostUsd")]);
  expect(team.events.filter(({ type }) => type === "run.ended")).toHaveLength(1);
  expect((await box.json("cancel 1")).status).toBe("canceled");
  expect((await box.run("resume")).code).toBe(2);
});
