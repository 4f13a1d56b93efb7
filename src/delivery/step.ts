import type { Phase } from "../board/landing/turn.ts";
import type { NoticeRef, Session } from "../board/model/board.ts";
import { type Carrier, isPost } from "../board/model/post.ts";
import type { Run } from "../board/model/run.ts";
import type { RunOptions } from "../board/model/run-options.ts";
import { endsByItself, type Hold, type Level, type Notice, type Task } from "../board/model/task.ts";
import type { Waiting } from "../board/runs/queue.ts";
import type { Waker } from "../hosts/common/host.ts";

export interface Item<About extends Carrier = Carrier> {
  about: About;
  notice: Notice;
}

export interface Batch {
  agent: string;
  project: string | null;
  workTree: string | undefined;
  permissions: Level;
  items: Item<Task>[];
  /** With either of these it is a run for one task alone. */
  options?: RunOptions;
  isReview?: true;
  /** The run whose job is to be done again. */
  lastAsk?: string;
}

/** Something for the courier to do, and from when. */
export type Step = { at: number } & (
  | { kind: "wake"; session: Session; waker: Waker; items: Item[] }
  | { kind: "launch"; batch: Batch }
  | { kind: "hold"; hold: Hold; items: Item[] }
  /** The pause or the budget that they are marked with holds them no longer. */
  | { kind: "lift"; items: Item[] }
  | { kind: "alert"; items: Item[] }
  /** With `machines`, for one of those to take them. */
  | { kind: "wait"; items: Item[]; machines?: string[] }
  /** With `beatAt`, nothing but the age of that heartbeat says that the supervisor or the driver has gone. */
  | { kind: "check"; run: Run; beatAt?: number }
  | { kind: "drive"; workflow: string; beatAt?: number }
  | { kind: "land"; task: string; phase: Phase; beatAt?: number; isDriven: boolean }
  | { kind: "adopt"; run: Run }
  | { kind: "housekeeping" }
);

/** Marks the items that do not bear this reason yet. */
export function hold(items: Item[], why: Hold): Step[] {
  const unmarked = items.filter(({ notice }) => notice.hold?.reason !== why.reason);
  return unmarked.length > 0 ? [{ kind: "hold", at: 0, hold: why, items: unmarked }] : [];
}

/** Whether it waits for the time at which a limit ends. */
export function isTimed(step: Step): boolean {
  if (!Number.isFinite(step.at)) return false;
  return step.kind === "adopt" || (step.kind === "wait" && step.items.some(({ notice }) => endsByItself(notice.hold)));
}

export function isAboutTask(item: Item): item is Item<Task> {
  return !isPost(item.about);
}

export function itemsOf(step: Step): Item[] {
  if ("run" in step || step.kind === "drive" || step.kind === "land" || step.kind === "housekeeping") return [];
  return step.kind === "launch" ? step.batch.items : step.items;
}

export function waitingItem({ about, notice }: Item): Waiting {
  return { id: about.id, agent: notice.to ?? "", priority: about.priority, since: notice.seq };
}

export function refOf({ about, notice }: Item): NoticeRef {
  return { task: about.id, seq: notice.seq, to: notice.to };
}

/** Infinity if there is none. A time that the data folder has made nonsense of does not count. */
export function soonest(steps: { at: number }[]): number {
  return steps.reduce((first, { at }) => (Number.isNaN(at) ? first : Math.min(first, at)), Number.POSITIVE_INFINITY);
}
