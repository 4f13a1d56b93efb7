// These streams are written after the hosts' documents. None was recorded.
import { expect } from "vitest";
import { test as base } from "../support/fixtures.js";
import { printing } from "./printing-host.js";
import { ask, replay } from "./recorded-host.js";

const test = base.extend({
  box: async ({ box }, use) => {
    box.configure({ ceiling: "full" });
    await use(box);
  },
});

const UUID = "3f0c1c9e-5a52-4c0b-9d57-0d2f6a8e7b11";
const FULL = ["--permissions", "full"];
const step = (fields) => ({ event: "step_update", step_update: fields });
const said = (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } });
const USAGE = { inputTokens: 30, outputTokens: 4, cachedTokens: 20 };

const HOSTS = {
  zcode: {
    options: ["--permissions", "edit"],
    session: "sess_1",
    lines: [{ type: "model_streaming" }, { type: "result", sessionId: "sess_1", response: "Five" }],
    args: /--mode edit --disallowed-tools \S*Bash.* --prompt=-Count$/,
  },
  cursor: {
    program: "cursor-agent",
    session: UUID,
    lines: [
      { type: "system", subtype: "init", session_id: UUID, model: "Auto" },
      said("Let me look."),
      { type: "tool_call", subtype: "started", call_id: "1", tool_call: { readToolCall: { args: { path: "a" } } } },
      {
        type: "tool_call",
        subtype: "completed",
        call_id: "1",
        tool_call: { readToolCall: { result: { success: {} } } },
      },
      said("Five"),
      { type: "result", subtype: "success", is_error: false, result: "Let me look.Five" },
    ],
    args: /--trust --mode ask --resume=\S+$/,
    stdin: "-Count",
  },
  hermes: {
    options: FULL,
    session: "20260101_120000_a1b2c3",
    lines: [
      { type: "text", text: "Fi" },
      {
        type: "result",
        session_id: "20260101_120000_a1b2c3",
        exit_code: 0,
        text: "Five",
        tokens: { input: 10, output: 4, cache_read: 20 },
      },
    ],
    args: /^chat --query-file - --format stream-json --yolo/,
    stdin: "-Count",
    usage: USAGE,
  },
  agy: {
    options: FULL,
    session: UUID,
    lines: [
      { event: "init", conversation_id: UUID, init: { model: "flash" } },
      step({ step_index: 1, state: "ACTIVE", step_type: "tool", tool_name: "view_file" }),
      {
        event: "result",
        result: {
          status: "SUCCESS",
          response: "Five",
          usage: { input_tokens: 10, output_tokens: 4, cache_read_tokens: 20 },
        },
      },
    ],
    args: /--print-timeout=\d+h/,
    stdin: '{"event":"user","message":{"content":"-Count',
    usage: USAGE,
  },
  grok: {
    session: UUID,
    lines: [
      { type: "thought", data: "Hm" },
      { type: "text", data: "Fi" },
      { type: "text", data: "ve" },
      {
        type: "end",
        stopReason: "EndTurn",
        sessionId: UUID,
        usage: { input_tokens: 7, cache_creation_input_tokens: 3, cache_read_input_tokens: 20, output_tokens: 4 },
      },
    ],
    args: /--prompt-file .* --deny=Bash --deny=MCPTool --deny=Edit --deny=Write --tools=read_file/,
    usage: USAGE,
  },
};

test.for(Object.keys(HOSTS))("%s continues a session and answers", async (name, { box }) => {
  const { program = name, options = [], session, lines, args, stdin = "", usage = {} } = HOSTS[name];
  const launch = replay(box, program, [{ type: "new", event: "new" }, ...lines]);
  const { stdout } = await box.run(["--json", "ask", name, "--session", session, ...options, "--", "-Count"]);
  expect(JSON.parse(stdout)).toMatchObject({ ok: true, text: "Five", sessionId: session, usage });
  expect(launch().args.join(" ")).toMatch(args);
  expect(launch().args.join(" ")).toContain(`=${session}`);
  expect(launch().stdin).toContain(stdin);
});

test("Devin's plain text is the answer", async ({ box }) => {
  printing(box, "devin", { stdout: '{"type": "result"}\nFive\n' });
  expect(await ask(box, "devin", "Count", ...FULL)).toMatchObject({ ok: true, text: '{"type": "result"}\nFive' });
});

test("Devin's check of the folder is waived at full, and only there", async ({ box }) => {
  const launch = replay(box, "devin", [{ text: "Five" }]);
  await ask(box, "devin", "Count", ...FULL);
  expect(launch().args.join(" ")).toContain("--respect-workspace-trust false");
  await ask(box, "devin", "Count", "--permissions", "edit");
  expect(launch().args.join(" ")).toMatch(/accept-edits --prompt-file/);
});

test.for(["zcode", "hermes", "agy", "devin"])("%s is refused a read-only run", async (name, { box }) => {
  printing(box, name, { stdout: "Five" });
  const { error } = await ask(box, name, "Count");
  expect(error.code).toBe("BAD_OPTION");
  expect(`${error.message} ${error.next}`).toContain("--permissions");
});

test.for([
  ["zcode", "NOT_LOGGED_IN", { stderr: "Error: 401 Unauthorized\n", code: 1 }],
  ["cursor", "NOT_LOGGED_IN", { stderr: "Error: Authentication required.\n", code: 1 }],
  ["hermes", "RATE_LIMITED", { lines: [{ type: "result", exit_code: 1, text: "", error: "HTTP 429" }] }],
  ["agy", "AGENT_FAILED", { lines: [{ event: "result", result: { status: "SUCCESS", response: "" } }] }],
  [
    "agy",
    "AGENT_FAILED",
    { lines: [{ event: "result", result: { status: "SUCCESS", response: "Fi", finished_reason: "print_timeout" } }] },
  ],
  [
    "grok",
    "RATE_LIMITED",
    {
      lines: [
        { type: "error", message: "Rate limit" },
        { type: "end", stopReason: "EndTurn" },
      ],
    },
  ],
  ["devin", "AGENT_FAILED", { stdout: "\n" }],
])("a failure of %s is %s", async ([name, code, output], { box }) => {
  printing(box, HOSTS[name]?.program ?? name, output);
  expect(await ask(box, name, "Count", ...FULL)).toMatchObject({ ok: false, error: { code } });
});

test("agy's new conversation does not pass for the one that was asked for", async ({ box }) => {
  replay(box, "agy", HOSTS.agy.lines);
  const { error } = await ask(box, "agy", "Count", ...FULL, "--session", UUID.replace("3f", "4f"));
  expect(error).toMatchObject({ code: "BAD_OPTION", message: expect.stringContaining("no conversation") });
});
