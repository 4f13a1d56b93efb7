import { replay } from "../launchers/recorded-host.js";
import { until } from "../support/scratch.js";
import { test } from "../support/team.js";
import { claudeLines, SESSION } from "./hosts.js";

const { start, request, toolResult, result } = claudeLines;

test("a run's context is its last request's, and past the warning the person hears once", async ({
  box,
  team,
  expect,
}) => {
  const ofSubagent = request(990, { parent_tool_use_id: "1" });
  replay(box, "claude", [start, ...request(100), ...request(820), ...ofSubagent, result]);
  const { runId } = await team.ask(["claude", "Hello"]);
  const context = { tokens: 820, window: 1000, percent: 82 };
  expect(await box.json("stats")).toMatchObject({
    total: { peakContextPercent: 82 },
    sessions: [{ sessionId: SESSION, runId, context, contextLevel: "warn" }],
  });
  expect(team.events.filter(({ type }) => type === "post.made")).toMatchObject([
    { to: "human", body: expect.stringContaining(`${runId} of claude has 82%`) },
  ]);

  // The next run knows the window before its host has told it.
  replay(box, "claude", [start, ...request(850)], { stays: true });
  const running = team.ask(["claude", "Hello"]);
  const live = await until(async () => (await box.json("ps")).runs.find((run) => run.context));
  expect(live).toMatchObject({ context: { percent: 85 }, contextLevel: "warn" });
  expect((await box.run("ps")).stdout).toContain("context 85%");
  expect((await box.run("tui --once", { env: { COLUMNS: "100" } })).stdout).toMatch(
    /claude .*ctx 85% warn.*Hello .*ctx 85% warn/s,
  );
  await box.run(["runs", "cancel", live.runId]);
  await running;
});

test("the hard threshold stops a run between two steps, and spares an answer", async ({ box, team, expect }) => {
  team.configure({ context: { hardPercent: 90 } });
  const window = { type: "control_response", response: { response: { rawMaxTokens: 1000 } } };
  const launch = replay(box, "claude", [window, start, ...request(950), toolResult], { stays: true });
  const { error, runId } = await team.ask(["claude", "Hello"]);
  expect(error).toMatchObject({ code: "ABORTED", message: expect.stringMatching(`95%.*handoff ${runId}`) });
  expect(launch().messages[0].request.subtype).toBe("get_context_usage");

  const words = { type: "stream_event", event: { delta: { text: "Claude answers" } } };
  replay(box, "claude", [window, start, toolResult, words, ...request(950)], { stays: true });
  const answering = team.ask(["claude", "Hello"]);
  const live = await until(async () => (await box.json("ps")).runs.find((run) => run.context));
  await box.run(["runs", "cancel", live.runId]);
  expect((await answering).error.message).not.toContain("context");
});

test("a host that cannot be told when to summarise goes on from a brief", async ({ box, team, expect }) => {
  team.configure({ context: { compactPercent: 60 }, agents: { pi: { contextWindow: 1000 } } });
  const piAt = (input) => {
    const message = { role: "assistant", stopReason: "stop", content: [{ text: "It is 41" }], usage: { input } };
    return replay(box, "pi", [
      { type: "session", id: SESSION },
      { type: "message_end", message },
      { type: "agent_settled" },
    ]);
  };
  piAt(500);
  const first = await team.ask(["pi", "Find the number"]);
  const launch = piAt(600);
  const second = await team.ask(["pi", "Check it", "--session", first.runId]);
  expect(launch().args).toContain(SESSION);
  const third = await team.ask(["pi", "Add one", "--session", second.runId]);
  expect(third.stderr).toContain("60% full");
  expect(launch().args).not.toContain(SESSION);
  expect(launch().stdin).toMatch(/It is 41.*Add one/s);
});

test("Kilo is told the share, and Codex the tokens once its window is known", async ({ box, team, expect }) => {
  team.configure({ context: { compactPercent: 60 }, agents: { sized: { host: "codex", contextWindow: 1000 } } });
  const [kilo, codex] = ["kilo", "codex"].map((program) => replay(box, program, []));
  for (const agent of ["kilo", "codex"]) await team.ask([agent, "Hello"]);
  expect(JSON.parse(kilo().env.KILO_CONFIG_CONTENT).compaction).toEqual({ threshold_percent: 60 });
  expect(JSON.stringify(codex().messages)).not.toContain("compact");
  await team.ask(["sized", "Hello"]);
  expect(JSON.stringify(codex().messages)).toContain('"model_auto_compact_token_limit":600');
});
