// From Hermes's CLI reference, and the source of its stream-json output.
import { sumUsage } from "../../board/model/usage.ts";
import { textAt } from "../common/host.ts";
import type { AgentEvent, Launcher } from "../launch/launcher.ts";
import { numberAt, troubleOf } from "../launch/stream.ts";
import { option, unverified } from "../launch/unverified.ts";

const ONLY_FULL =
  "Hermes has no mode that keeps it from writing or running commands. Use --permissions full, perhaps with --worktree.";

export const hermes: Launcher = {
  ...unverified("Hermes", ["full", "model", "continue"], { "read-only": ONLY_FULL, plan: ONLY_FULL, edit: ONLY_FULL }),
  program: "hermes",
  // It would take anything else for a session's title.
  isSession: (id) => /^\d{8}_\d{6}_[0-9a-f]+$/.test(id),

  async launch(request, { start, emit }) {
    const args = [
      ...["chat", ...request.args, "--query-file", "-", "--format", "stream-json", "--yolo"],
      ...option("--model", request.model),
      ...option("--resume", request.session?.id),
    ];
    await start({ args, stdin: request.prompt, onMessage: (message) => eventsOf(message).forEach(emit) }).ended;
  },
};

function eventsOf(message: Record<string, unknown>): AgentEvent[] {
  const id = textAt(message, "tool_call_id");
  const session = { type: "session", sessionId: textAt(message, "session_id") } as const;
  switch (message.type) {
    case "system":
      return [{ ...session, model: textAt(message, "model") }];
    case "text":
      return [{ type: "text", text: textAt(message, "text") ?? "" }];
    case "tool_use":
      return [{ type: "tool", id, name: textAt(message, "name") ?? "tool", input: message.input }];
    case "tool_result":
      return [{ type: "tool_result", id, isError: message.is_error === true, output: textAt(message, "output") }];
    case "result": {
      const tokens = (kind: string) => numberAt(message, "tokens", kind);
      const usage = sumUsage(
        { outputTokens: tokens("output"), cachedTokens: tokens("cache_read") },
        ...["input", "cache_read", "cache_write"].map((kind) => ({ inputTokens: tokens(kind) })),
      );
      const [text, error] = [textAt(message, "text"), textAt(message, "error")];
      const end: AgentEvent =
        message.exit_code === 0 && !error
          ? { type: "answer", text }
          : { type: "error", ...troubleOf(error ?? text ?? "Hermes failed.") };
      return [session, { type: "usage", usage }, end];
    }
    default:
      return [];
  }
}
