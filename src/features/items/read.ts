import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import type { Text } from "../../base/text.ts";
import {
  acknowledgements,
  type InboxItem,
  type InboxView,
  inboxOf,
  listReceipts,
  viewInbox,
  withReceipts,
} from "../../board/inbox/inbox.ts";
import type { Post } from "../../board/model/post.ts";
import { isOpen, OPEN_STATUSES, type Task } from "../../board/model/task.ts";
import { countOf } from "../../board/model/task-table.ts";
import { type CallerView, isVisible, type Placed } from "../../board/model/view.ts";
import { postReceipts, waitingPosts } from "../../board/posts/post-inbox.ts";
import { askingRuns, runAskingFor } from "../../board/runs/requests.ts";
import { type Context, callerViewOf, noteGlance, noteRead } from "../../context/context.ts";
import { wholeText } from "../../store/board-store.ts";
import { requireTask } from "./find.ts";

/** What it shows is acknowledged, once the reply has been given. */
export interface Inbox extends InboxView {
  /** How many older items went to the archive unseen. */
  missed: number;
  /** Guidance, messages and checkpoints. They come first, and are not part of `total`. */
  posts: Post[];
  waitingPosts: Post[];
  /** The whole text of each request among those shown. */
  requests?: string[];
}

export async function inbox(context: Context, limit = Number.POSITIVE_INFINITY): Promise<Inbox> {
  const view = await summary(context, limit);
  if (view.missed > 0 && limit > 0)
    await noteGlance(context, [{ type: "agent.caught_up", name: context.caller.actor.name }]);
  const requests = [];
  for (const { task, reason } of view.shown)
    if (reason === "permission") requests.push(...(await requestParts(task, context)));
  return { ...view, requests };
}

/** What the task's run asks the person for, if anything, for a reply that prints it whole. */
export async function requestParts(task: Task, context: Context): Promise<string[]> {
  if (!runAskingFor(task, context.store.state)) return [];
  return [(await import("./requests.ts")).presentRequest(task, context)];
}

/** A run stands still until its request is answered, so that comes first, and stays however often it has been seen. */
function withRequestsFirst(inbox: InboxView, view: CallerView, limit: number): InboxView {
  const ids = new Set(view.actor.name === HUMAN ? askingRuns(view.board).map(({ asking }) => asking?.task) : []);
  const tasks = [...ids].flatMap((id) => view.board.tasks.get(id ?? "") ?? []).filter((task) => isVisible(task, view));
  if (tasks.length === 0) return inbox;
  const counted = inboxOf(view, tasks);
  const first = tasks.map((task): InboxItem => {
    const notices = counted.find((item) => item.task === task)?.notices ?? [];
    return { task, reason: "permission", notices };
  });
  const shown = [...first, ...inbox.shown.filter(({ task }) => !ids.has(task.id))].slice(0, limit);
  return { ...inbox, shown, total: inbox.total + tasks.length - counted.length };
}

/** The same for a reply that does not mention `missed`. */
export async function summary(context: Context, limit: number): Promise<Inbox> {
  const callerView = callerViewOf(context);
  const waiting = waitingPosts(callerView);
  const posts = waiting.slice(0, limit);
  const view = withRequestsFirst(viewInbox(callerView, limit), callerView, limit);
  const missed = callerView.board.agents.get(callerView.actor.name)?.missed ?? 0;
  const { shown, receipts } = listed(view.shown, context, callerView);
  await (limit === 0 ? noteGlance : noteRead)(context, [...receipts, ...postReceipts(posts, callerView)]);
  return { ...view, shown, missed, posts, waitingPosts: waiting };
}

/** The inbox without its posts, which go on waiting. */
export async function inboxTasks(context: Context): Promise<Task[]> {
  const view = callerViewOf(context);
  const { shown, receipts } = listed(viewInbox(view, Number.POSITIVE_INFINITY).shown, context, view);
  await noteRead(context, receipts);
  return shown.map(({ task }) => task);
}

function listed(items: InboxItem[], { isReadOnly }: Context, view: CallerView) {
  const receipts = items.map(({ task }) => (isReadOnly ? [] : listReceipts(task, view)));
  const shown = items.map((item, index) => ({
    ...item,
    task: withReceipts(item.task, receipts[index] ?? [], view),
  }));
  return { shown, receipts: receipts.flat() };
}

export async function show(context: Context, id: string | undefined): Promise<Task> {
  const view = callerViewOf(context);
  const task = await requireTask(context, id ?? onlyTask(context), view);
  const receipts = context.isReadOnly ? [] : acknowledgements([task], view);
  await noteRead(context, receipts);
  return withReceipts(task, receipts, view);
}

/** The task meant by `show` or `wait` without an id: the one in the inbox, or else the one that is open. */
export function onlyTask(context: Context): string {
  const view = callerViewOf(context);
  const waiting = viewInbox(view, Number.POSITIVE_INFINITY).shown.map(({ task }) => task);
  const tasks = waiting.length > 0 ? waiting : openTasks(context);
  const [only] = tasks;
  if (only && tasks.length === 1) return only.id;
  const next = "Run `agentbridge board`, then repeat the command with the task's id.";
  throw only
    ? new BridgeError("AMBIGUOUS", `${tasks.length} tasks could be meant.`, next)
    : new BridgeError("NOT_FOUND", "No task is open.", next);
}

function openTasks(context: Context): Task[] {
  const view = callerViewOf(context);
  return view.board.tasks.values().filter((task) => isOpen(task) && isVisible(task, view));
}

export interface OpenCounts {
  /** By status. */
  counts: Record<string, number>;
  /** How many of them wait for other tasks. */
  blocked: number;
}

export function openCounts(context: Context): OpenCounts {
  const view = callerViewOf(context);
  const counts = Object.fromEntries(OPEN_STATUSES.map((status) => [status, 0]));
  let blocked = 0;
  const add = (task: Pick<Task, "status"> & Placed, amount: number, isHeld: unknown) => {
    if (!isOpen(task) || !isVisible(task, view)) return;
    counts[task.status] = (counts[task.status] ?? 0) + amount;
    if (isHeld) blocked += amount;
  };
  for (const task of view.board.tasks.loaded()) add(task, 1, task.held);
  view.board.tasks.eachUnread((summary, contents) => add(summary, countOf(contents), summary.isHeld));
  return { counts, blocked };
}

export function textOf({ store }: Context, text: Text): Promise<string> {
  return wholeText(store, text);
}
