import { join } from "node:path";
import { describedServer } from "../http/described.js";
import { replay } from "../launchers/recorded-host.js";
import { ago, HOUR } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";
import { test } from "../support/team.js";
import { claudeLines, codex, inHours, iso, quotaOf, SESSION, used } from "./hosts.js";

const { start, limit, result } = claudeLines;

test("the CLI, MCP and REST give what a host says, and unknown for the rest", async ({ box, team, expect }) => {
  const reset = inHours(2);
  codex(box, used(42, reset));
  replay(box, "claude", []);
  team.program("mute", "");
  const server = await describedServer(box);
  expect((await server.json("GET /api/quota?agent=codex")).quotas).toMatchObject([{ status: "unknown" }]);

  const { stdout } = await box.run("quota");
  expect(stdout).toMatch(/codex: 58%. five_hour 42% used, resets in .*from its app-server/);
  expect(stdout).toContain("claude: unknown. Nothing has come yet from its runs and its status line.");
  expect(stdout).toContain("mute: unknown. Its host publishes none.");
  expect((await server.json("GET /api/quota?agent=codex")).quotas).toMatchObject([
    { status: "known", remainingPercent: 58, resetsAt: iso(reset), windows: [{ name: "five_hour", usedPercent: 42 }] },
  ]);

  codex(box, used(50));
  expect((await server.json("GET /api/quota?agent=codex&refresh=true")).quotas[0].remainingPercent).toBe(50);
  const { client, call } = await connectMcp(box, { args: ["--toolsets", "runs"] });
  expect((await call("check_quota", { agent: "codex" })).text).toContain("codex: 50%");
  expect(await call("check_quota", { agent: "codx" })).toMatchObject({
    isError: true,
    text: expect.stringContaining("Did you mean codex"),
  });
  await client.close();
});

test("a host that cannot be asked leaves only a bound, and says why", async ({ box, expect }) => {
  codex(box, used(10));
  await quotaOf(box, "codex");
  codex(box, { error: { message: "chatgpt authentication required" } });
  expect(await quotaOf(box, "codex")).toMatchObject({ status: "stale", problem: "chatgpt authentication required" });
  codex(box, { result: { rateLimits: { primary: { usedPercent: "lots" }, secondary: { usedPercent: -1 } } } });
  expect((await box.run("quota codex")).stdout).toMatch(/at most 90%.*could not be asked: .*without a reading/);
});

test("Claude Code's run leaves a reading, which goes stale and then resets", async ({ box, team, expect }) => {
  const unifiedWindows = {
    five_hour: { utilization: 0.25, resetsAt: inHours(3) },
    seven_day: { utilization: 0.1, resetsAt: inHours(5) },
  };
  const lines = [limit(null), limit({ status: "allowed", rateLimitType: "five_hour", unifiedWindows })];
  replay(box, "claude", [start, ...lines, result]);
  await team.ask(["claude", "Hello"]);
  const after = (hours) => quotaOf(box, "claude", { env: ago(-hours * HOUR) });
  expect(await after(0)).toMatchObject({ status: "known", remainingPercent: 75 });
  expect(await after(2)).toMatchObject({ status: "stale", remainingPercent: 75 });
  expect(await after(4)).toMatchObject({ status: "stale", remainingPercent: 90 });
  expect(await after(6)).toMatchObject({ status: "unknown", remainingPercent: null });
});

test("`codex exec` is read from its session's file, but for earlier runs' lines", async ({ box, team, expect }) => {
  const count = (hours, total_tokens, rate_limits) => {
    const info = { last_token_usage: { total_tokens }, model_context_window: 1000 };
    return JSON.stringify({ timestamp: iso(inHours(hours)), payload: { type: "token_count", info, rate_limits } });
  };
  const ofOneModel = { limit_id: "spark", primary: { used_percent: 100 } };
  const lines = [
    count(-1, 900, { primary: { used_percent: 99 } }),
    count(1, 300, ofOneModel),
    '{"type":"token_count",',
  ];
  box.write(join(box.home, ".codex", "sessions", "2026", `rollout-${SESSION}.jsonl`), lines.join("\n"));
  team.configure({ agents: { codex: { protocol: "exec" } } });
  codex(box, {});
  const { runId } = await team.ask(["codex", "Hello"]);
  expect((await box.json(`runs show ${runId}`)).context).toEqual({ tokens: 300, window: 1000, percent: 30 });
  expect(team.events.filter(({ type }) => type === "quota.read")).toEqual([]);
});
