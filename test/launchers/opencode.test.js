import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { ask, eventsOf, recorded, replay } from "./recorded-host.js";

const STEPS = recorded("opencode-success");
const { sessionID } = STEPS[0];
/** The first line of our plugin. */
const STARTED = { type: "run_started", sessionID, model: "mock/m1" };
const SPARE = { command: "node", args: ["-p", "'Spare'"], permissions: ["read-only", "edit"] };

test("the last step's text is the answer, and the usage is that of all steps", async ({ box }) => {
  // It prints what came before a tool call only after the call.
  const aside = { type: "text", part: { text: "One moment." } };
  replay(box, "opencode", [STARTED, ...STEPS.toSpliced(2, 0, aside, { type: "text", part: null }, { type: "new" })]);
  const result = await ask(box, "opencode", "Look");
  expect(result).toMatchObject({ ok: true, text: "PONG", sessionId: sessionID, model: "mock/m1" });
  expect(result.usage).toEqual({ inputTokens: 20, outputTokens: 4, cachedTokens: 0, costUsd: null });
});

test.for([
  ["stops after a tool call", [STARTED, ...STEPS.slice(0, 3)], { code: "AGENT_FAILED" }],
  ["has not loaded our plugin", STEPS, { code: "AGENT_FAILED", message: expect.stringContaining("plugin") }],
  ["has no key", [STARTED, ...recorded("opencode-no-key")], { code: "NOT_LOGGED_IN" }],
  ["gives up at a 429", [STARTED, ...recorded("opencode-429")], { code: "RATE_LIMITED", retryAfterMs: 1000 }],
])("a run fails if OpenCode %s", async ([, lines, error], { box }) => {
  replay(box, "opencode", lines);
  expect(await ask(box, "opencode", "Look")).toMatchObject({ ok: false, error });
});

test("a 429 in any words falls back, unless a tool has started in a run that may write", async ({ box }) => {
  box.configure({ agents: { spare: SPARE } });
  const options = ["--fallback", "spare", "--permissions", "edit"];
  const retrying = { type: "retrying", message: "Slow down", status: 429, delayMs: 20_000 };
  replay(box, "opencode", [STARTED, retrying], { stays: true });
  expect(await ask(box, "opencode", "Look", ...options)).toMatchObject({ ok: true, agent: "spare" });

  const started = { type: "tool_started", part: { tool: "write", callID: "call_1" } };
  replay(box, "opencode", [STARTED, started, ...recorded("opencode-429")]);
  expect(await ask(box, "opencode", "Look", ...options)).toMatchObject({ ok: false, error: { code: "RATE_LIMITED" } });
});

test("Kilo's refusals and plain errors are reported, and its daemon is not used", async ({ box }) => {
  const launch = replay(box, "kilo", [STARTED, ...recorded("kilo-rejected")]);
  const events = await eventsOf(box, "kilo", "Look");
  expect(events).toContainEqual(expect.objectContaining({ type: "denied", name: "agentbridge_inbox" }));
  expect(events.at(-1).error.message).toContain("auto-rejected permission");
  expect(launch().env.KILO_NO_DAEMON).toBe("1");
});

test("the user's inline settings are kept, but not the plugin of an outer run", async ({ box }) => {
  const plugin = ["mine", "file:///outer/agentbridge-run.mjs"];
  box.env.OPENCODE_CONFIG_CONTENT = JSON.stringify({ model: "mock/m2", plugin });
  const launch = replay(box, "opencode", [STARTED, ...STEPS]);
  await ask(box, "opencode", "Look");
  expect(JSON.parse(launch().env.OPENCODE_CONFIG_CONTENT)).toMatchObject({
    model: "mock/m2",
    plugin: ["mine", expect.not.stringContaining("/outer/")],
  });
});

test("a model without its provider, and the mode without plugins, are refused", async ({ box }) => {
  replay(box, "opencode", [STARTED, ...STEPS]);
  expect((await ask(box, "opencode:m1", "Look")).error).toMatchObject({
    code: "BAD_OPTION",
    next: expect.stringContaining("PROVIDER/MODEL"),
  });
  box.configure({ agents: { opencode: { args: ["--pure"] } } });
  expect((await ask(box, "opencode", "Look")).error).toMatchObject({
    code: "BAD_OPTION",
    message: expect.stringContaining("--pure"),
  });
});
