import { basename, dirname } from "node:path";
import { toName } from "../../base/input.ts";
import { MINUTE } from "../../base/time.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import {
  type ContextSize,
  hasReset,
  isWorthNoting,
  type QuotaReading,
  type QuotaWindow,
} from "../../board/model/meters.ts";
import { quotaOf } from "../../board/runs/quota.ts";
import { type Context, noteGlance } from "../../context/context.ts";
import type { Host } from "../../hosts/common/host.ts";
import { accountFolder } from "../../settings/accounts.ts";
import { hostOf } from "../../settings/config.ts";
import { realTarget } from "../../settings/paths.ts";

interface Meters {
  windows: QuotaWindow[];
  context?: ContextSize;
  /** Where the host keeps its settings and its login, if not in the usual place. */
  folder?: string;
}

/** An unchanged reading is stored again this often, so that it stays fresh. */
const RESTATE_AFTER = 15 * MINUTE;

/** Stores what a host has told its status line about the caller's session, where that is news. */
export async function noteMeters(
  context: Context,
  host: Host,
  { windows, context: size, folder }: Meters,
): Promise<void> {
  const { store, caller, config } = context;
  const { name, session } = caller.actor;
  const known = store.state.sessions.get(session ?? "");
  // A last redraw must not open the session again.
  if (known?.ended) return;
  // A session may have joined under any name, but the quota is that of the agent that runs would start.
  const agent = hostOf(name, config) === host ? name : (config.wired[host.name]?.name ?? host.name);
  const account = folder ? accountAt(folder, host, context) : undefined;
  const { readings } = quotaOf(store.state, agent, account, Date.now());
  const isAtWork = size !== undefined && size.tokens !== known?.context?.tokens;
  const news = windows.filter((window) =>
    isNews(
      window,
      readings.find((old) => old.name === window.name),
      isAtWork,
    ),
  );

  const events: BoardEvent[] = [];
  if (news.length > 0) events.push({ type: "quota.read", agent, account, source: "its status line", windows: news });
  // With the figure by which a later call can tell whether it has been at work since.
  if (session && size && (news.length > 0 || isWorthNoting(size, known?.context)))
    events.push({ type: "session.measured", session, context: size });
  await noteGlance(context, events);
}

/** An idle window repeats what it heard long ago, and use only grows until a reset. */
function isNews(window: QuotaWindow, old: QuotaReading | undefined, isAtWork: boolean): boolean {
  if (hasReset(window, Date.now())) return false;
  if (!old) return true;
  // A window that is at work may have logged in to another subscription.
  if (old.resetsAt !== window.resetsAt)
    return isAtWork || !(Date.parse(window.resetsAt ?? "") < Date.parse(old.resetsAt ?? ""));
  const isDue = isAtWork && window.usedPercent >= old.usedPercent && Date.now() - Date.parse(old.at) > RESTATE_AFTER;
  return isDue || Math.floor(window.usedPercent) > Math.floor(old.usedPercent);
}

function accountAt(folder: string, host: Host, { paths }: Context): string | undefined {
  return realTarget(dirname(folder)) === realTarget(accountFolder(host, "", paths))
    ? toName(basename(folder))
    : undefined;
}
