// Reads what Claude Code gives its status line command.
import { type ContextSize, isContextSize, type QuotaWindow } from "../../board/model/meters.ts";
import { textAt, valueAt } from "../common/host.ts";
import { quotaWindow } from "../common/quota-window.ts";

/** As in its own `used_percentage`, the last reply does not count. */
const PARTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];
const MAX_WINDOWS = 8;

export interface Status {
  session?: string;
  cwd?: string;
  /** Only with a subscription, and after the first reply. */
  windows: QuotaWindow[];
  context?: ContextSize;
}

export function parseStatus(input: unknown): Status {
  const windows = Object.entries(valueAt(input, "rate_limits") ?? {}).flatMap(([name, limit]) =>
    quotaWindow(name, valueAt(limit, "used_percentage"), valueAt(limit, "resets_at")),
  );
  const figure = (...path: string[]) => Number(valueAt(input, "context_window", ...path)) || 0;
  const context = {
    tokens: PARTS.reduce((sum, part) => sum + figure("current_usage", part), 0),
    window: figure("context_window_size") || undefined,
  };
  return {
    session: textAt(input, "session_id"),
    cwd: textAt(input, "cwd"),
    windows: windows.slice(0, MAX_WINDOWS),
    context: context.tokens > 0 && isContextSize(context) ? context : undefined,
  };
}
