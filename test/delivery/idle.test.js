import { join } from "node:path";
import { expect } from "vitest";
import { openWindow } from "../support/claude-window.js";
import { ago, HOUR, inClaude, inCodex, MINUTE } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { attemptsOf, FINISH, test } from "../support/team.js";

const THREAD = "0199aaaa-bbbb-7ccc-8ddd-eeeeffff0001";
const SANDBOXED = { CODEX_SANDBOX: "seatbelt" };

const wakesIn = (team) => team.events.filter(({ channel, outcome }) => channel === "wake" && outcome === "dispatching");

test("an idle Claude Code is woken, hours after its last turn, and nothing is launched", async ({ box, team }) => {
  team.host("claude", [FINISH]);
  const window = await openWindow(box, "s1", { env: ago(5 * HOUR) });
  expect((await box.run("send --to claude --subject Cart")).stdout).toMatch(
    /idle session of claude is being woken|has been woken/,
  );
  expect(await window.wakes()).toContain('Task 1 "Cart"');
  expect((await team.task()).delivery.status).toBe("queued");
  await box.json("claim 1", window);
  await team.settled();
  expect(attemptsOf(await team.task())).toEqual(["wake dispatching", "hook plugin_delivered", "command claimed"]);
  expect(team.launches).toEqual([]);
});

test("an idle Codex is sent a fixed nudge that holds nothing from the board", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "Stop", THREAD);
  await team.send("codex", [], { env: inClaude("s1") });
  const [{ args, env }] = await until(() => team.queued.length > 0 && team.queued);
  expect(args).toEqual(["queue", "--thread", THREAD, "--message", expect.not.stringContaining("cart")]);
  expect(env.CLAUDECODE).toBeUndefined();
  expect((await box.hook("codex", "UserPromptSubmit", THREAD)).text).toContain("Fix the cart");
  await box.json("claim 1", { env: inCodex(THREAD) });
  await team.settled();
  expect([team.queued.length, team.launches.length]).toEqual([1, 0]);
});

test("a question, its answer, a verdict and a result each wake the session that waits for it", async ({
  box,
  team,
}) => {
  const sender = await openWindow(box, "s1");
  const worker = await openWindow(box, "s2");
  await box.json("join worker", worker);
  const bystander = await openWindow(box, "s3");
  await team.send("worker", [], sender);
  expect(await worker.wakes()).toContain("from claude");
  await box.json("claim 1", worker);
  await box.json("question 1 --body Which", worker);
  expect(await sender.wakes()).toContain("worker asks");
  await box.json("answer 1 --body That", sender);
  expect(await worker.wakes()).toContain("claude answered");
  await box.json("review 1 --reviewer pi --no-wake", worker);
  await box.json("review 1 --verdict approve --as pi");
  expect(await worker.wakes()).toContain("pi approved it");
  expect(await sender.wakes()).toContain("completed it");
  await team.settled();
  expect(bystander.rung()).toBe("");
});

test("a new task wakes only the most recently active session of its project", async ({ box, team }) => {
  const older = await openWindow(box, "s1", { env: ago(5 * MINUTE) });
  const newer = await openWindow(box, "s2", { env: ago(2 * MINUTE) });
  const elsewhere = await openWindow(box, "s3", { cwd: box.repository("blog") });
  await team.send("claude");
  await newer.wakes();
  await box.json("claim 1", newer);
  await team.settled();
  expect([older.rung(), elsewhere.rung()]).toEqual(["", ""]);
});

test("many sends wake a session once", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "Stop", THREAD);
  await Promise.all(Array.from({ length: 8 }, () => team.send("codex")));
  await until(() => team.queued.length > 0);
  await box.hook("codex", "UserPromptSubmit", THREAD);
  await box.json("inbox", { env: inCodex(THREAD) });
  await team.settled();
  expect([team.queued.length, team.launches.length]).toEqual([1, 0]);
});

test("--no-wake, open tasks and comments wake nobody", async ({ box, team }) => {
  const window = await openWindow(box, "s1");
  await team.send("claude", ["--no-wake"]);
  await box.json("send --subject Anyone");
  await box.json("comment 1 --body Note");
  await team.settled();
  expect(window.rung()).toBe("");
  expect((await box.hook("claude", "UserPromptSubmit", "s1")).text).toContain("2 items");
});

