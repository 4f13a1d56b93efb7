import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { addSpare, printing } from "./printing-host.js";
import { ask, eventsOf, recorded, replay } from "./recorded-host.js";

const DENIED = recorded("gemini-denied");
const [INIT] = DENIED;

test("a run whose tools were denied still answers, and its reasoning counts as output", async ({ box }) => {
  const strange = [
    { type: "new" },
    { type: "tool_result", error: 7 },
    { type: "error", severity: "warning", message: "Loop" },
  ];
  const result = { ...DENIED.at(-1), stats: { input_tokens: 40, output_tokens: 8, total_tokens: 60, cached: 5 } };
  replay(box, "gemini", [...strange, ...DENIED.slice(0, -1), result]);
  const events = await eventsOf(box, "gemini", "Look");
  expect(events.filter(({ type }) => type === "denied").map(({ name }) => name)).toEqual([
    "write_file",
    "run_shell_command",
  ]);
  expect(events.at(-1)).toMatchObject({
    ok: true,
    text: "PONG",
    sessionId: INIT.session_id,
    model: "gemini-2.5-flash",
    usage: { inputTokens: 40, outputTokens: 20, cachedTokens: 5 },
  });
});

const OUT_OF_TURNS = { type: "error", severity: "error", message: "Maximum session turns exceeded" };

test.for([
  ["a wrong key", "NOT_LOGGED_IN", { lines: recorded("gemini-401"), code: 144 }],
  ["no key", "NOT_LOGGED_IN", { stderr: "You must specify the GEMINI_API_KEY environment variable.\n", code: 41 }],
  ["a daily quota", "RATE_LIMITED", { lines: recorded("gemini-daily-quota"), code: 173 }],
  ["a success after its last turn", "AGENT_FAILED", { lines: DENIED.toSpliced(-1, 0, OUT_OF_TURNS) }],
])("%s is %s", async ([, code, output], { box }) => {
  printing(box, "gemini", output);
  expect(await ask(box, "gemini", "Look")).toMatchObject({ ok: false, error: { code } });
});

test("a 429 that shows only on stderr leads to the fallback", async ({ box }) => {
  addSpare(box);
  const stderr = "Attempt 1 failed: Please retry in 7s.. Retrying after 7400ms...\n";
  printing(box, "gemini", { lines: [INIT], stderr, stays: true });
  const { fallback } = await ask(box, "gemini", "Look", "--fallback", "spare");
  expect(fallback).toMatchObject({ to: "spare", failures: [{ code: "RATE_LIMITED" }] });
});

test("the copy of the user's settings goes with the run, and what it links to stays", async ({ box }) => {
  const login = box.write(join(box.home, ".gemini", "tmp", "shop", "login.json"), "{}");
  const launch = replay(box, "gemini", DENIED);
  await ask(box, "gemini", "Find the limit", "--system-prompt", "Be brief");
  const { args, env } = launch();
  expect(args.join(" ")).not.toMatch(/Find the limit|Be brief/);
  expect([env.GEMINI_CLI_HOME, login].map(existsSync)).toEqual([false, true]);
});
