import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { ago, MINUTE } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { attemptsOf, FINISH, test } from "../support/team.js";

const FROM_AGENT = ["--as", "gemini"];

test("a task for the person raises a notification, which does not acknowledge it", async ({ box, team }) => {
  team.desktop();
  await team.send("human", FROM_AGENT);
  await team.settled();
  await box.hook("claude", "PostToolUse", "s1");
  await team.settled();
  expect(team.notifications).toEqual([
    { title: "Task 1: Fix the cart", message: "Task 1, from gemini. Run: agentbridge show 1" },
  ]);
  expect((await team.task()).delivery.status).toBe("queued");

  await box.json("show 1");
  const task = await team.task();
  expect(task.delivery.status).toBe("acknowledged");
  expect(attemptsOf(task)).toEqual(["notification dispatching", "notification os_posted", "command viewed"]);
});

test("a woken agent's question and result reach the person", async ({ box, team }) => {
  team.desktop();
  team.agent("worker", [
    ["claim", "question --body Which?"],
    ["claim 1", "done"],
  ]);
  await team.send("worker");
  await team.settled();
  await box.json("answer 1 --body That");
  await team.settled();
  expect(team.notifications.map(({ message }) => message)).toEqual([
    "Task 1, worker asks. Run: agentbridge show 1",
    "Task 1, worker completed it. Run: agentbridge show 1",
  ]);
});

test("deliveries that fail for one reason are told once", async ({ team }) => {
  team.desktop();
  for (const to of ["codex", "codex", "claude"]) {
    await team.send(to, FROM_AGENT);
    await team.settled();
  }
  expect(team.notifications.map(({ message }) => message)).toEqual([
    expect.stringContaining("Task 1, not delivered to codex: the program codex was not found"),
    expect.stringContaining("Task 3, not delivered to claude"),
  ]);
  expect(attemptsOf(await team.task("2"))).not.toContain("notification os_posted");
});

test("an awkward subject arrives as text", async ({ box, team }) => {
  team.desktop();
  const marker = join(box.root, "ran");
  const subject = `--help "a" 'b' \\ $(: > ${marker}) \`: > ${marker}\` $HOME <b>&amp; 漢字`;
  await box.json(["send", "--to", "human", `--subject=${subject}\n\u001b[2J`, ...FROM_AGENT]);
  await team.settled();
  expect(team.notifications).toMatchObject([{ title: `Task 1: ${subject} \\u001b[2J` }]);
  expect(existsSync(marker)).toBe(false);
});

test.for([
  ["is missing", undefined, "notify-send"],
  ["fails", 'console.error("No session bus"); process.exit(1);', "No session bus"],
  ["hangs", "setInterval(() => {}, 1000);", "did not answer"],
])("a notifier that %s is recorded as failed, never as posted", async ([, code, detail], { box, team }) => {
  team.desktop(code);
  if (!code) rmSync(join(box.bin, "notify-send"));
  await team.send("human", FROM_AGENT);
  await team.settled();
  const task = await team.task();
  expect(attemptsOf(task)).toEqual(["notification dispatching", "notification failed"]);
  expect(task.delivery.attempts[1].detail).toContain(detail);
});

test("a notifier that warns but succeeds has posted", async ({ team }) => {
  team.desktop('console.error("GLib-WARNING: old daemon");');
  await team.send("human", FROM_AGENT);
  await team.settled();
  expect(attemptsOf(await team.task())).toContain("notification os_posted");
});

test("the variable and the setting each turn notifications off", async ({ team }) => {
  team.desktop();
  team.agent("worker", [FINISH]);
  await team.send("human", FROM_AGENT, { env: { AGENTBRIDGE_NOTIFY: "0" } });
  await team.settled();
  team.configure({ notify: false });
  await team.send("worker");
  await team.settled();
  expect([team.launches.length, team.notifications.length]).toEqual([1, 0]);
});

/** Turns notifications on, with a notifier that shows nothing the first time, and sends its courier this signal. */
function interruptFirst(box, team, signal) {
  const mark = join(box.root, "courier-pid");
  team.desktop(`const fs = require("node:fs");
    if (!fs.existsSync(${JSON.stringify(mark)})) {
      const courier = process.ppid;
      process.kill(courier, "${signal}");
      fs.writeFileSync(${JSON.stringify(mark)}, String(courier));
      process.exit(1);
    }`);
  return () => until(() => existsSync(mark));
}

test.for([
  ["a task for the person", "send --to human --subject Cart"],
  ["a task that cannot be delivered", "send --to codex --subject Cart"],
  ["a message", "message --to human --body Hello"],
])("if the courier is killed before it has shown %s, the next one does", async ([, command], { box, team }) => {
  interruptFirst(box, team, "SIGKILL");
  await box.json(`${command} --as gemini`);
  await team.settled();
  for (const _ of ["shows it", "has nothing left to show"]) {
    await box.hook("claude", "PostToolUse", "s1");
    await team.settled();
  }
  const outcomes = team.events.filter(({ channel }) => channel === "notification").map(({ outcome }) => outcome);
  expect(outcomes).toEqual(["dispatching", "dispatching", "os_posted"]);
});

test("a notification that a suspended courier has in hand is raised by another after a minute", async ({
  box,
  team,
}) => {
  const interrupted = interruptFirst(box, team, "SIGSTOP");
  await team.send("human", FROM_AGENT);
  await interrupted();
  await box.json("why 1 --as gemini", { env: ago(-2 * MINUTE) });
  await until(async () => attemptsOf(await team.task()).includes("notification os_posted"));
});

test("a notification that was never shown does not stand for a later one with its cause", async ({ box, team }) => {
  interruptFirst(box, team, "SIGCONT");
  for (const _ of ["fails", "is shown"]) {
    await team.send("codex", FROM_AGENT);
    await team.settled();
  }
  expect(attemptsOf(await team.task("2"))).toContain("notification os_posted");
});

test("a launch is announced if the courier of the try before it died before that began", async ({ box, team }) => {
  team.desktop();
  team.agent("worker", [FINISH]);
  // From a sandbox, so that no courier starts.
  await team.send("worker", FROM_AGENT, { env: { CODEX_SANDBOX: "seatbelt" } });
  const { seq } = team.commits.find(({ events }) => events.some(({ type }) => type === "task.sent"));
  const item = { task: "1", seq, to: "worker" };
  team.writeByHand([{ type: "delivery.attempted", ...item, channel: "launch", outcome: "dispatching" }]);
  await box.json("why 1");
  await team.settled();
  expect(team.launchNotifications).toHaveLength(1);
});
