import { type HookCall, textAt } from "./host.ts";

const MOMENTS = new Map<string, HookCall["moment"]>([
  ["SessionStart", "start"],
  ["UserPromptSubmit", "prompt"],
  ["PostToolUse", "tool"],
  ["Stop", "stop"],
  ["SessionEnd", "end"],
]);

/** Reads the hook input that Claude Code defined and Codex shares. */
export function parseHookInput(input: Record<string, unknown>): HookCall | undefined {
  const event = textAt(input, "hook_event_name");
  const session = textAt(input, "session_id");
  if (!event || !session) return undefined;
  // `/clear` and `/resume` end the conversation, but the window goes on.
  const isWindowKept = input.reason === "clear" || input.reason === "resume";
  return {
    event,
    moment: event === "SessionEnd" && isWindowKept ? "other" : (MOMENTS.get(event) ?? "other"),
    session,
    cwd: textAt(input, "cwd"),
    isNewWindow: input.source === "startup",
    isContextNew: input.source === "clear" || input.source === "compact" || event === "PostCompact",
    isMuted: textAt(input, "agent_id") !== undefined || (event === "Stop" && input.stop_hook_active === true),
  };
}

/** Codex drops the whole reply if it has any other top-level key. */
export function addedContext({ event }: HookCall, text: string): unknown {
  return { hookSpecificOutput: { hookEventName: event, additionalContext: text } };
}
