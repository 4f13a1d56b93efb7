import { replay } from "../launchers/recorded-host.js";
import { ago, HOUR, MINUTE } from "../support/fixtures.js";
import { until } from "../support/scratch.js";
import { test } from "../support/team.js";
import { claudeLines, codex, inHours, quotaOf, statusLine, used } from "./hosts.js";

const { start, limit, result } = claudeLines;
const launches = (team) => team.events.filter(({ type }) => type === "run.launched").length;

test("a route is taken only with its share left, and the next is tried", async ({ box, team, expect }) => {
  codex(box, used(85));
  const launch = replay(box, "claude", [start, result]);
  await statusLine(box, { five_hour: [40, inHours(1)] });

  const refused = await team.ask(["codex", "Hello", "--min-remaining-percent", "20"]);
  expect(refused.error).toMatchObject({ code: "RATE_LIMITED", message: expect.stringContaining("15% of its quota") });
  expect(refused.error.retryAfterMs).toBeGreaterThan(HOUR);
  expect(launches(team)).toBe(0);

  const moved = await team.ask(["codex@20", "Hello", "--fallback", "claude@60:opus@2026", "--fallback-on", "TIMEOUT"]);
  expect(moved).toMatchObject({ ok: true, agent: "claude", fallback: { from: "codex" } });
  expect(launch().args).toContain("opus@2026");
  expect(await team.ask(["codex@15", "Hello", "--min-remaining-percent", "90"])).toMatchObject({ ok: true });
  // It has not been refused by its provider.
  expect((await quotaOf(box, "codex")).coolUntil).toBe(null);
});

test("unknown never counts as available, nor does an old reading", async ({ box, team, expect }) => {
  replay(box, "claude", [start, result]);
  const reason = async (...args) => (await team.ask(args)).error.message;
  expect(await reason("claude@1", "Hello")).toMatch(/its quota is not known.*without a threshold/);
  await statusLine(box, { five_hour: [0, inHours(1)] }, { env: ago(2 * HOUR) });
  expect(await reason("claude@1", "Hello")).toContain("too old to count");

  codex(box, used(0));
  await quotaOf(box, "codex");
  codex(box, { error: { message: "offline" } });
  expect(await reason("codex@1", "Hello")).toContain("its quota is not known, as offline");
  expect(launches(team)).toBe(0);
});

test("a threshold that is bad, or on an agent with no reader, is refused first", async ({ box, team, expect }) => {
  codex(box, used(0));
  team.program("mute", "console.log('Mute answers')");
  const cases = [
    ["mute@5", "mute does not publish its quota"],
    ["mute --wait-for-quota", "mute does not publish its quota"],
    ["codex --min-remaining-percent 5 --fallback mute", "mute does not publish its quota"],
    ["codex@lots", "a percentage from 0 to 100"],
    ["codex --min-remaining-percent 101", "a percentage from 0 to 100"],
    ["codex --max-quota-wait soon", "--max-quota-wait"],
  ];
  for (const [line, words] of cases) {
    const [agent, ...flags] = line.split(" ");
    const error = { code: "BAD_OPTION", message: expect.stringContaining(words) };
    expect(await team.ask([agent, "Hello", ...flags]), line).toMatchObject({ exitCode: 2, runId: null, error });
  }
  expect(await team.ask(["mute@0", "Hello", "--min-remaining-percent", "5"])).toMatchObject({ ok: true });
});

test("a waiting run starts at a reading that is enough, and can be canceled", async ({ box, team, expect }) => {
  replay(box, "claude", [start, result]);
  const [modest, greedy] = ["claude@20", "claude@99"].map((route) => team.ask([route, route, "--wait-for-quota"]));
  await until(async () => (await box.run("ps")).stdout.match(/waits for quota/g)?.length === 2);
  await statusLine(box, { five_hour: [10, inHours(1)] });
  expect(await modest).toMatchObject({ ok: true });
  const [{ runId }] = (await box.json("ps")).runs;
  await box.run(["runs", "cancel", runId]);
  expect(await greedy).toMatchObject({ status: "canceled" });
  expect(launches(team)).toBe(1);
});

test("a wait ends at a reset, and is not begun for one beyond its limit", async ({ box, team, expect }) => {
  replay(box, "claude", [start, result]);
  const reset = inHours(1);
  await statusLine(box, { five_hour: [100, reset] });
  const { error } = await team.ask(["claude", "Hello", "--max-quota-wait", "600"]);
  expect(error).toMatchObject({ code: "RATE_LIMITED", message: expect.stringContaining("0% of its quota") });

  // The clock jumps once it waits, and any commit makes it look at that.
  const jump = box.write("jump.cjs", JUMPING_CLOCK);
  const waiting = team.ask(["claude", "Hello", "--wait-for-quota"], { env: { NODE_OPTIONS: `--require ${jump}` } });
  await until(async () => (await box.run("ps")).stdout.includes("waits for quota"));
  box.write("jump.cjs.now", "");
  await box.run("log --what Later");
  expect(await waiting).toMatchObject({ ok: true });
});

const JUMPING_CLOCK = `const now = Date.now;
  Date.now = () => now() + (require("node:fs").existsSync(__filename + ".now") ? ${HOUR + MINUTE} : 0);`;

test("a wait for an unknown quota ends at its limit", async ({ box, team, expect }) => {
  replay(box, "claude", [start, result]);
  const { error } = await team.ask(["claude", "Hello", "--max-quota-wait", "1"]);
  expect(error).toMatchObject({ code: "RATE_LIMITED", message: expect.stringContaining("not known") });
});

test("until a limit ends, routing by skill and waking pass its agent over", async ({ box, team, expect }) => {
  const spent = limit({ status: "rejected", rateLimitType: "seven_day_opus", resetsAt: inHours(30) });
  replay(box, "claude", [start, spent, { type: "result", is_error: true, api_error_status: 429, result: "Limit" }]);
  team.program("spare", "");
  for (const name of ["claude", "spare"]) await box.json(["agents", "add", name, "--skills", "sql"]);
  await team.ask(["claude", "Hello"]);
  const { coolUntil, remainingPercent } = await quotaOf(box, "claude");
  expect(remainingPercent).toBe(0);
  expect(Date.parse(coolUntil)).toBeGreaterThan(Date.now() + 29 * HOUR);

  expect((await box.json("send --skill sql --subject Query --no-wake")).to).toBe("spare");
  expect((await box.run("send --to claude --subject Index")).stdout).toMatch(/No run starts now, as .*limit/);
});

test.for([
  ["Jan 2nd, 2031 9:05 AM", 25 * HOUR + 6 * MINUTE],
  ["11:59 PM", 16 * HOUR],
  ["7:00 AM", null],
])(
  "at 8:00 on New Year's Day, Codex's “try again at %s” is a wait of %s",
  async ([time, wait], { box, team, expect }) => {
    const message = `You’ve hit your usage limit. Try again at ${time}.`;
    codex(box, {}, [{ type: "turn.failed", error: { message } }]);
    const now = Date.parse("2031-01-01T08:00+09:00");
    const clock = box.write("clock.cjs", `Date.now = () => ${now};`);
    const { error } = await team.ask(["codex", "Hello"], {
      env: { TZ: "Asia/Tokyo", NODE_OPTIONS: `--require ${clock}` },
    });
    expect(error).toMatchObject({ code: "RATE_LIMITED", retryAfterMs: wait });
  },
);
