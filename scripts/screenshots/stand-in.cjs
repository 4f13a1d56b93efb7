// Stands in for claude, codex or gemini. It acts out the play that its prompt names, in that host's stream format.
const { spawnSync } = require("node:child_process");
const { randomUUID } = require("node:crypto");
const { readFileSync, renameSync, writeFileSync } = require("node:fs");
const { basename } = require("node:path");

const { STORY_CLOCK, STORY_PLAYS, STORY_HOST_INPUT } = process.env;
const hostInput = require(STORY_HOST_INPUT);
const session = randomUUID();

const DIALECTS = {
  claude: {
    start: () => [{ type: "system", subtype: "init", session_id: session, model: "claude-sonnet" }],
    say: (text) => [{ type: "assistant", message: { content: [{ type: "text", text }] } }],
    call(id, kind, target, content, is_error) {
      const name = { read: "Read", edit: "Edit", shell: "Bash" }[kind];
      const input = kind === "shell" ? { command: target } : { file_path: target };
      return [
        { type: "assistant", message: { content: [{ type: "tool_use", id, name, input }] } },
        { type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content, is_error }] } },
      ];
    },
    end: (result, usage) => [{ type: "result", result, usage, total_cost_usd: usage.input_tokens * 4e-6 }],
    fail: (result) => [{ type: "result", is_error: true, result }],
  },
  codex: {
    start: () => [{ method: "turn/started", params: { threadId: hostInput.THREAD } }],
    say: (text) => [{ type: "item.completed", item: { type: "agent_message", text } }],
    call(id, kind, target, aggregated_output, isError) {
      const command = kind === "read" ? `cat ${target}` : target;
      const call =
        kind === "edit"
          ? { type: "file_change", changes: [{ path: target, kind: "update" }] }
          : { type: "command_execution", command, aggregated_output };
      return [{ type: "item.completed", item: { id, ...call, status: isError ? "failed" : "completed" } }];
    },
    end(_, { input_tokens: inputTokens, output_tokens: outputTokens }) {
      const used = { inputTokens, outputTokens };
      const params = { threadId: hostInput.THREAD, tokenUsage: { total: used, last: used } };
      return [{ method: "thread/tokenUsage/updated", params }, { type: "turn.completed" }];
    },
    fail: (message) => [{ type: "turn.failed", error: { message } }],
  },
  gemini: {
    start: () => [{ type: "init", session_id: session, model: "gemini-pro" }],
    say: (content) => [{ type: "message", role: "assistant", content }],
    call: (tool_id, _, file_path, output) => [
      { type: "tool_use", tool_id, tool_name: "read_file", parameters: { file_path } },
      { type: "tool_result", tool_id, status: "success", output },
    ],
    end: (_, stats) => [{ type: "result", status: "success", stats }],
    fail: (message) => [{ type: "result", status: "error", error: { message } }],
  },
};

function pass(seconds) {
  writeFileSync(`${STORY_CLOCK}.new`, String(Math.max(0, readFileSync(STORY_CLOCK, "utf8") - seconds * 1000)));
  renameSync(`${STORY_CLOCK}.new`, STORY_CLOCK);
}

const host = basename(process.argv[1]);
const dialect = DIALECTS[host];
const print = (lines) => lines.forEach(hostInput.print);
const prompt = hostInput.readPrompt().stdin;
const plays = JSON.parse(readFileSync(STORY_PLAYS, "utf8"));
const {
  steps = [],
  answer,
  error,
  seconds,
  tokens,
} = plays.findLast((play) => play.agent === host && prompt.includes(play.prompt));

print(dialect.start());
for (const [index, step] of steps.entries()) {
  if (typeof step === "string") print(dialect.say(step));
  else if (step.ask) {
    const { stdout } = spawnSync("agentbridge", ["ask", ...step.ask], { encoding: "utf8" });
    print(dialect.call(`call-${index}`, "shell", `agentbridge ask ${step.ask[0]} "${step.ask[1]}"`, stdout));
  } else print(dialect.call(`call-${index}`, ...step));
}
pass(seconds);
if (error) {
  print(dialect.fail(error));
  process.exitCode = 1;
} else if (answer) {
  print([
    ...dialect.say(answer),
    ...dialect.end(answer, { input_tokens: tokens, output_tokens: Math.round(tokens / 14) }),
  ]);
} else {
  // It is still at work, until its scratch machine has gone.
  setInterval(() => readFileSync(STORY_PLAYS), 200);
}
