// What Codex tells of the quota and the context. Its session files use snake case, and `app-server` camel case.
import { textAt, valueAt } from "../common/host.ts";
import { quotaWindow } from "../common/quota-window.ts";
import type { AgentEvent, LaunchContext, LaunchRequest } from "../launch/launcher.ts";
import { recordsSince } from "../launch/session-file.ts";
import { contextIn, numberAt, troubleOf } from "../launch/stream.ts";
import { CodexRpc } from "./rpc.ts";

/** As Claude Code names them. */
const NAME_OF_MINUTES: Record<number, string> = { 300: "five_hour", 10080: "seven_day" };

/** Asks its app-server, which needs a ChatGPT login to answer. */
export async function readQuota({ args }: LaunchRequest, context: LaunchContext): Promise<void> {
  const rpc = new CodexRpc(context, ["app-server", ...settingArgs(args)]);
  rpc
    .greet()
    .then(() => rpc.call("account/rateLimits/read"))
    .then(
      (reply) => quotaIn(valueAt(reply, "rateLimits")).forEach(context.emit),
      (error: Error) => context.emit({ type: "error", ...troubleOf(error.message) }),
    )
    .finally(() => rpc.agent.dismiss());
  await rpc.agent.ended;
}

/** The user's arguments may be meant for `exec`. Only these are common to both commands. */
function settingArgs(args: string[]): string[] {
  const isFlag = (arg: string | undefined) => arg === "-c" || arg === "--config";
  return args.filter((arg, index) => isFlag(arg) || isFlag(args[index - 1]) || arg.startsWith("--config="));
}

export function quotaIn(snapshot: unknown): AgentEvent[] {
  // The others are the extra limits of single models.
  if ((textAt(snapshot, "limitId") ?? textAt(snapshot, "limit_id") ?? "codex") !== "codex") return [];
  const windows = ["primary", "secondary"].flatMap((rank) => {
    const figure = (camel: string, snake: string) => numberAt(snapshot, rank, camel) ?? numberAt(snapshot, rank, snake);
    const name = NAME_OF_MINUTES[figure("windowDurationMins", "window_minutes") ?? 0] ?? rank;
    return quotaWindow(name, figure("usedPercent", "used_percent"), figure("resetsAt", "resets_at"));
  });
  return windows.length > 0 ? [{ type: "quota", windows }] : [];
}

/** What a session has used so far, as `exec` would print it. */
export function recordedTotal(file: string | undefined): unknown {
  return recordsSince(file, '"type":"token_count"', new Date(0))
    .map((record) => valueAt(record, "payload", "info", "total_token_usage"))
    .findLast(Boolean);
}

/** `exec` prints neither, but records both after each request. */
export function recordedMeters(file: string | undefined, since: Date): AgentEvent[] {
  const counts = recordsSince(file, '"type":"token_count"', since).map((record) => valueAt(record, "payload"));
  const contexts = counts.flatMap((count) =>
    contextIn(
      numberAt(count, "info", "last_token_usage", "total_tokens"),
      numberAt(count, "info", "model_context_window"),
    ),
  );
  return [...counts.flatMap((count) => quotaIn(valueAt(count, "rate_limits"))).slice(-1), ...contexts.slice(-1)];
}
