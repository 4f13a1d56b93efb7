import type { BoardEvent } from "../board/events.ts";
import { badInput } from "../board/input.ts";
import { isVisible } from "../board/situation.ts";
import type { Task } from "../board/task.ts";
import { quoted } from "../board/text.ts";
import { DAY, HOUR, MINUTE, SECOND } from "../board/time.ts";
import { taskFinder } from "../store/board-store.ts";
import type { Commit } from "../store/format.ts";
import { newestFirst } from "../store/history.ts";
import { type Bridge, noteRead, situationOf } from "./bridge.ts";

export interface Activity {
  seq: number;
  at: string;
  by: string;
  event: BoardEvent | { type: "journal.recovered"; reason: string };
  task?: Task;
}

export interface ActivityRequest {
  since?: string;
  limit?: number;
  /** Every project's, not only this one's. */
  all?: boolean;
}

/** What has happened, oldest first. With a limit, the latest that many. */
export async function activity(
  bridge: Bridge,
  request: ActivityRequest,
): Promise<{ entries: Activity[]; hasMore: boolean }> {
  const since = request.since === undefined ? Number.NEGATIVE_INFINITY : parseSince(request.since);
  await noteRead(bridge);
  return collect(bridge, request, ({ at }) => Date.parse(at) >= since);
}

/** Hands over `past`, and then what happens after it, for as long as the caller keeps asking. */
export async function* followActivity(
  bridge: Bridge,
  request: ActivityRequest,
  past: Activity[],
): AsyncGenerator<Activity[]> {
  const { store } = bridge;
  let seen = store.position.seq;
  yield past;
  const watcher = await store.watch();
  try {
    for (;;) {
      await store.refresh();
      const after = seen;
      seen = store.position.seq;
      if (seen > after) yield (await collect(bridge, { all: request.all }, ({ seq }) => seq > after)).entries;
      await watcher.changed();
    }
  } finally {
    await watcher.close();
  }
}

async function collect(
  bridge: Bridge,
  { limit, all }: ActivityRequest,
  isRecent: (commit: Commit<BoardEvent>) => boolean,
) {
  const { store, warn } = bridge;
  const situation = situationOf(bridge);
  const find = taskFinder(store);
  const entries: Activity[] = [];
  const commits = newestFirst(store.journal, store.position, ({ description }) =>
    warn(`The history is incomplete: ${description}.`),
  );
  for await (const commit of commits) {
    if (!isRecent(commit)) break;
    const { seq, at, actor, recovery } = commit;
    const events: Activity["event"][] = recovery
      ? [{ type: "journal.recovered", reason: recovery.reason }]
      : commit.events;
    for (const event of events.toReversed()) {
      if (isBookkeeping(event)) continue;
      const task = "task" in event ? await find(event.task) : undefined;
      const isElsewhere = task
        ? !isVisible(task, situation)
        : event.type === "project.added" && event.name !== (situation.project ?? event.name);
      if (isElsewhere && !all) continue;
      if (entries.length === limit) return { entries: entries.reverse(), hasMore: true };
      entries.push({ seq, at, by: actor.name, event, task });
    }
  }
  return { entries: entries.reverse(), hasMore: false };
}

function isBookkeeping(event: Activity["event"]): boolean {
  if (event.type === "delivery.attempted") return event.outcome === "dispatching" && event.channel !== "wake";
  return /^(session|run)\./.test(event.type) || event.type === "agent.caught_up" || event.type === "task.restored";
}

const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

function parseSince(input: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?)\s*([smhdw])$/i.exec(input.trim()) ?? [];
  if (amount) return Date.now() - Number(amount) * (UNITS[unit.toLowerCase()] ?? 0);
  // Only ISO dates: `Date.parse` would guess at 01/02/2026. A date alone starts at local midnight, as a time is local.
  const iso = /^\d{4}-\d\d-\d\d([T ]\d\d:.*)?$/.exec(input.trim());
  const time = iso ? Date.parse(iso[1] ? iso[0] : `${iso[0]}T00:00`) : Number.NaN;
  if (!Number.isNaN(time)) return time;
  throw badInput(
    `${quoted(input, 60)} is not a time.`,
    "Give an age such as 30m, 2h or 7d, or a date such as 2026-03-01T14:00.",
  );
}
