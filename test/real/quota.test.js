import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { until } from "../support/scratch.js";
import { test } from "./fixtures.js";
import { HOSTS } from "./hosts/pinned.js";

const RESET = Math.floor(Date.now() / 1000) + 3 * 24 * 3600;
const RESETS_AT = new Date(RESET * 1000).toISOString();

const ask = async (box, ...args) => JSON.parse((await box.run(["ask", ...args, "--json"])).stdout);
const quotaOf = async (box, agent) => (await box.json(["quota", agent])).quotas[0];

/** With a subscription, hosts also ask their makers about the account. The model server turns that away. */
function keepToLoopback(box, model) {
  Object.assign(box.env, { HTTPS_PROXY: model.url, NO_PROXY: "127.0.0.1" });
}

function subscribeClaude(box, model) {
  keepToLoopback(box, model);
  delete box.env.ANTHROPIC_API_KEY;
  box.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
}

function claudeHeaders(used) {
  const status = used < 1 ? "allowed" : "rejected";
  const values = {
    status,
    "representative-claim": "seven_day",
    reset: RESET,
    "7d-utilization": used,
    "7d-reset": RESET,
  };
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [`anthropic-ratelimit-unified-${name}`, value]),
  );
}

test("Claude Code's runs tell its quota and their context, and are held to both", async ({ box, rig }) => {
  const model = rig.model("claude");
  subscribeClaude(box, model);
  box.configure({ context: { hardPercent: 60 } });
  const turn = await rig.ask("claude", ["claude:claude-sonnet-4-6", "Look around"]);
  turn.request.answer({
    call: { name: "Glob", input: { pattern: "*" } },
    tokens: 130_000,
    headers: claudeHeaders(0.42),
  });
  expect((await turn.result()).error).toMatchObject({ code: "ABORTED", message: expect.stringContaining("65%") });
  expect(await quotaOf(box, "claude")).toMatchObject({ status: "known", remainingPercent: 58, resetsAt: RESETS_AT });

  model.answerAll({ status: 429, headers: claudeHeaders(1) });
  const { error } = await ask(box, "claude@50", "Go on");
  expect(error.code).toBe("RATE_LIMITED");
  expect(error.retryAfterMs).toBeGreaterThan(24 * 3600_000);
  expect(await quotaOf(box, "claude")).toMatchObject({ remainingPercent: 0 });
});

test("Claude Code's window tells both through its status line", async ({ box, rig }) => {
  subscribeClaude(box, rig.model("claude"));
  const answers = { hasCompletedOnboarding: true, projects: { [box.project]: { hasTrustDialogAccepted: true } } };
  box.write(join(box.home, ".claude.json"), JSON.stringify(answers));
  const statusLine = { type: "command", command: "agentbridge statusline" };
  const settings = { statusLine, model: "claude-sonnet-4-6" };
  box.write(join(box.home, ".claude", "settings.json"), JSON.stringify(settings));
  await rig.wire("claude");
  const window = await rig.open("claude");
  await window.shows("context empty");
  // It forgets the quota at any reply without it, also that to a side job.
  rig.model("claude").answerAll({ text: "Morning", tokens: 50_000, headers: claudeHeaders(0.42) });
  await window.enter("Good morning");
  await window.shows("context 25% | 7d 58% left");

  await until(() => rig.events("quota.read").length > 0 && rig.events("session.measured").length > 0);
  expect(await quotaOf(box, "claude")).toMatchObject({ remainingPercent: 58, resetsAt: RESETS_AT });
  const { sessions } = (await box.json("agents")).agents.find(({ name }) => name === "claude");
  expect(sessions).toMatchObject([{ context: { tokens: 50_000, window: 200_000 } }]);
});

test("Codex is asked for its quota, tells it in a run, and says when its limit ends", async ({ box, rig }) => {
  const model = rig.model("codex");
  keepToLoopback(box, model);
  box.configure({ agents: { plain: { host: "codex", protocol: "exec" } } });
  expect(await quotaOf(box, "codex")).toMatchObject({ status: "unknown", problem: expect.stringContaining("auth") });

  const headers = { "x-codex-primary-used-percent": 100, "x-codex-primary-reset-at": RESET };
  model.answerAll({ status: 429, headers, error: { error: { type: "usage_limit_reached", resets_at: RESET } } });
  for (const agent of ["codex", "plain"]) {
    const { error } = await ask(box, agent, "Hello");
    expect(error.code).toBe("RATE_LIMITED");
    expect(error.retryAfterMs).toBeGreaterThan(2 * 24 * 3600_000);
  }
  const windows = [{ name: "primary", usedPercent: 100, resetsAt: RESETS_AT }];
  expect(rig.events("quota.read")).toMatchObject([
    { agent: "codex", windows },
    { agent: "plain", windows },
  ]);

  const claims = Buffer.from(JSON.stringify({ exp: RESET })).toString("base64url");
  const token = `e30.${claims}.dummy`;
  const tokens = { id_token: token, access_token: token, refresh_token: "dummy", account_id: "dummy" };
  box.write(join(box.home, ".codex", "auth.json"), JSON.stringify({ tokens, last_refresh: new Date() }));
  const config = join(box.home, ".codex", "config.toml");
  box.write(config, `chatgpt_base_url = "${model.url}"\n${readFileSync(config, "utf8")}`);
  const primary_window = { used_percent: 30, limit_window_seconds: 604_800, reset_after_seconds: 1, reset_at: RESET };
  model.pages["/api/codex/usage"] = {
    plan_type: "plus",
    rate_limit: { allowed: true, limit_reached: false, primary_window },
  };
  expect(await quotaOf(box, "codex")).toMatchObject({ status: "known", remainingPercent: 70, resetsAt: RESETS_AT });
});

// By themselves, the hosts would summarise none of these sessions.
test.for([
  ["claude", { model: "claude-sonnet-4-6" }, "Respond with TEXT ONLY"],
  ["codex", { contextWindow: 200_000 }, "CHECKPOINT COMPACTION"],
])("%s summarises at context.compactPercent, within a turn", async ([agent, settings, words], { box, rig }) => {
  box.configure({ context: { compactPercent: 30 }, agents: { [agent]: settings } });
  const model = rig.model(agent);
  const turn = await rig.ask(agent, [agent, "Look around"]);
  // Claude Code wants two steps before there is anything to summarise.
  await turn.shell("echo 1");
  turn.request.answer({ call: HOSTS[agent].shellCall("echo 2"), tokens: 80_000 });
  model.dismiss();
  await turn.result();
  expect(model.log.join()).toContain(words);
});

test.for([
  ["gemini", 2, ":generateContent"],
  ["reasonix", 30, "Compact the preceding"],
])("%s summarises at context.compactPercent, between turns", async ([agent, compactPercent, words], { box, rig }) => {
  box.configure({ context: { compactPercent } });
  appendFileSync(join(box.home, ".reasonix", "config.toml"), "context_window = 100000\n");
  const model = rig.model(agent);
  // They weigh the text themselves, and Gemini CLI takes a repeated one for a loop.
  const text = Array.from({ length: 8000 }, (_, index) => `Fact ${index} is ${(index * 7919) % 10_007}.`).join(" ");
  model.answerAll({ text, tokens: 40_000 });
  const { runId } = await ask(box, agent, "Look around");
  expect(model.log.join()).not.toContain(words);
  model.dismiss();
  await ask(box, agent, "Go on", "--session", runId);
  expect(model.log.join()).toContain(words);
});
