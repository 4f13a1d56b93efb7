// From the Antigravity CLI's release notes, and from streams that its users have published.
import { sumUsage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, Launcher } from "../launch/launcher.ts";
import { numberAt, troubleOf } from "../launch/stream.ts";
import { option, unverified } from "../launch/unverified.ts";

const ONLY_FULL =
  "No flag keeps agy from writing files, not even its plan mode. Use --permissions full, perhaps with --worktree.";

export const agy: Launcher = {
  ...unverified("agy", ["full", "model", "effort", "continue"], {
    "read-only": ONLY_FULL,
    plan: ONLY_FULL,
    edit: ONLY_FULL,
  }),
  program: "agy",
  // A quick call may be reported only once it is over.
  hidesTools: true,
  cumulative: ["inputTokens", "outputTokens", "cachedTokens"],

  async launch(request, { start, emit }) {
    const { session } = request;
    const args = [
      ...request.args,
      ...["--input-format=stream-json", "--output-format=stream-json", "--disable-slash-commands"],
      // An older release would stop after five minutes, and exit with 0.
      ...["--print-timeout=720h", "--dangerously-skip-permissions", `--add-dir=${request.cwd}`],
      ...option("--model", request.model),
      ...option("--effort", request.effort),
      ...option("--conversation", session?.id),
    ];
    let isStranger = false;
    let hasResult = false;
    const onMessage = (message: Record<string, unknown>) => {
      // Given an id that it does not know, it starts a new conversation.
      isStranger ||= Boolean(session) && message.event === "init" && message.conversation_id !== session?.id;
      hasResult ||= message.event === "result";
      if (isStranger) agent.dismiss();
      else eventsOf(message).forEach(emit);
    };
    const stdin = `${JSON.stringify({ event: "user", message: { content: request.prompt } })}\n`;
    const agent = start({ args, stdin, onMessage });
    const { tail } = await agent.ended;
    if (isStranger) emit({ type: "error", code: "BAD_OPTION", message: `agy has no conversation ${session?.id}.` });
    else if (!hasResult && tail.trim()) emit({ type: "error", ...troubleOf(tail.trim()) });
  },
};

function eventsOf({ event, conversation_id, init, step_update, result }: Record<string, unknown>): AgentEvent[] {
  if (event === "init") return [{ type: "session", sessionId: textAt(conversation_id), model: textAt(init, "model") }];
  if (event === "step_update") return stepOf(step_update);
  if (event !== "result") return [];
  const tokens = (kind: string) => numberAt(result, "usage", `${kind}_tokens`);
  const usage = sumUsage(
    { inputTokens: tokens("input"), outputTokens: tokens("output") },
    { inputTokens: tokens("cache_read"), cachedTokens: tokens("cache_read") },
  );
  const [status, text] = [textAt(result, "status"), textAt(result, "response")];
  // It reports a success after a denied tool, with no response, and for a turn that was cut short, with part of one.
  const cutShort = textAt(result, "finished_reason");
  const failure = textAt(result, "error") ?? `agy ended without an answer, as ${cutShort ?? status}.`;
  return [
    { type: "usage", usage },
    status === "SUCCESS" && text && !cutShort ? { type: "answer", text } : { type: "error", ...troubleOf(failure) },
  ];
}

function stepOf(step: unknown): AgentEvent[] {
  const [kind, state] = [textAt(step, "step_type"), textAt(step, "state")];
  if (kind === "agent_response") return [{ type: "text", text: textAt(step, "text_delta") ?? "" }];
  if (kind !== "tool") return [];
  const id = numberAt(step, "step_index")?.toString();
  const info = valueAt(step, "tool_info");
  if (state === "ACTIVE")
    return [{ type: "tool", id, name: textAt(step, "tool_name") ?? "tool", input: valueAt(info, "parameters") }];
  return [
    {
      type: "tool_result",
      id,
      isError: state === "ERROR",
      output: textAt(info, "output") ?? textAt(info, "error", "message"),
    },
  ];
}
