import { mkdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { tryLock } from "../../src/system/lock.ts";
import { ago, HOUR } from "../support/fixtures.js";
import { takeTurn, throughGate } from "../support/gate.js";
import { until } from "../support/scratch.js";
import { FINISH, test } from "../support/team.js";

/** Commands run with this stand for those from before the clock was set back by two hours. */
const BEFORE = { env: ago(-2 * HOUR) };

test("a cooldown does not grow by the hours that the clock goes back", async ({ box, team }) => {
  team.host("claude", [[{ replay: "claude-rate-limit" }, { exit: 1 }], FINISH]);
  team.configure({ wake: { cooldownMinutes: 30, launchesPerItem: 1 } });
  await team.send("claude", [], BEFORE);
  await team.settled();
  expect((await box.run("send --to claude --subject Next")).stdout).toContain("is being started");
});

test("launches from before the clock went back do not use up the hourly cap", async ({ box, team }) => {
  team.configure({ wake: { launchesPerHour: 1 } });
  team.agent("worker", [FINISH]);
  await team.send("worker", [], BEFORE);
  await team.settled();
  await team.send("worker");
  await team.settled();
  expect((await box.json("show 2")).status).toBe("completed");
});

test("a retry is not put off by the hours that the clock goes back", async ({ box, team }) => {
  team.agent("worker", [FINISH]);
  await team.send("worker", ["--no-wake"]);
  team.writeByHand([{ type: "delivery.renewed", task: "1", to: "worker", kind: "task" }]);
  const hold = { reason: "backoff", detail: "it crashed", until: new Date(Date.now() + 2 * HOUR).toISOString() };
  const item = { task: "1", seq: team.commits.at(-1).seq, to: "worker" };
  team.writeByHand([{ type: "delivery.attempted", ...item, channel: "launch", outcome: "retry_wait", hold }]);
  await box.json("why 1");
  await team.settled();
  expect((await team.task()).status).toBe("completed");
});

test("a session that was busy when the clock went back is idle after its turn", async ({ box }) => {
  await takeTurn(box, "claude", "s1");
  const future = new Date(Date.now() + 2 * HOUR);
  utimesSync(join(box.data, "sessions", "s1.turn"), future, future);
  await throughGate(box, "claude", "Stop", "s1");
  expect((await box.json("agents")).agents.find(({ name }) => name === "claude").state).toBe("idle");
  expect((await throughGate(box, "claude", "UserPromptSubmit", "s1")).startedNode).toBe(false);
});

test("a lock that was left before the clock went back is taken over", async ({ box }) => {
  const path = join(box.folder("locks"), "courier");
  const future = new Date(Date.now() + 2 * HOUR);
  mkdirSync(`${path}.lock`);
  utimesSync(`${path}.lock`, future, future);
  const unlock = await tryLock(path, { waitMs: 0, staleMs: 5000 });
  expect(unlock).toBeTypeOf("function");
  expect(await tryLock(path, { waitMs: 0, staleMs: 5000 })).toBeUndefined();
  unlock();
});

test("a wait's time limit does not move with the clock", async ({ box, team }) => {
  await team.send("pi", ["--no-wake"]);
  const running = box.write(
    "backwards.cjs",
    "const start = Date.now(); const now = Date.now; Date.now = () => 2 * start - now();",
  );
  const child = box.start("wait 1 --timeout 1", { env: { NODE_OPTIONS: `--require ${running}` } });
  expect(await until(() => child.exitCode)).toBe(124);
});
