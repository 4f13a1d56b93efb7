// What board.json says of a task outside its own line, so that most commands need not read that line.

import { HUMAN } from "../../base/names.ts";
import { namesWithInterest } from "../inbox/inbox.ts";
import { mayNeedDriver } from "../landing/turn.ts";
import type { Notice, Task } from "../model/task.ts";
import { type Contents, type Outline, PARTICULARS, type Summary } from "../model/task-table.ts";
import { timesToLookAt } from "../oversight/look-at.ts";
import { patienceWithHolder } from "../oversight/oversight.ts";

/** Raise this with any change to what a label says. The pages of a file with another number are all read. */
export const LABELS = 3;

const IS_PARTICULAR: ReadonlySet<string> = new Set(PARTICULARS);

export interface Labelled {
  task: Task;
  json: string;
  outline: Outline;
  outlineKey: string;
  summary: Summary;
  summaryKey: string;
  contents: Contents;
}

/** A process that lives on writes the same tasks again and again, and few have changed in between. */
const known = new WeakMap<Task, Labelled>();

export function labelled(task: Task): Labelled {
  const json = JSON.stringify(task);
  const last = known.get(task);
  if (last?.json === json) return last;
  const [outline, summary] = [outlineOf(task), summaryOf(task)];
  const keys = { outlineKey: JSON.stringify(outline), summaryKey: JSON.stringify(summary) };
  const fresh = { task, json, outline, summary, ...keys, contents: contentsOf(task) };
  known.set(task, fresh);
  return fresh;
}

/** Every `seq` in it is zero. */
function outlineOf(task: Task): Outline {
  const { notices, holder, landing, reported } = task;
  const outline: Record<string, unknown> = {};
  // In one order, since the text of an outline says which page it belongs in.
  for (const field of Object.keys(task).sort())
    if (!IS_PARTICULAR.has(field)) outline[field] = task[field as keyof Task];
  const { due, driver, behind, hold, mending, isUnlanded, stint, landed } = landing ?? {};
  const place = stint && { folder: stint.folder };
  const reduced: Pick<Outline, "notices" | "holder" | "landing" | "reported"> = {
    notices: notices.map(({ at, entry, ...notice }) => ({ ...notice, seq: 0 })),
    holder: holder && withoutTime(holder),
    landing: landing && { due, driver, behind, hold, mending, isUnlanded, stint: place, landed: landed && {} },
    reported: reported && Object.fromEntries(Object.keys(reported).map((cause) => [cause, true])),
  };
  return Object.assign(outline, reduced) as unknown as Outline;
}

function summaryOf(task: Task): Summary {
  const { status, project, sentFrom, from, held, holder, notices, landing, displaced, seenBy } = task;
  return {
    status,
    project,
    sentFrom,
    from: sentFrom === undefined ? "" : from,
    isHeld: held && true,
    names: namesWithInterest(task),
    isWatched: notices.some(mayNeedCourier) || held?.chain !== undefined || mayNeedDriver(task) || undefined,
    isUnannounced: notices.some(({ to, alerted }) => to === HUMAN && !alerted) || undefined,
    workedIn: status === "working" ? landing?.stint?.folder : undefined,
    hasDisplaced: displaced && true,
    isSeenByRun: seenBy?.run !== undefined || undefined,
    worker: status === "working" && holder ? { ...withoutTime(holder), patience: patienceWithHolder(task) } : undefined,
  };
}

function mayNeedCourier({ wake, hold, chain }: Notice): boolean {
  return Boolean(wake || hold || chain);
}

function withoutTime<Of extends { since: string }>({ since, ...rest }: Of): Omit<Of, "since"> {
  return rest;
}

function contentsOf(task: Task): Contents {
  return { ids: [Number(task.id)], after: task.after?.map(Number), lookAt: spanOf(timesToLookAt(task)) };
}

export function joinContents(parts: Contents[]): Contents {
  const after = new Set(parts.flatMap((part) => part.after ?? []));
  return {
    ids: parts.flatMap((part) => part.ids).sort((a, b) => a - b),
    after: after.size > 0 ? [...after] : undefined,
    lookAt: spanOf(parts.flatMap((part) => part.lookAt ?? [])),
  };
}

function spanOf(times: number[]): Contents["lookAt"] {
  return times.length > 0 ? [Math.min(...times), Math.max(...times)] : undefined;
}
