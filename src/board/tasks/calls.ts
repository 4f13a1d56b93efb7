// A verdict belongs to one hand-in, and an answer to one question. Both are counted from 1, and never begin again.

import { BridgeError } from "../../base/errors.ts";
import type { Action } from "../model/lifecycle.ts";
import type { Task, ThreadEntry } from "../model/task.ts";
import { type CallerView, ownRun } from "../model/view.ts";

/** On lines, with one verdict. */
export const MAX_COMMENTS = 100;
export const MAX_COMMENT_CHARACTERS = 8000;

/** What the caller had before it. */
export interface Meant {
  round?: number;
  question?: number;
}

export function isHandIn({ kind }: ThreadEntry): boolean {
  return kind === "review" || kind === "result";
}

/** How often it has been handed in. Files that `land` finds mended count as a round too. */
export function roundOf({ thread = [], landing = {} }: Task): number {
  const isUnread = landing.isHandedIn === true && landing.wants !== "land";
  return Math.max(thread.filter(isHandIn).length, (landing.round ?? 0) + Number(isUnread));
}

export function questionOf({ thread = [] }: Task): number {
  return thread.filter(({ kind }) => kind === "question").length;
}

/** Those since its author last handed it in. */
export function lineCommentsOf({ thread = [] }: Task): ThreadEntry[] {
  return thread.slice(thread.findLastIndex(isHandIn) + 1).filter(({ line }) => line !== undefined);
}

/** Refuses a step that was meant for another hand-in or question than the one that stands. */
export function objectionOfAge(task: Task, action: Action, meant: Meant, view: CallerView): BridgeError | undefined {
  const isVerdict = action === "approve" || action === "changes";
  if (!isVerdict && action !== "answer" && action !== "land" && action !== "comment") return undefined;
  const [noun, kind, latest] =
    action === "answer"
      ? (["question", "question", questionOf(task)] as const)
      : (["round", "review", roundOf(task)] as const);
  const named = meant[noun];
  const isUnseen = (isVerdict || action === "answer") && hasSeenOnlyEarlier(task, kind, view);
  if (named === undefined ? !isUnseen : named === latest) return undefined;
  const { id, landing } = task;
  const since = named !== undefined && named > 0 && named < latest ? ` --since ${named}` : "";
  const reading = noun === "round" && landing ? `diff ${id}${since}` : `show ${id}`;
  const cause = named === undefined ? "which you have not been shown" : `and this was for ${noun} ${named}`;
  return new BridgeError(
    "CONFLICT",
    `Task ${id} is at ${noun} ${latest}, ${cause}. Nothing was stored.`,
    `Read \`agentbridge ${reading}\`, and repeat this with ${noun} ${latest}.`,
  );
}

/** A caller that has read none of them, such as a script, means whichever stands. */
function hasSeenOnlyEarlier(task: Task, kind: "review" | "question", view: CallerView): boolean {
  const { name, session = "" } = view.actor;
  const unread = task.notices.find((notice) => notice.kind === kind && notice.to === name);
  if (!unread || unread.entry === undefined || unread.told?.includes(session)) return false;
  if (ownRun(view)?.items.some((item) => item.task === task.id && item.seq === unread.seq)) return false;
  const { by, entry = -1 } = task.lastRead ?? {};
  return by === name && entry < unread.entry && task.thread?.[entry]?.kind === task.thread?.[unread.entry]?.kind;
}
