import { expect } from "vitest";
import { test } from "../support/team.js";
import { answers, calls, init, limited, never, READER, retry, SESSION } from "./steps.js";

const SCHEMA =
  '\ufeff{\r\n// A count\r\n"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}},}';

test.for([
  [
    'console.log("Half"); console.error("Segmentation fault"); process.exit(3)',
    "AGENT_FAILED",
    /exited with code 3/,
    /Segmentation/,
  ],
  ["", "AGENT_FAILED", /without a word/, /^$/],
  ['console.log("Working\\nYou’ve hit your usage limit.")', "RATE_LIMITED", /usage limit/, /Working/],
  ['console.error("Error: 401 Unauthorized"); process.exit(1)', "NOT_LOGGED_IN", /401/, /401/],
])("a command that does `%s` fails with %s", async ([script, code, message, tail], { team }) => {
  team.program("worker", script);
  const { error, ...result } = await team.ask(["worker", "Go"]);
  expect(result).toMatchObject({ ok: false, status: "failed", exitCode: 1, text: "" });
  expect(error).toMatchObject({ code, message: expect.stringMatching(message), tail: expect.stringMatching(tail) });
  expect(await team.task()).toMatchObject({ status: "failed", thread: [{ body: expect.stringContaining(code) }] });
});

test("an answer may be about rate limits", async ({ team }) => {
  team.program("echo", "console.log(prompt)");
  for (const text of ["The server then sends 429 Too Many Requests.", "Rate limit exceeded errors need a backoff."]) {
    expect(await team.ask(["echo", text])).toMatchObject({ ok: true, text });
  }
});

test("a run ends at its host's first 401", async ({ team }) => {
  team.host("claude", [[init(), retry(401), never]]);
  expect((await team.ask(["claude", "Go"])).error.code).toBe("NOT_LOGGED_IN");
  await team.settled();
});

test("without a fallback a host may sit a 429 out", async ({ team }) => {
  team.host("claude", [[retry(429), { gate: "go" }, answers("Late")]]);
  const asked = team.ask(["claude", "Go"]);
  await team.reached("go");
  await expect
    .poll(() => team.box.read("runs/run-1/events.jsonl"), { timeout: 60_000 })
    .toContain('"retryAfterMs":700');
  team.open("go");
  expect(await asked).toMatchObject({ ok: true, text: "Late" });
});

test("the first 429 goes to the next installed fallback, and starts a cooldown", async ({ box, team }) => {
  team.host("claude", [[init(), calls("Read"), retry(429), never]]);
  team.program("spare", "console.log(process.env.AGENTBRIDGE_AGENT, process.argv[2])", { modelArgs: ["{{model}}"] });
  const result = await team.ask(["claude", "Go", "--model", "big", "--fallback", "codex,spare:tiny:7b"]);
  expect(result).toMatchObject({ ok: true, agent: "spare", text: "spare tiny:7b", attempts: 2, sessionId: null });
  expect(result.fallback).toMatchObject({
    from: "claude",
    to: "spare",
    failures: [{ code: "RATE_LIMITED" }],
  });
  expect(await team.task()).toMatchObject({ to: "spare", status: "completed" });
  expect((await box.run("send --to claude --subject More")).stdout).toContain("rate limit");
  await team.settled();
  expect((await box.run("report")).stdout).toContain("It waits, as claude has hit");
  const { agents, total } = await box.json("stats");
  expect([total, agents[0]]).toMatchObject([
    { runs: 1, completed: 1, fallbacks: 1 },
    { agent: "claude", failed: 1, fallbacks: 1 },
  ]);
});

test("with no fallback installed, the failure stays that of the agent that was asked", async ({ team }) => {
  team.host("claude", [[limited]]);
  const result = await team.ask(["claude", "Go", "--fallback", "codex"]);
  expect(result).toMatchObject({ agent: "claude", fallback: null, error: { code: "RATE_LIMITED" } });
});

