// From the headless chapter of Grok Build's user guide.
import { sumUsage } from "../../board/model/usage.ts";
import { isUuid, textAt } from "../common/host.ts";
import type { AgentEvent, Launcher, LaunchRequest } from "../launch/launcher.ts";
import { numberAt, troubleOf } from "../launch/stream.ts";
import { argumentProblem, option, unverified } from "../launch/unverified.ts";

export const grok: Launcher = {
  ...unverified("Grok", [
    "read-only",
    "plan",
    "edit",
    "full",
    "model",
    "effort",
    "system-prompt",
    "offline",
    "continue",
    "fork",
  ]),
  program: "grok",
  isSession: isUuid,
  // Older releases leave tool calls out of the stream.
  hidesTools: true,

  async launch(request, { start, emit, file }) {
    const problem = argumentProblem("Grok", "the system prompt", request.systemPrompt);
    if (problem) return emit({ type: "error", code: "BAD_OPTION", message: problem });
    const args = [
      ...request.args,
      // It does not read stdin.
      ...["--prompt-file", file("prompt.txt", request.prompt), "--verbatim"],
      ...["--output-format", "streaming-json", "--no-auto-update"],
      ...permissionsOf(request),
      ...option("--model", request.model),
      ...option("--effort", request.effort),
      ...option("--rules", request.systemPrompt),
      ...option("--resume", request.session?.id),
      ...(request.session?.isFork ? ["--fork-session"] : []),
    ];
    let hasFailed = false;
    const onMessage = (message: Record<string, unknown>) => {
      hasFailed ||= message.type === "error";
      // An `end` may follow an error.
      for (const event of eventsOf(message))
        if (!hasFailed || message.type === "error" || !isVerdict(event)) emit(event);
    };
    await start({ args, stdin: "", onMessage }).ended;
  },
};

/** A deny-rule wins over any allow-rule, the user's too. */
function permissionsOf({ level, cwd, isOffline }: LaunchRequest): string[] {
  const removed = [...(level === "full" ? [] : ["Agent"]), ...(isOffline ? ["web_search", "web_fetch"] : [])];
  const common = option("--disallowed-tools", removed.join(","));
  if (level === "full") return [...common, "--yolo"];
  const confined = [...common, "--deny=Bash", "--deny=MCPTool"];
  if (level === "edit")
    return [...confined, "--sandbox=workspace", `--allow=Edit(${cwd}/**)`, `--allow=Write(${cwd}/**)`];
  return [...confined, "--deny=Edit", "--deny=Write", "--tools=read_file,grep,list_dir,web_search,web_fetch"];
}

function isVerdict({ type }: AgentEvent): boolean {
  return type === "answer" || type === "error";
}

function eventsOf(message: Record<string, unknown>): AgentEvent[] {
  switch (message.type) {
    case "text":
    case "thought":
      return [{ type: message.type === "text" ? "text" : "thinking", text: textAt(message, "data") ?? "" }];
    case "tool_call": {
      const name = textAt(message, "toolName") ?? textAt(message, "title") ?? "tool";
      return [{ type: "tool", id: textAt(message, "toolCallId"), name, input: message.rawInput }];
    }
    case "tool_call_update":
      if (message.status !== "completed" && message.status !== "failed") return [];
      return [{ type: "tool_result", id: textAt(message, "toolCallId"), isError: message.status === "failed" }];
    case "error":
      return [{ type: "error", ...troubleOf(textAt(message, "message") ?? "Grok failed.") }];
    case "end": {
      const tokens = (kind: string) => numberAt(message, "usage", `${kind}_tokens`);
      const usage = sumUsage(
        { inputTokens: tokens("input"), outputTokens: tokens("output"), costUsd: numberAt(message, "total_cost_usd") },
        { inputTokens: tokens("cache_read_input"), cachedTokens: tokens("cache_read_input") },
        { inputTokens: tokens("cache_creation_input") },
      );
      const reason = textAt(message, "stopReason") ?? "no reason given";
      return [
        { type: "session", sessionId: textAt(message, "sessionId") },
        { type: "usage", usage },
        /^end_?turn$/i.test(reason)
          ? { type: "answer" }
          : { type: "error", code: "AGENT_FAILED", message: `Grok stopped early: ${reason}.` },
      ];
    }
    default:
      return [];
  }
}
