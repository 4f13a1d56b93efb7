import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { ask, eventsOf, recorded, replay } from "./recorded-host.js";

const SUCCESS = recorded("claude-success");
const INIT = SUCCESS.find(({ subtype }) => subtype === "init");
const piece = (event) => ({ type: "stream_event", event, parent_tool_use_id: null });
const start = (id) => piece({ type: "message_start", message: { id, usage: { input_tokens: 100, output_tokens: 1 } } });

test("a recorded run gives its tools, words and usage, whatever else is in the stream", async ({ box }) => {
  const strange = [{ type: "new" }, { type: "assistant", message: 7 }, { type: "user", message: { content: [null] } }];
  replay(box, "claude", [...strange, ...SUCCESS]);
  const events = await eventsOf(box, "claude", "Look");
  expect(events.filter(({ type }) => type === "tool").map(({ name }) => name)).toEqual([
    "Bash",
    "mcp__agentbridge__send",
  ]);
  expect(events.at(-1)).toMatchObject({
    ok: true,
    text: "Done.",
    sessionId: INIT.session_id,
    model: "claude-opus-5-6",
    usage: { inputTokens: 420, outputTokens: 60, cachedTokens: 120, costUsd: 0.002424 },
  });
});

test("words that came in pieces are not repeated when the whole reply comes", async ({ box }) => {
  const whole = SUCCESS.at(-2);
  const pieces = ["Do", "ne."].map((text) =>
    piece({ type: "content_block_delta", delta: { type: "text_delta", text } }),
  );
  replay(box, "claude", [INIT, start(whole.message.id), ...pieces, whole, SUCCESS.at(-1)]);
  const words = (await eventsOf(box, "claude", "Look")).filter(({ type }) => type === "text");
  expect(words.map(({ text }) => text).join("")).toBe("Done.");
});

test.for([
  ["claude-not-logged-in", "NOT_LOGGED_IN"],
  ["claude-rate-limit", "RATE_LIMITED"],
])("%s is %s, although its subtype is success and it exits with 0", async ([stream, code], { box }) => {
  replay(box, "claude", recorded(stream));
  expect(await ask(box, "claude", "Look")).toMatchObject({ ok: false, error: { code } });
});

test.for([
  [
    "a used-up credit",
    "RATE_LIMITED",
    [INIT, { type: "assistant", error: "billing_error" }],
    { subtype: "success", api_error_status: 400, result: "Credit balance is too low" },
  ],
  [
    "an organization's ended sign-in",
    "NOT_LOGGED_IN",
    [],
    { subtype: "error_during_execution", startup_failure_reason: "org_signin_ended", errors: ["It has ended."] },
  ],
])("%s is %s", async ([, code, before, result], { box }) => {
  replay(box, "claude", [...before, { type: "result", is_error: true, ...result }]);
  expect(await ask(box, "claude", "Look")).toMatchObject({ ok: false, error: { code } });
});

test.for(["account_on_hold", "oauth_org_not_allowed", "verification_required", "cloud_credential_error"])(
  "the error %s is NOT_LOGGED_IN",
  async (error, { box }) => {
    const result = { type: "result", is_error: true, api_error_status: 403, result: "Ask your administrator." };
    replay(box, "claude", [INIT, { type: "assistant", error }, result]);
    expect(await ask(box, "claude", "Look")).toMatchObject({ ok: false, error: { code: "NOT_LOGGED_IN" } });
  },
);

test("a run is stopped at its token budget while it works", async ({ box }) => {
  const end = piece({ type: "message_delta", usage: { output_tokens: 900 } });
  replay(box, "claude", [INIT, start("msg_1"), end], { stays: true });
  const result = await ask(box, "claude", "Look", "--max-tokens", "500");
  expect(result).toMatchObject({ error: { code: "ABORTED" }, usage: { inputTokens: 100, outputTokens: 900 } });
});

test("texts and keys stay off the command line, and a prompt is no slash command", async ({ box }) => {
  const mcpServers = { docs: { command: "docs-server", env: { DOCS_TOKEN: "hush-hush" } } };
  box.configure({ agents: { claude: { mcpServers } } });
  const launch = replay(box, "claude", SUCCESS);
  await ask(box, "claude", "/context please", "--system-prompt", "Be brief", "--max-cost", "0.5");
  const { args, stdin } = launch();
  expect(args.join(" ")).not.toMatch(/hush-hush|Be brief|context please/);
  expect(args.join(" ")).toContain("--max-budget-usd 0.5");
  expect(stdin).toContain(" /context please");
});
