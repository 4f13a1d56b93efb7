import { HUMAN } from "../../base/names.ts";
import { keepText } from "../../base/text.ts";
import { raise } from "../inbox/evolve-delivery.ts";
import type { Board } from "../model/board.ts";
import type { EventContext } from "../model/events.ts";
import { isOnItsWay, type Landing, type LandingEvent, type LandingRecorded } from "../model/landing.ts";
import type { Actor, Task } from "../model/task.ts";
import { addEntry } from "./evolve-task.ts";
import { noteCheck } from "./note-history.ts";

/** More would make every command slower. A file that is not noted counts as the task's. */
export const MAX_NOTED_FILES = 200;

export function evolveLanding(board: Board, event: LandingEvent, context: EventContext): void {
  if (event.type === "files.edited") return void noteEdits(board, event, context.actor);
  const task = board.tasks.get(event.task);
  if (!task) return;
  const landing: Landing = { ...task.landing };
  task.landing = landing;
  switch (event.type) {
    case "landing.driven":
      landing.driver = event.driver;
      if (event.driver) landing.due = landing.behind = undefined;
      else landing.isWriting = undefined;
      if (event.driver && isSelfEnding(landing)) lift(task);
      return;
    case "landing.placed":
      task.runWorktree = event.worktree;
      if (event.worktree) landing.stint = undefined;
      landing.isUnlanded = event.isUnlanded;
      return;
    case "landing.recorded":
      return void noteRecord(task, landing, event, context);
    case "landing.checked":
      landing.check = { result: event.result, command: event.command };
      noteCheck(task, { ...landing.check, at: context.at });
      return;
    case "landing.held": {
      const { reason, folder, branch, body, quiet } = event;
      Object.assign(landing, { hold: { reason, folder, branch }, isWriting: undefined });
      if (!isSelfEnding(landing)) landing.wants = undefined;
      task.updatedAt = context.at;
      const entry = addEntry(task, "held", body, context);
      const names = quiet ? [] : new Set(reason === "waits" ? [task.from] : [task.from, HUMAN]);
      for (const to of names)
        raise(
          task,
          { kind: "held", to, entry, session: to === task.from ? task.fromSession : undefined, wake: true },
          context,
        );
      return;
    }
    case "landing.queued":
      landing.behind = event.behind;
      return;
    case "landing.writing":
      landing.isWriting = true;
      return;
    case "landing.refused": {
      landing.wants = undefined;
      const entry = addEntry(task, "refused", event.body, context);
      const to = task.thread?.findLast(({ kind }) => kind === "undo")?.by ?? task.from;
      raise(task, { kind: "refused", to, entry, session: to === task.from ? task.fromSession : undefined }, context);
      return;
    }
    case "landing.warned": {
      landing.warnedOf = [...(landing.warnedOf ?? []), event.other];
      const entry = addEntry(task, "overlap", event.body, context);
      raise(task, { kind: "overlap", to: task.to, entry, session: task.holder?.session }, context);
      return;
    }
  }
}

export function isSelfEnding({ hold }: Landing): boolean {
  return hold?.reason === "branch" || hold?.reason === "busy";
}

function lift(task: Task): void {
  if (task.landing) task.landing.hold = undefined;
  task.notices = task.notices.filter(({ kind }) => kind !== "held");
}

function noteRecord(task: Task, landing: Landing, event: LandingRecorded, context: EventContext): void {
  const { round, handIn, stands, parcel } = event;
  const address = (...path: string[]) => ({ seq: context.seq, offset: context.offset, event: context.event, path });
  landing.isUnlanded = stands === "unlanded" || undefined;
  if (stands === "in-place") landing.landed ??= { mode: stands };
  if (handIn) {
    const manifest = keepText(handIn.manifest, address("handIn", "manifest"));
    task.code = { ...task.code, handIn: { ...handIn, manifest, base: task.code?.start?.commit } };
  }
  if (parcel !== undefined || round !== undefined) landing.parcel = parcel && keepText(parcel, address("parcel"));
  if (round !== undefined) Object.assign(landing, { round, size: event.size, isHandedIn: undefined });
  if (isOnItsWay(task) || round !== undefined) landing.due = true;
}

/** The tasks that somebody is working on in this checkout. */
export function tasksAtWorkIn(workTree: string, { tasks }: Board): Task[] {
  return tasks.where(
    ({ status, landing }) => status === "working" && landing?.stint?.folder === workTree,
    ({ workedIn }) => workedIn === workTree,
  );
}

/** Where an edit by this caller is noted. Some hosts give their commands no session, and then only the name can tell. */
export function listFor({ holder }: Task, { name, session }: Actor): "ownFiles" | "othersFiles" {
  return holder?.name === name && (!holder.session || holder.session === session) ? "ownFiles" : "othersFiles";
}

function noteEdits(board: Board, { workTree, files }: { workTree: string; files: string[] }, actor: Actor): void {
  for (const task of tasksAtWorkIn(workTree, board)) {
    const list = listFor(task, actor);
    const noted = [...new Set([...(task.landing?.[list] ?? []), ...files])].slice(0, MAX_NOTED_FILES);
    task.landing = { ...task.landing, [list]: noted };
    // A driver then tries its edits against those of the other tasks.
    if (list === "ownFiles") task.landing.due = true;
  }
}
