// What a claim reserves.
import { isAbsolute } from "node:path";
import { BridgeError, isBridgeError } from "../../base/errors.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isOwn, MAX_GLOBS, standingReservations, type Terms } from "../../board/model/reservations.ts";
import type { Task } from "../../board/model/task.ts";
import { type CallerView, workTreeOf } from "../../board/model/view.ts";
import { claimQueue } from "../../board/tasks/decide.ts";
import { type Overlap, overlapLines, overlapsOf } from "../../board/team/overlaps.ts";
import type { Context } from "../../context/context.ts";
import { workTreeFor } from "../../context/locate.ts";
import { ignoresCaseIn } from "../../platform/letter-case.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";
import { globsFor, realPath } from "./tree-paths.ts";

const DEFAULT_MINUTES = 60;

export function usualMinutes({ config }: Context): number {
  return config.reservations.minutes ?? DEFAULT_MINUTES;
}

/** The events that reserve the task's files, unless the caller has them already. Throws if an overlap forbids it. */
export function reserveForClaim(task: Task, context: Context, view: CallerView): BoardEvent[] {
  const terms = termsOf(task, context, view, context.warn);
  if (!terms) return [];
  const { actor } = view;
  const own = standingReservations(view).filter(
    (one) => one.claim === task.id && one.workTree === terms.workTree && isOwn(one, actor),
  );
  const held = new Set(own.flatMap(({ globs }) => globs));
  const wanted = { ...terms, globs: terms.globs.filter((glob) => !held.has(glob)) };
  if (wanted.globs.length === 0) return [];
  const lead = `Task ${task.id} cannot be claimed while others have its files.`;
  const refusal = overlapRefusal(lead, overlapsOf(wanted, view), context, view);
  if (refusal) throw refusal;
  return [{ type: "files.reserved", ...wanted }];
}

/** Where an overlap refuses a claim, one without an id passes on to the first task whose files are free, if any is. */
export function firstFree(first: Task, context: Context, view: CallerView): Task {
  const isFree = (task: Task) => obstacles(task, context, view).length === 0;
  return isFree(first) ? first : (claimQueue(view).find(isFree) ?? first);
}

/** The overlaps that would refuse a claim by the caller. */
export function obstacles(task: Task, context: Context, view: CallerView): Overlap[] {
  const terms = context.config.reservations.onOverlap === "refuse" && termsOf(task, context, view, () => {});
  return terms ? overlapsOf(terms, view).filter(({ isApart }) => !isApart) : [];
}

export function overlapRefusal(
  lead: string,
  overlaps: Overlap[],
  { config }: Context,
  view: CallerView,
): BridgeError | undefined {
  const here = overlaps.filter(({ isApart }) => !isApart);
  if (here.length === 0 || config.reservations.onOverlap !== "refuse") return undefined;
  return new BridgeError(
    "CONFLICT",
    [lead, ...overlapLines(here, view)].join("\n"),
    "Do other work first, or ask the holder to unreserve them. `agentbridge reserve` shows when they expire.",
  );
}

/** A task's files are hints too, so one that cannot be reserved does not stop the claim. */
function termsOf(task: Task, context: Context, view: CallerView, warn: Context["warn"]): Terms | undefined {
  const { board, actor } = view;
  const project = task.project ?? view.project;
  const sentIn = workTreeOf(task, board);
  const workTree = workTreeFor(project, context.location, board, sentIn);
  if (workTree === undefined) return undefined;

  const problems: string[] = [];
  const all = (task.files ?? []).flatMap((file) => {
    try {
      return globsFor(sentIn ? inAnyCheckout(file, sentIn, workTree) : file, workTree, workTree);
    } catch (error) {
      if (!isBridgeError(error)) throw error;
      problems.push(error.message);
      return [];
    }
  });
  const globs = [...new Set(all)];
  if (globs.length > MAX_GLOBS) problems.push("The limit is 1,000 paths.");
  if (problems.length > 0) warn(`Not all files of task ${task.id} can be reserved. ${problems[0]}`);
  const minutes = usualMinutes(context);
  return {
    holder: actor,
    project,
    workTree,
    claim: task.id,
    globs: globs.slice(0, MAX_GLOBS),
    minutes,
    isKeptAlive: true,
    ignoresCase: (globs.length > 0 && ignoresCaseIn(workTree)) || undefined,
  };
}

/** An absolute path in the sender's checkout means the same file in the one where the work is done. */
function inAnyCheckout(file: string, sentIn: string, workTree: string): string {
  if (sentIn === workTree || !isAbsolute(file)) return file;
  const path = realPath(file, sentIn);
  // One checkout may lie inside the other.
  const isHere = isWithin(path, workTree) && isWithin(workTree, sentIn);
  return isWithin(path, sentIn) && !isHere ? `./${fromRoot(path, sentIn)}` : file;
}
