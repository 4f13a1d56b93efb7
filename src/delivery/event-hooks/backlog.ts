// What the user's event hooks have not been told yet. The journal is the queue, and a cursor says how far they are.

import { createHash } from "node:crypto";
import { lstatSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { noteUnlessMissing } from "../../base/faults.ts";
import { DAY, isoTime } from "../../base/time.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { type Milestone, milestonesIn, NEEDS_YOU, nameOf } from "../../board/tasks/milestones.ts";
import type { EventHook, Settings } from "../../settings/config.ts";
import { nextAllowedAt } from "../../settings/hourly-count.ts";
import type { Paths } from "../../settings/paths.ts";
import type { BoardStore } from "../../store/board-store.ts";
import type { Commit } from "../../store/journal/format.ts";
import { newestFirst } from "../../store/journal/history.ts";
import { replaceFile } from "../../system/files.ts";

/** One run of one hook. */
export interface Call {
  hook: EventHook;
  milestone: Milestone;
  /** The same for every hook, and if the call is repeated. */
  id: string;
  at: string;
  by: string;
  /** Where the hooks are once it is made. */
  cursor: Cursor;
}

interface Cursor {
  commit: string | null;
  /** How many of that commit's calls have been made, if not all. */
  made?: number;
  /** When that commit was made, or passed over. */
  at?: string;
}

/** Ends a loop of hooks that set each other off. What is over it waits. */
export const RUNS_PER_HOUR = 1000;
export const LOCK_STALE_MS = 5000;
/** Every command reads the commits after the cursor, so it is moved on now and then. */
const MAX_LAG = 100;

/** These are most of a working session's commits, and leave nothing for the person to do. */
const ROUTINE =
  /^(session\.(seen|told|alive|cleared|measured)|delivery\.acknowledged|files\.\w+|quota\.read|constitution\.read)$/;

export function hooksFolder({ trusted }: Paths): string {
  return join(trusted, "event-hooks");
}

/** Beside `config.json`, where no sandboxed agent can have a call repeated or left out. Several boards may share that. */
export function cursorPath(paths: Paths): string {
  return join(hooksFolder(paths), digest(paths.data));
}

/** Whether a courier has to start for them. */
export async function areHooksDue(store: BoardStore, settings: Settings): Promise<boolean> {
  const { paths } = settings;
  const lock = lstatSync(`${cursorPath(paths)}.lock`, { throwIfNoEntry: false });
  if (lock && Math.abs(Date.now() - lock.mtimeMs) < LOCK_STALE_MS) return false;
  let lag = 0;
  const hearsOfNeeds = settings.config.eventHooks.some(({ on }) => on.includes(NEEDS_YOU));
  for await (const { calls, events } of newestCalls(store, settings)) {
    const mayBeNeeded = hearsOfNeeds && events.some(({ type }) => !ROUTINE.test(type));
    if (calls.length > 0 || mayBeNeeded || ++lag > MAX_LAG)
      return nextAllowedAt("event-hook-runs", paths, RUNS_PER_HOUR) <= Date.now();
  }
  return false;
}

/** Oldest first. */
export async function backlogOf(store: BoardStore, settings: Settings): Promise<Call[]> {
  const commits: Call[][] = [];
  for await (const { calls } of newestCalls(store, settings)) commits.push(calls);
  return commits.reverse().flat();
}

export function moveCursor(cursor: Cursor, { config, paths }: Settings): void {
  const json = JSON.stringify({ at: isoTime(Date.now()), ...cursor, hooks: digest(config.eventHooks) });
  replaceFile(cursorPath(paths), (temporary) => writeFileSync(temporary, json));
}

/** For each commit that the hooks have not finished with, the calls that are left, and its events. */
async function* newestCalls(
  store: BoardStore,
  settings: Settings,
): AsyncGenerator<{ calls: Call[]; events: BoardEvent[] }> {
  const cursor = readCursor(settings);
  // Hooks that are new hear nothing of what came before them, nor do any of the past of a board that has been replaced.
  // The day allows for clocks that differ.
  const since = cursor
    ? (Date.parse(cursor.at ?? "") || Date.now()) - DAY
    : Math.floor(statSync(settings.paths.config).ctimeMs);
  for await (const commit of newestFirst(store.journal, store.position, () => {})) {
    if (Date.parse(commit.at) < since) return;
    const calls = callsFor(commit, settings.config.eventHooks);
    const { id, events } = commit;
    if (id !== cursor?.commit) yield { calls, events };
    else return cursor.made === undefined ? undefined : yield { calls: calls.slice(cursor.made), events };
  }
}

function callsFor({ id, at, actor, events }: Commit<BoardEvent>, hooks: EventHook[]): Call[] {
  return events
    .flatMap(milestonesIn)
    .flatMap((milestone, index) =>
      hooks
        .filter(({ on }) => on.includes(nameOf(milestone)))
        .map((hook) => ({ hook, milestone, id: `${id}.${index}` })),
    )
    .map((call, index) => ({ ...call, at, by: actor.name, cursor: { commit: id, made: index + 1, at } }));
}

function readCursor({ config, paths }: Settings): Cursor | undefined {
  try {
    const stored = JSON.parse(readFileSync(cursorPath(paths), "utf8"));
    return stored.hooks === digest(config.eventHooks) ? stored : undefined;
  } catch (error) {
    noteUnlessMissing("reading how far the event hooks have come", error);
    return undefined;
  }
}

export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