test("nothing is run again once tools have run at the edit level", async ({ team }) => {
  team.host("claude", [[limited], [calls("Write"), limited]]);
  team.program("limited", 'console.log("Usage limit reached")');
  team.program("spare", 'console.log("Spare")');
  const ask = (agent) => team.ask([agent, "Go", "--permissions", "edit", "--fallback", "spare"]);
  expect(await ask("claude")).toMatchObject({ ok: true, agent: "spare" });
  // A command does not show its tools.
  for (const agent of ["claude", "limited"]) {
    const error = { code: "RATE_LIMITED", message: expect.stringContaining("may already have changed files") };
    expect(await ask(agent)).toMatchObject({ agent, fallback: null, error });
  }
});

test("only the codes that are named lead to a fallback", async ({ team }) => {
  team.program("crash", "process.exit(1)");
  team.program("spare", 'console.log("Spare")');
  expect(await team.ask(["crash", "Go", "--fallback", "spare"])).toMatchObject({ ok: false, agent: "crash" });
  const flags = ["--fallback", "crash,spare", "--fallback-on", "not_installed,AGENT_FAILED"];
  expect(await team.ask(["codex", "Go", ...flags])).toMatchObject({ ok: true, agent: "spare", attempts: 2 });
});

test("an answer that does not fit the schema is repaired in its session", async ({ box, team }) => {
  team.host("claude", [
    [init(), answers('{"n": "five"}')],
    [init(), answers('Here:\n```json\n{"n": 5}\n```')],
  ]);
  const schema = box.write("count.json", SCHEMA);
  const result = await team.ask(["claude", "Count", "--schema", schema]);
  expect(result).toMatchObject({ ok: true, data: { n: 5 }, attempts: 2, usage: { inputTokens: 200 } });
  const [first, second] = team.launches;
  expect(first.stdin).toContain('"required":["n"]');
  expect([second.stdin, second.args.includes(SESSION)]).toEqual([expect.stringContaining("/n must be integer"), true]);
  expect((await box.run(["runs", "wait", result.runId])).stdout).toBe('{"n":5}\n');
});

test("repairs are bounded, and never ask for edits a second time", async ({ box, team }) => {
  team.agent("worker", [[{ say: "Five" }]], READER);
  const result = await team.ask([
    "worker",
    "Edit the cart",
    "--schema",
    box.write("count.json", SCHEMA),
    "--permissions",
    "edit",
  ]);
  expect(result).toMatchObject({
    data: null,
    attempts: 3,
    error: { code: "SCHEMA_VALIDATION_FAILED", tail: "Five\n" },
  });
  expect(team.launches.map(({ stdin, env }) => [stdin.includes("Edit the cart"), env.AGENTBRIDGE_PERMISSIONS])).toEqual(
    [
      [true, "edit"],
      [false, "read-only"],
      [false, "read-only"],
    ],
  );
});

test("a budget stops a run that goes on, but not an answer that has been paid for", async ({ team }) => {
  team.host("claude", [[calls("Read", { input_tokens: 90, output_tokens: 20 }), never], [answers("Dear")]]);
  const stopped = await team.ask(["claude", "Go", "--max-tokens", "100"]);
  expect(stopped).toMatchObject({ status: "failed", usage: { inputTokens: 90 }, error: { code: "ABORTED" } });
  expect(stopped.error.message).toContain("100 tokens");
  expect(await team.ask(["claude", "Go", "--max-cost", "0.1"])).toMatchObject({ ok: true, text: "Dear" });
  expect(team.launches[1].args.join(" ")).toContain("--max-budget-usd 0.1");
});

test("a cost budget stops a host that does not know the model's price", async ({ team }) => {
  const step = {
    type: "step_finish",
    sessionID: "ses_1",
    part: { reason: "tool-calls", cost: 0, tokens: { input: 9, output: 1 } },
  };
  team.host("opencode", [[{ say: JSON.stringify(step) }, never]]);
  const { error } = await team.ask(["opencode", "Go", "--max-cost", "1"]);
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("reports no cost") });
});

test("a budget that is spent allows no repair", async ({ box, team }) => {
  team.host("claude", [[init(), answers("Five")]]);
  const result = await team.ask(["claude", "Go", "--max-cost", "0.2", "--schema", box.write("count.json", SCHEMA)]);
  expect(result).toMatchObject({ attempts: 1, error: { code: "ABORTED", message: expect.stringContaining("$0.2") } });
});
