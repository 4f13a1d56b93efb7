import { parseSince } from "../../base/since.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import type { Post } from "../../board/model/post.ts";
import type { Task } from "../../board/model/task.ts";
import { isVisible } from "../../board/model/view.ts";
import { type Context, callerViewOf, noteRead } from "../../context/context.ts";
import { type BoardStore, taskFinder } from "../../store/board-store.ts";
import type { Commit } from "../../store/journal/format.ts";
import { newestFirst } from "../../store/journal/history.ts";
import { findPost } from "../../store/post-shards.ts";

export interface Activity {
  seq: number;
  at: string;
  by: string;
  event: BoardEvent | { type: "journal.recovered"; reason: string };
  task?: Task;
  post?: Post;
  /** How many more tasks had the same happen to them in this commit. */
  others?: number;
}

export interface ActivityRequest {
  since?: string;
  limit?: number;
  /** Every project's, not only this one's. */
  all?: boolean;
}

/** What has happened, oldest first. With a limit, the latest that many. */
export async function activity(
  context: Context,
  request: ActivityRequest,
): Promise<{ entries: Activity[]; hasMore: boolean }> {
  const since = request.since === undefined ? Number.NEGATIVE_INFINITY : parseSince(request.since);
  await noteRead(context);
  return collect(context, request, ({ at }) => Date.parse(at) >= since);
}

/** Hands over `past`, and then what happens after it, for as long as the caller keeps asking. */
export async function* followActivity(
  context: Context,
  request: ActivityRequest,
  past: Activity[],
): AsyncGenerator<Activity[]> {
  const { store } = context;
  let seen = store.position.seq;
  yield past;
  const watcher = await store.watch();
  try {
    for (;;) {
      await store.refresh();
      const after = seen;
      seen = store.position.seq;
      if (seen > after) yield (await collect(context, { all: request.all }, ({ seq }) => seq > after)).entries;
      await watcher.changed();
    }
  } finally {
    await watcher.close();
  }
}

async function collect(
  context: Context,
  { limit, all }: ActivityRequest,
  isRecent: (commit: Commit<BoardEvent>) => boolean,
) {
  const { store, warn } = context;
  const view = callerViewOf(context);
  const find = taskFinder(store);
  const entries: Activity[] = [];
  const commits = newestFirst(store.journal, store.position, ({ description }) =>
    warn(`The history is incomplete: ${description}.`),
  );
  for await (const commit of commits) {
    if (!isRecent(commit)) break;
    for await (const entry of entriesOf(commit, store, find)) {
      const item = entry.task ?? entry.post;
      const isElsewhere = item ? !isVisible(item, view) : isInOtherProject(entry.event, view.project);
      if (isElsewhere && !all) continue;
      if (entries.length === limit) return { entries: entries.reverse(), hasMore: true };
      entries.push(entry);
    }
  }
  return { entries: entries.reverse(), hasMore: false };
}

/** What one commit did, the last event first. */
export async function* entriesOf(
  { seq, at, actor, recovery, events }: Commit<BoardEvent>,
  store: BoardStore,
  find: (id: string) => Promise<Task | undefined>,
): AsyncGenerator<Activity> {
  const all: Activity["event"][] = recovery ? [{ type: "journal.recovered", reason: recovery.reason }] : events;
  const others = withOthersLikeIt(all, store);
  for (const event of [...others.keys()].reverse()) {
    if (isBookkeeping(event)) continue;
    const task = "task" in event ? await find(event.task) : undefined;
    const id = "post" in event ? event.post : "task" in event && !task ? event.task : undefined;
    const post = id === undefined ? undefined : await findPost(store, id);
    yield { seq, at, by: actor.name, event, task, post, others: others.get(event) };
  }
}

/** A wake or a limit that is for many tasks is one line, which has the first of them. */
function withOthersLikeIt(events: Activity["event"][], { state }: BoardStore): Map<Activity["event"], number> {
  const firsts = new Map<unknown, Activity["event"]>();
  const others = new Map<Activity["event"], number>();
  for (const event of events) {
    const isSetback = event.type === "delivery.attempted" && ["retry_wait", "failed"].includes(event.outcome);
    const task = isSetback || event.type === "delivery.renewed" ? state.tasks.get(event.task) : undefined;
    const likeness = task ? JSON.stringify({ ...event, task: task.project, seq: 0 }) : event;
    const first = firsts.get(likeness) ?? event;
    firsts.set(likeness, first);
    others.set(first, (others.get(first) ?? -1) + 1);
  }
  return others;
}

function isInOtherProject(event: Activity["event"], here: string | null): boolean {
  const project = event.type === "project.added" ? event.name : "project" in event ? event.project : null;
  return here !== null && project !== null && project !== here;
}

const BOOKKEEPING =
  /^(session|run|workflow|step|quota|machine)\.|^(agent\.caught_up|(task|post)\.restored|post\.archived|advisor\.seen|files\.edited|landing\.(driven|placed|recorded|writing))$/;

function isBookkeeping(event: Activity["event"]): boolean {
  if (event.type === "delivery.attempted") return event.outcome === "dispatching" && event.channel !== "wake";
  return BOOKKEEPING.test(event.type) && event.type !== "run.asked";
}
