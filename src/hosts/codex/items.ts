// Reads the items of a Codex turn. `exec` spells their names in snake case, and `app-server` in camel case.
import { MINUTE } from "../../base/time.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, Trouble } from "../launch/launcher.ts";
import { numberAt, troubleOf } from "../launch/stream.ts";

/** Codex leaves out a command that its sandbox has stopped, although part of it may have taken effect. */
export const UNREPORTED_CALL: AgentEvent = { type: "tool", name: "unreported" };

export function kindOf(item: unknown): string {
  return (textAt(item, "type") ?? "").replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);
}

/** Follows the tool calls of one launch, some of which are reported only once they have ended. */
export class CodexCalls {
  hasAny = false;
  readonly #open = new Set<string | undefined>();
  readonly #asked: ReadonlySet<string | undefined> | undefined;

  /** `asked` has the calls whose denials it leaves out. */
  constructor(asked?: ReadonlySet<string | undefined>) {
    this.#asked = asked;
  }

  read(item: unknown, hasEnded: boolean): AgentEvent[] {
    const call = callOf(item);
    if (!call) return [];
    this.hasAny = true;
    const id = textAt(item, "id");
    const events: AgentEvent[] = this.#open.has(id) ? [] : [{ type: "tool", id, ...call }];
    if (!hasEnded) {
      // Calls that never end must not pile up.
      if (this.#open.size < 1000) this.#open.add(id);
      return events;
    }
    this.#open.delete(id);
    const status = textAt(item, "status") ?? "completed";
    if (status === "declined" && !this.#asked?.has(id)) events.push({ type: "denied", ...call });
    return [...events, { type: "tool_result", id, isError: status !== "completed", output: outputOf(item) }];
  }
}

function callOf(item: unknown): { name: string; input?: unknown } | undefined {
  const kind = kindOf(item);
  const only = (key: string) => ({ [key]: valueAt(item, key) });
  if (kind === "command_execution") return { name: "shell", input: only("command") };
  if (kind === "file_change") return { name: "apply_patch", input: only("changes") };
  if (kind === "web_search") return { name: kind, input: only("query") };
  if (!kind.endsWith("tool_call")) return undefined;
  const [server, tool = kind] = [textAt(item, "server"), textAt(item, "tool")];
  return { name: server ? `mcp__${server}__${tool}` : tool, input: valueAt(item, "arguments") };
}

function outputOf(item: unknown): string | undefined {
  return (
    textAt(item, "aggregated_output") ??
    textAt(item, "aggregatedOutput") ??
    textAt(item, "result", "content", "0", "text") ??
    textAt(item, "error", "message")
  );
}

/** A lapsed login and a workspace's limits name no status, and `exec` gives only their words. */
const STATUS_OF_WORDS: [RegExp, number][] = [
  [/access token could not be refreshed|^Missing environment variable/, 401],
  [/workspace is out of credits|hit your spend cap|reached its spend limit|spend limit exceeded/, 429],
];

/** `app-server` names the kind of an error. */
const STATUS_OF_KINDS: [RegExp, number][] = [
  [/^unauthorized$/, 401],
  [/^(usage|rate|\w+Spend)LimitExceeded$/, 429],
  [/^(contextWindowExceeded|sessionBudgetExceeded|modelNotFound|badRequest)$/, 400],
];

/** Only one process at a time may add to a thread. */
export function openThreadIn(words: string): Trouble | undefined {
  if (!words.includes("already has an active writer")) return undefined;
  return { code: "BAD_OPTION", message: "That session is open in Codex. Close it, or add --fork." };
}

export function codexTrouble(error: unknown): Trouble {
  const words = [textAt(error, "message") ?? "Codex reported an error.", textAt(error, "additionalDetails")];
  const message = words.filter(Boolean).join(": ");
  const kind = textAt(error, "codexErrorInfo");
  const status = kind
    ? STATUS_OF_KINDS.find(([kinds]) => kinds.test(kind))?.[1]
    : numberAt(Object.values(valueAt(error, "codexErrorInfo") ?? {})[0], "httpStatusCode");
  return openThreadIn(message) ?? troubleOf(message, status ?? statusIn(message), waitIn(message));
}

function statusIn(message: string): number | undefined {
  const named = /\bstatus:? (\d{3})\b/.exec(message)?.[1];
  return named ? Number(named) : STATUS_OF_WORDS.find(([words]) => words.test(message))?.[1];
}

/** A usage limit names its end in local time, to the minute: "8:20 PM" for today, or "Dec 31st, 2026 8:20 PM". */
function waitIn(message: string): number | undefined {
  const [, day, year, time] = /try again at (?:(\w{3} \d+)\w\w(, \d{4}) )?(\d+:\d\d [AP]M)/i.exec(message) ?? [];
  const wait = Date.parse(`${day ? day + year : new Date(Date.now()).toDateString()} ${time}`) + MINUTE - Date.now();
  return time && wait > 0 ? wait : undefined;
}
