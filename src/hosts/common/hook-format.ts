import { type HookCall, type HookDialect, type HookReply, type Moment, textAt } from "./host.ts";

const MOMENTS = new Map<string, Moment>([
  ["SessionStart", "start"],
  ["UserPromptSubmit", "prompt"],
  ["PreToolUse", "before-tool"],
  ["PostToolUse", "tool"],
  ["PostToolUseFailure", "tool"],
  ["Stop", "stop"],
  ["StopFailure", "stop"],
  ["Interrupt", "stop"],
  ["FileChanged", "wake"],
  ["SessionEnd", "end"],
]);

/** Reads the hook input that Claude Code defined, and that Codex, our plugins and others share. */
export function parseHookInput(input: Record<string, unknown>): HookCall | undefined {
  const event = textAt(input, "hook_event_name");
  const session = textAt(input, "session_id");
  if (!event || !session) return undefined;
  // `/clear` and `/resume` end the conversation, but the window goes on.
  const isWindowKept = input.reason === "clear" || input.reason === "resume";
  const moment = event === "SessionEnd" && isWindowKept ? "other" : (MOMENTS.get(event) ?? "other");
  // A turn that has failed or was interrupted cannot be continued.
  const isStopFinal = event !== "Stop" || input.stop_hook_active === true;
  return {
    event,
    moment,
    session,
    cwd: textAt(input, "cwd"),
    isNewWindow: input.source === "startup",
    isContextNew: input.source === "clear" || input.source === "compact" || event === "PostCompact",
    isWatchLost: event === "CwdChanged",
    isMuted: moment === "stop" && isStopFinal,
    isSubagent: textAt(input, "agent_id") !== undefined,
    hasAsked: event === "Stop" && asksSomething(textAt(input, "last_assistant_message")),
    transcript: textAt(input, "transcript_path"),
  };
}

/**
 * For the events that are no moment of a turn: whether the host has begun to ask its person for a permission. Their hook
 * lines name the moment `start`, which the gate always lets through. Undefined for any other event.
 */
export function showsPrompt(input: Record<string, unknown>): boolean | undefined {
  if (input.hook_event_name === "PermissionRequest") return true;
  if (input.hook_event_name !== "Notification") return undefined;
  return input.notification_type === "permission_prompt" || input.notification_type === "ToolPermission";
}

/** A question may be followed by the choices, but not by much else. */
const QUESTION_CHARACTERS = 600;

/** hooks/gate.sh lets every message with one of these marks through. One in code or in a URL asks nothing. */
export function asksSomething(message = ""): boolean {
  const prose = message.replace(/```.*?```|`[^`\n]*`/gs, "");
  return /\?(?![^\s*_)"'\u201d\u2019])|[\uff1f\u061f]/.test(prose.slice(-QUESTION_CHARACTERS));
}

/** For a host with one event for each moment. `differences` gives what its input says in other ways than Claude Code's. */
export function parserOf(
  events: Record<string, Moment>,
  differences: (input: Record<string, unknown>, moment: Moment) => Partial<HookCall> & Pick<HookCall, "isMuted">,
): HookDialect["parse"] {
  return (input, moment) => {
    // Not every host names the event, but the hook line names its moment.
    const event = Object.keys(events).find((name) => events[name] === moment);
    if (!event || !moment) return undefined;
    const usual = {
      session: textAt(input, "session_id"),
      cwd: textAt(input, "cwd"),
      transcript: textAt(input, "transcript_path"),
    };
    const { session, ...rest } = { ...usual, ...differences(input, moment) };
    return session ? { event, moment, session, isNewWindow: false, isContextNew: false, ...rest } : undefined;
  };
}

/** Codex drops the whole reply if it has any other top-level key. */
export function addedContext({ event }: HookCall, { text, bell }: { text?: string; bell?: string }): HookReply {
  return {
    stdout: { hookSpecificOutput: { hookEventName: event, additionalContext: text, watchPaths: bell && [bell] } },
  };
}

/** For a host that ignores added context at a stop. */
export function contextOrBlock(call: HookCall, news: { text?: string }): HookReply {
  return call.moment === "stop" ? { stdout: { decision: "block", reason: news.text } } : addedContext(call, news);
}
