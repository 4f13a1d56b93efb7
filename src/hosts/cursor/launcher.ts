// From the Cursor CLI's pages on parameters and output formats.
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, Launcher } from "../launch/launcher.ts";
import { listAt, troubleOf } from "../launch/stream.ts";
import { option, unverified } from "../launch/unverified.ts";

export const cursor: Launcher = {
  ...unverified("Cursor", ["read-only", "plan", "full", "model", "continue"], {
    edit: "Cursor has no documented mode that edits but runs no commands. Use --permissions full, perhaps with --worktree.",
    effort: "Cursor makes the effort part of a model's name. Use --model.",
  }),
  program: "cursor-agent",

  async launch(request, { start, emit }) {
    const args = [
      ...request.args,
      ...["--print", "--output-format", "stream-json", "--trust"],
      // Its plan mode would hand the plan to a tool instead of answering with it.
      ...(request.level === "full" ? ["--force"] : ["--mode", "ask"]),
      ...option("--model", request.model),
      ...option("--resume", request.session?.id),
    ];
    let hasResult = false;
    const onMessage = (message: Record<string, unknown>) => {
      hasResult ||= message.type === "result";
      const event = eventOf(message);
      if (event) emit(event);
    };
    const { tail } = await start({ args, stdin: request.prompt, onMessage }).ended;
    if (!hasResult && tail.trim()) emit({ type: "error", ...troubleOf(tail.trim()) });
  },
};

function eventOf(message: Record<string, unknown>): AgentEvent | undefined {
  switch (message.type) {
    case "system":
      return { type: "session", sessionId: textAt(message, "session_id"), model: textAt(message, "model") };
    case "assistant": {
      const parts = listAt(message, "message", "content").map((part) => textAt(part, "text") ?? "");
      return { type: "text", text: parts.join("") };
    }
    case "tool_call": {
      const id = textAt(message, "call_id");
      // The tool's name is a key, such as `readToolCall`.
      const [key = "tool", call] = Object.entries(message.tool_call ?? {})[0] ?? [];
      if (message.subtype === "completed")
        return { type: "tool_result", id, isError: !valueAt(call, "result", "success") };
      return {
        type: "tool",
        id,
        name: textAt(call, "name") ?? key.replace(/ToolCall$/, ""),
        input: valueAt(call, "args"),
      };
    }
    case "result":
      // Its own text joins all that the model said, between tool calls too.
      if (message.is_error === false) return { type: "answer" };
      return { type: "error", ...troubleOf(textAt(message, "result") ?? "Cursor failed.") };
    default:
      return undefined;
  }
}
