// A task's code on its way from a hand-in to the sender's checkout. All of this lies in the data folder, so it only says
// what is to be done next. What was checked, and where it may be written, is in the ledger (`runs/worktree/ledger.ts`).

import { listOf, maybe, maybeText, oneOf, onlyTrue, type Shape, text } from "../../base/shapes.ts";
import type { Text } from "../../base/text.ts";
import type { Board } from "./board.ts";
import type { HandIn } from "./code.ts";
import type { ProcessId } from "./run.ts";
import type { Task } from "./task.ts";

export const LAND_MODES = ["files", "commit", "branch", "none"] as const;
export type LandMode = (typeof LAND_MODES)[number];
export const CHECK_RESULTS = ["passed", "failed", "could_not_run"] as const;
export type CheckResult = (typeof CHECK_RESULTS)[number];

export const MAX_COMMAND_CHARACTERS = 2000;
export const MAX_CHECKS = 10;
/** How often a failed check, and how often a conflict, goes back to the author before the person gets it. */
export const MAX_RETURNS = 3;

/** What its sender has decided. A task has these only if it may edit a git checkout, and its code is to be checked. */
export interface LandingTerms {
  /** Its runs work in the sender's checkout. */
  isInPlace?: true;
  /** In the place of the project's. */
  mode?: LandMode;
  /** Beside the project's. */
  checks?: string[];
  /** The one that was checked out. */
  branch?: string;
  /** The task whose conversation it goes on with, and whose worktree it takes over. */
  continues?: string;
  /** The machine of a team on which it lands. */
  machine?: string;
}

export const LANDING_TERMS: Shape<LandingTerms> = {
  isInPlace: onlyTrue,
  mode: maybe(oneOf(LAND_MODES)),
  checks: maybe(listOf(text, 1, MAX_CHECKS)),
  branch: maybeText,
  continues: maybeText,
  machine: maybeText,
};

/** `waits` is the mode `none`. `branch` and `busy` end by themselves once the checkout is as it was. */
export const LANDING_HOLDS = ["waits", "branch", "busy", "check", "conflict", "other"] as const;

export interface LandingHold {
  reason: (typeof LANDING_HOLDS)[number];
  /** For those that end by themselves: the checkout, and the branch that it has to be on. */
  folder?: string;
  branch?: string;
}

export interface Landed {
  mode: Exclude<LandMode, "none"> | "in-place";
  commit?: string;
  branch?: string;
}

/** Of a hand-in. The lines leave out binary files. */
export interface Size {
  files: number;
  added: number;
  removed: number;
}

/** A stretch of work in a checkout that is not the task's own. */
export interface Stint {
  folder: string;
  since: string;
  until?: string;
  /** That checkout is not the sender's, so the work has to land. */
  isAside?: true;
}

export interface Landing {
  /** Something has happened that no driver on this machine has looked at. */
  due?: true;
  /** The process on this machine that sees to it now. */
  driver?: ProcessId;
  stint?: Stint;
  /** The files that hooks have seen its holder edit during the stint, and those that they have seen others edit. */
  ownFiles?: string[];
  othersFiles?: string[];
  /** The tasks that it has been found to conflict with. */
  warnedOf?: string[];
  /** It has been handed in, and its files are still to be read. */
  isHandedIn?: true;
  round?: number;
  size?: Size;
  /** It has a change that is in no checkout of the sender's. */
  isUnlanded?: true;
  /** The change, for the other machines of a team. */
  parcel?: Text;
  check?: { result: CheckResult; command: string };
  failures?: number;
  conflicts?: number;
  /** The files in which its author is resolving a conflict. */
  mending?: string[];
  /** It waits for this task, which is resolving a conflict in the same files. */
  behind?: string;
  /** Who was asked for a review. Each later round is new code, and goes to them too. */
  reviewer?: string;
  approvedRound?: number;
  hold?: LandingHold;
  wants?: "land" | "undo";
  /** Its files are being written, which nothing may interrupt. */
  isWriting?: true;
  landed?: Landed;
}

export type LandingEvent =
  | { type: "landing.driven"; task: string; driver?: ProcessId }
  | { type: "landing.placed"; task: string; worktree?: string; isUnlanded?: true }
  | LandingRecorded
  | { type: "landing.checked"; task: string; result: CheckResult; command: string }
  | ({ type: "landing.held"; task: string; body: string; quiet?: true } & LandingHold)
  | { type: "landing.queued"; task: string; behind: string }
  | { type: "landing.writing"; task: string }
  | { type: "landing.refused"; task: string; body: string }
  | { type: "landing.warned"; task: string; other: string; body: string }
  | { type: "files.edited"; workTree: string; files: string[] };

/** A driver has read the task's files. */
export interface LandingRecorded {
  type: "landing.recorded";
  task: string;
  /** Set for a hand-in. */
  round?: number;
  handIn?: HandIn<string>;
  size?: Size;
  /** Absent if nothing has changed. */
  stands?: "in-place" | "unlanded";
  parcel?: string;
}

/** What goes with a move that a hand-in or a landing makes. */
export interface LandingNote {
  /** The checkout in which a session works on it. */
  stint?: Pick<Stint, "folder" | "isAside">;
  /** The hand-in goes through `checking`. */
  isChecked?: true;
  /** The files in conflict, for a task that goes back because of one. */
  mending?: string[];
  parcel?: string;
  landed?: Landed;
  /** These three go with `land`. It is to land in the caller's checkout, and so on the caller's machine. */
  isHere?: true;
  /** Its files are on the caller's machine, and are to be read again. */
  isHandIn?: true;
  mode?: LandMode;
}

/** Its author has finished, and the board is seeing to its code. */
export function isOnItsWay({ status }: Pick<Task, "status">): boolean {
  return status === "checking" || status === "landing";
}

/** Its worktree, or else the checkout in which a session last worked on it. */
export function folderOfWork({ runWorktree, landing }: Task): string | undefined {
  return runWorktree ?? landing?.stint?.folder;
}

/** Whether a headless run works on it in a worktree without having been asked to. */
export function getsWorktree({
  land,
  runWorktree,
  landing,
}: Pick<Task, "land" | "runWorktree"> & { landing?: Pick<Landing, "isUnlanded"> }): boolean {
  return (land !== undefined && !land.isInPlace) || runWorktree !== undefined || landing?.isUnlanded === true;
}

/** Whether its work is not in the sender's checkout. A workflow's step is complete without, and can be landed by hand. */
export function mustLand(
  task: Pick<Task, "step" | "runWorktree" | "landing">,
  stint = task.landing?.stint as LandingNote["stint"],
): boolean {
  return !task.step && Boolean(task.runWorktree || task.landing?.isUnlanded || stint?.isAside);
}

export function landsHere({ land }: Pick<Task, "land">, { machines }: Board): boolean {
  return land?.machine === undefined || machines.get(land.machine)?.isThis === true;
}

export function needsReview({ landing }: Task): boolean {
  return landing?.reviewer !== undefined && landing.approvedRound !== (landing.round ?? 0);
}

/** The id under which a driver's heartbeat is kept. */
export function landingSession(task: string): string {
  return `landing ${task}`;
}
