// What a task's moves mean for its code.

import { keepText } from "../../base/text.ts";
import type { EventContext, TaskChanged } from "../model/events.ts";
import { isOnItsWay, type Landing, type LandingNote } from "../model/landing.ts";
import { isOpen, type Task } from "../model/task.ts";
import { asksForReview } from "./effects.ts";

/** Sees every step of a task, after it has moved. */
export function followMove(task: Task, before: Task, event: TaskChanged, context: EventContext): void {
  const { action, landing: note = {} } = event;
  if (action === "comment" || !(task.landing || task.runWorktree || event.landing)) return;
  const landing: Landing = { ...task.landing };
  task.landing = landing;
  if (action === "undo") {
    task.notices = task.notices.filter(({ kind, to }) => kind !== "refused" || to !== context.actor.name);
    return void Object.assign(landing, { wants: "undo", due: true });
  }
  landing.hold = landing.behind = landing.isWriting = undefined;
  followStint(task, landing, note, context);
  if (note.parcel) {
    const { seq, offset } = context;
    landing.parcel = keepText(note.parcel, { seq, offset, event: context.event, path: ["landing", "parcel"] });
  }

  if ((action === "done" || action === "review") && (isOnItsWay(task) || landing.stint)) {
    landing.isHandedIn = landing.due = true;
    landing.check = undefined;
    if (asksForReview(event)) Object.assign(landing, { reviewer: task.reviewer, approvedRound: undefined });
  } else if (action === "approve") landing.approvedRound = landing.round ?? 0;
  else if (action === "return") {
    const counted = note.mending ? "conflicts" : "failures";
    Object.assign(landing, { [counted]: (landing[counted] ?? 0) + 1, mending: note.mending ?? landing.mending });
  } else if (action === "land") {
    Object.assign(landing, { wants: "land", reviewer: landing.reviewer ?? before.requiredReviewer });
    landing.isHandedIn ??= note.isHandIn;
    task.reviewer ??= landing.reviewer;
    if (note.mode) task.land = { ...task.land, mode: note.mode };
    if (note.isHere) task.land = { ...task.land, machine: context.machine };
  } else if (action === "landed")
    Object.assign(landing, { landed: note.landed ?? landing.landed, isUnlanded: undefined });
  else if (action === "undone") Object.assign(landing, { landed: undefined, stint: undefined, isUnlanded: true });
  else if (action === "reopen" || action === "reassign")
    landing.failures = landing.conflicts = landing.wants = undefined;

  if (!isOpen(task)) landing.wants = landing.mending = landing.warnedOf = undefined;
  if (task.status === "completed") landing.reviewer = undefined;
  if (isOnItsWay(task) || (!isOpen(task) && (task.runWorktree || before.landing?.isWriting))) landing.due = true;
}

/** A stint lasts while the task is `working`. What changes in the checkout at other times is not the task's doing. */
function followStint(task: Task, landing: Landing, { stint: place }: LandingNote, { at }: EventContext): void {
  const last = landing.stint;
  const isWorking = task.status === "working";
  const isOngoing = last !== undefined && !last.until;
  if (place && !isWorking) landing.stint = { ...place, since: last?.since ?? at, until: at };
  else if (
    isWorking &&
    !task.runWorktree &&
    (place ? !isOngoing || last.folder !== place.folder : last?.until && task.holder?.parked)
  ) {
    landing.stint = { ...(place ?? (last as NonNullable<typeof last>)), since: at, until: undefined };
    landing.ownFiles = landing.othersFiles = undefined;
  } else if (isOngoing && !isWorking) landing.stint = { ...last, until: at };
  if (landing.stint !== last) landing.due = true;
}