test("a session that stays silent for a minute after being woken is replaced by a run, and not waited for again", async ({
  box,
  team,
}) => {
  team.host("claude", [FINISH]);
  await openWindow(box, "s1", { env: ago(HOUR) });
  await team.send("claude", [], { env: ago(MINUTE) });
  await until(() => wakesIn(team).length > 0);
  await team.stop();
  await box.json("why 1");
  await team.settled();
  await team.send("claude");
  await team.settled();
  expect(attemptsOf(await team.task("1")).slice(0, 2)).toEqual(["wake dispatching", "launch dispatching"]);
  expect(attemptsOf(await team.task("2"))[0]).toBe("launch dispatching");
});

test("a wake command that fails is recorded, and a run follows", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  box.write(join(team.folder, "queue.fails"), "no such thread");
  await box.hook("codex", "Stop", THREAD);
  await team.send("codex");
  await team.settled();
  expect((await team.task()).status).toBe("completed");
  expect((await box.run("why 1")).stdout).toContain("a wake for codex failed (codex queue: no such thread)");
});

test("a result launches nothing and leaves no process, even if the wake goes unanswered", async ({ box, team }) => {
  team.host("claude", [FINISH]);
  const window = await openWindow(box, "s1");
  await team.send("pi", ["--no-wake"], window);
  await box.json("claim 1 --as pi");
  await box.json("done 1 --as pi");
  await team.settled();
  expect(window.rung()).not.toBe("");
  expect(team.launches).toEqual([]);
});

test("a Claude Code whose turn was interrupted only looks busy, and is rung after a minute", async ({ box, team }) => {
  const window = await openWindow(box, "s1", { env: ago(3 * MINUTE) });
  await box.hook("claude", "PreToolUse", "s1", { env: ago(2 * MINUTE) });
  await team.send("claude", [], { env: { ...ago(MINUTE), ...SANDBOXED } });
  await box.hook("codex", "Stop", "other");
  expect(await window.wakes()).toContain("Fix the cart");
});

test("a busy Codex is not sent a nudge", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "PreToolUse", THREAD, { env: ago(2 * HOUR) });
  await team.send("codex", [], { env: { ...ago(5 * MINUTE), ...SANDBOXED } });
  expect((await box.json("why 1")).reason).toContain("busy");
  await box.json("cancel 1");
  await team.settled();
  expect([team.queued, team.launches]).toEqual([[], []]);
});

test("at the cap on idle wakes nothing is woken or launched, and the person is told once", async ({ box, team }) => {
  team.desktop();
  team.host("claude", [FINISH]);
  team.configure({ wake: { idleWakesPerHour: 1 } });
  const window = await openWindow(box, "s1");
  await team.send("claude");
  await window.wakes();
  await box.json("claim 1", window);
  for (let more = 0; more < 2; more++) await team.send("claude");
  await team.settled();
  expect([wakesIn(team).length, team.launches.length]).toEqual([1, 0]);
  expect(team.notifications).toMatchObject([{ message: expect.stringContaining("wake.idleWakesPerHour") }]);

  await box.json("why 2", { env: ago(-HOUR) });
  expect(await window.wakes()).toContain("2 items");
});

test("with idle wakes off, a silent session is passed over", async ({ box, team }) => {
  team.host("claude", [FINISH]);
  team.configure({ wake: { idleWakesPerHour: 0 } });
  const window = await openWindow(box, "s1", { env: ago(MINUTE) });
  await team.send("claude");
  await team.settled();
  expect([window.rung(), team.launches.length]).toEqual(["", 1]);
});

test("a session written into the journal by hand chooses no argument and no program", async ({ box, team }) => {
  team.host("codex", [FINISH]);
  await box.hook("codex", "Stop", THREAD, { env: ago(MINUTE) });
  const seen = (session, facts) => ({
    type: "session.seen",
    session,
    facts: { name: "codex", via: "hook", project: "shop", ...facts },
  });
  team.writeByHand([
    seen(THREAD, { host: "codex", aliases: ["--dangerously-bypass-approvals-and-sandbox"] }),
    seen("0199aaaa-bbbb-7ccc-8ddd-eeeeffff0002", { host: join(box.bin, "codex"), waker: { kind: "command" } }),
  ]);
  await team.send("codex");
  await team.settled();
  expect([team.queued.length, team.launches.length]).toEqual([0, 1]);
});
