// What Claude Code's stream tells of the quota and the context.
import type { QuotaWindow } from "../../board/model/meters.ts";
import { textAt, valueAt } from "../common/host.ts";
import { quotaWindow } from "../common/quota-window.ts";
import type { AgentEvent } from "../launch/launcher.ts";
import { contextOf, numberAt } from "../launch/stream.ts";
import { fromApi } from "./usage.ts";

/** Asks for the window, which it otherwise gives only with its result. A summary costs no request. */
export const WINDOW_REQUEST = {
  type: "control_request",
  request_id: "window",
  request: { subtype: "get_context_usage", detail: "summary" },
};

/** Returns the function that gives the events for each line of one launch. */
export function claudeMeters(lastWindow: number | undefined) {
  let window = lastWindow;
  let model = "";
  let figures = {};

  function readPiece(event: unknown): AgentEvent[] {
    if (textAt(event, "type") === "message_start") figures = { ...(valueAt(event, "message", "usage") as object) };
    if (textAt(event, "type") !== "message_delta") return [];
    const counted = Object.entries(valueAt(event, "usage") ?? {}).filter(([, amount]) => amount);
    figures = { ...figures, ...Object.fromEntries(counted) };
    return contextOf(fromApi(figures), window);
  }

  function learn(told: number | undefined): AgentEvent[] {
    if (!told || told === window) return [];
    window = told;
    return contextOf(fromApi(figures), window);
  }

  return (line: Record<string, unknown>): AgentEvent[] => {
    if (line.subtype === "init") model = textAt(line, "model") ?? "";
    if (line.type === "stream_event" && !line.parent_tool_use_id) return readPiece(line.event);
    if (line.type === "result") return learn(numberAt(line, "modelUsage", model, "contextWindow"));
    if (line.type === "control_response") return learn(numberAt(line, "response", "response", "rawMaxTokens"));
    const windows = line.type === "rate_limit_event" ? windowsIn(line.rate_limit_info) : [];
    return windows.length > 0 ? [{ type: "quota", windows }] : [];
  };
}

function windowsIn(info: unknown): QuotaWindow[] {
  const windowOf = (name: string, limit: unknown, used = numberAt(limit, "utilization")) =>
    quotaWindow(name, used && 100 * used, valueAt(limit, "resetsAt"));
  const all = Object.entries(valueAt(info, "unifiedWindows") ?? {}).flatMap(([name, limit]) => windowOf(name, limit));
  // The limit that binds may be one of a single model. Older releases name only that, and count it only near its end.
  const name = textAt(info, "rateLimitType");
  const isSpent = textAt(info, "status") === "rejected" && numberAt(info, "resetsAt");
  const binding = name ? windowOf(name, info, isSpent ? 1 : undefined) : [];
  return [...new Map((isSpent ? [...all, ...binding] : [...binding, ...all]).map((one) => [one.name, one])).values()];
}
