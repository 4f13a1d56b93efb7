import { join } from "node:path";
import { ago, inClaude, MINUTE } from "../support/fixtures.js";
import { test } from "../support/team.js";
import { inHours, quotaOf, statusLine } from "./hosts.js";

const readings = (team) => team.events.filter(({ type }) => type === "quota.read");

test("it prints a line, and stores the quota and the context from its first call on", async ({ box, expect }) => {
  const limits = { five_hour: [41.5, inHours(1)], seven_day: [10, inHours(50)], old: [99, inHours(-1)] };
  expect(await statusLine(box, { tokens: 850, ...limits })).toMatchObject({
    code: 0,
    stdout: "context 85% | 5h 58% left | 7d 90% left\n",
    stderr: "",
  });
  expect(await quotaOf(box, "claude")).toMatchObject({ status: "known", remainingPercent: 58.5 });
  expect((await box.json("ps", { env: ago(-45 * MINUTE) })).sessions).toEqual([]);
  await box.hook("claude", "UserPromptSubmit", "window-1");
  expect((await box.json("ps")).sessions).toMatchObject([
    { sessionId: "window-1", agent: "claude", context: { percent: 85 }, contextLevel: "warn" },
  ]);

  await box.hook("claude", "SessionEnd", "window-1");
  await statusLine(box, { tokens: 950 });
  expect((await box.json("ps")).sessions).toEqual([]);
});

test("only news is stored, and an idle window cannot keep a reading fresh", async ({ box, team, expect }) => {
  const reset = inHours(2);
  await statusLine(box, { tokens: 100, five_hour: [40, reset] }, { env: ago(30 * MINUTE) });
  const commits = team.commits.length;
  await statusLine(box, { tokens: 100, five_hour: [40.5, reset] });
  expect(team.commits).toHaveLength(commits);
  await statusLine(box, { session: "window-2", five_hour: [20, reset] });
  await statusLine(box, { session: "window-2", five_hour: [90, reset - 3600] });
  expect(readings(team)).toHaveLength(1);

  await statusLine(box, { tokens: 110, five_hour: [40.5, reset] });
  await statusLine(box, { tokens: 110, five_hour: [1, reset + 3600] });
  expect(readings(team).map(({ windows }) => windows[0].usedPercent)).toEqual([40, 40.5, 1]);
});

test("a profile's quota is its own, and a joined session's is its host's", async ({ box, team, expect }) => {
  const within = (...path) => ({ env: { CLAUDE_CONFIG_DIR: join(box.config, "..", ...path) } });
  await box.json("join reviewer", { env: inClaude("window-1") });
  await statusLine(box, { five_hour: [70, inHours(1)] }, within("accounts", "claude", "work/"));
  await statusLine(box, { five_hour: [20, inHours(1)] }, within("elsewhere", "work"));
  expect(readings(team).map(({ agent, account }) => [agent, account])).toEqual([
    ["claude", "work"],
    ["claude", undefined],
  ]);
  expect((await quotaOf(box, "claude")).remainingPercent).toBe(80);
});

test("nothing makes it fail its host", async ({ box, expect }) => {
  const advice = { code: 0, stdout: "", stderr: expect.stringContaining("agentbridge quota") };
  expect(await box.run("statusline", { input: "{ broken" })).toMatchObject(advice);
  const odd = { "\u001b[2J\nx": { used_percentage: 5, resets_at: 1e99 }, none: null, text: { used_percentage: "5" } };
  const input = JSON.stringify({ session_id: "a", context_window: "full", rate_limits: odd });
  const { stdout } = await box.run("statusline --later-flag", { input });
  expect(stdout).toBe("context empty | \\u001b[2J x 95% left\n");

  box.write(box.config, "{ broken");
  expect(await statusLine(box, { tokens: 500 })).toMatchObject({ code: 0, stdout: "context 50%\n" });
});
