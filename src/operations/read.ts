import { BridgeError } from "../board/errors.ts";
import {
  acknowledgements,
  type InboxItem,
  type InboxView,
  listReceipts,
  viewInbox,
  withReceipts,
} from "../board/inbox.ts";
import type { Post } from "../board/post.ts";
import { postReceipts, waitingPosts } from "../board/post-inbox.ts";
import { isVisible, type Situation } from "../board/situation.ts";
import { isOpen, OPEN_STATUSES, type Task } from "../board/task.ts";
import type { Text } from "../board/text.ts";
import { wholeText } from "../store/board-store.ts";
import { type Bridge, noteGlance, noteRead, situationOf } from "./bridge.ts";
import { requireTask } from "./find.ts";

/** What it shows is acknowledged, once the reply has been given. */
export interface Inbox extends InboxView {
  /** How many older items went to the archive unseen. */
  missed: number;
  /** Guidance, messages and checkpoints. They come first, and are not part of `total`. */
  posts: Post[];
  waitingPosts: Post[];
}

export async function inbox(bridge: Bridge, limit = Number.POSITIVE_INFINITY): Promise<Inbox> {
  const view = await summary(bridge, limit);
  if (view.missed > 0 && limit > 0)
    await noteGlance(bridge, [{ type: "agent.caught_up", name: bridge.caller.actor.name }]);
  return view;
}

/** The same for a reply that does not mention `missed`. */
export async function summary(bridge: Bridge, limit: number): Promise<Inbox> {
  const situation = situationOf(bridge);
  const waiting = waitingPosts(situation);
  const posts = waiting.slice(0, limit);
  const view = viewInbox(situation, limit);
  const missed = situation.board.agents.get(situation.actor.name)?.missed ?? 0;
  const { shown, receipts } = listed(view.shown, bridge, situation);
  await (limit === 0 ? noteGlance : noteRead)(bridge, [...receipts, ...postReceipts(posts, situation)]);
  return { ...view, shown, missed, posts, waitingPosts: waiting };
}

/** The inbox without its posts, which go on waiting. */
export async function inboxTasks(bridge: Bridge): Promise<Task[]> {
  const situation = situationOf(bridge);
  const { shown, receipts } = listed(viewInbox(situation, Number.POSITIVE_INFINITY).shown, bridge, situation);
  await noteRead(bridge, receipts);
  return shown.map(({ task }) => task);
}

function listed(items: InboxItem[], { isReadOnly }: Bridge, situation: Situation) {
  const receipts = items.map(({ task }) => (isReadOnly ? [] : listReceipts(task, situation)));
  const shown = items.map((item, index) => ({
    ...item,
    task: withReceipts(item.task, receipts[index] ?? [], situation),
  }));
  return { shown, receipts: receipts.flat() };
}

export async function show(bridge: Bridge, id: string | undefined): Promise<Task> {
  const situation = situationOf(bridge);
  const task = await requireTask(bridge, id ?? onlyTask(bridge), situation);
  const receipts = bridge.isReadOnly ? [] : acknowledgements([task], situation);
  await noteRead(bridge, receipts);
  return withReceipts(task, receipts, situation);
}

/** The task meant by `show` or `wait` without an id: the one in the inbox, or else the one that is open. */
export function onlyTask(bridge: Bridge): string {
  const situation = situationOf(bridge);
  const waiting = viewInbox(situation, Number.POSITIVE_INFINITY).shown.map(({ task }) => task);
  const tasks = waiting.length > 0 ? waiting : openTasks(bridge);
  const [only] = tasks;
  if (only && tasks.length === 1) return only.id;
  const next = "Run `agentbridge board`, then repeat the command with the task's id.";
  throw only
    ? new BridgeError("AMBIGUOUS", `${tasks.length} tasks could be meant.`, next)
    : new BridgeError("NOT_FOUND", "No task is open.", next);
}

function openTasks(bridge: Bridge): Task[] {
  const situation = situationOf(bridge);
  return situation.board.tasks.values().filter((task) => isOpen(task) && isVisible(task, situation));
}

export interface OpenCounts {
  /** By status. */
  counts: Record<string, number>;
  /** How many of them wait for other tasks. */
  blocked: number;
}

export function openCounts(bridge: Bridge): OpenCounts {
  const situation = situationOf(bridge);
  const counts = Object.fromEntries(OPEN_STATUSES.map((status) => [status, 0]));
  let blocked = 0;
  for (const [task, amount] of situation.board.tasks.census()) {
    if (!isOpen(task) || !isVisible(task, situation)) continue;
    counts[task.status] = (counts[task.status] ?? 0) + amount;
    if (task.held) blocked += amount;
  }
  return { counts, blocked };
}

export function textOf({ store }: Bridge, text: Text): Promise<string> {
  return wholeText(store, text);
}
