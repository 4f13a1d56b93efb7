import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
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
