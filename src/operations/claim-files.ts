// What a claim reserves.
import { isAbsolute } from "node:path";
import { claimQueue } from "../board/decide.ts";
import { BridgeError, isBridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { type Overlap, overlapLines, overlapsOf } from "../board/overlaps.ts";
import { isOwn, MAX_GLOBS, standingReservations, type Terms } from "../board/reservations.ts";
import { type Situation, workTreeOf } from "../board/situation.ts";
import type { Task } from "../board/task.ts";
import { fromRoot, isWithin } from "../settings/paths.ts";
import type { Bridge } from "./bridge.ts";
import { workTreeFor } from "./locate.ts";
import { globsFor, realPath } from "./tree-paths.ts";

const DEFAULT_MINUTES = 60;

export function usualMinutes({ config }: Bridge): number {
  return config.reservations.minutes ?? DEFAULT_MINUTES;
}

/** The events that reserve the task's files, unless the caller has them already. Throws if an overlap forbids it. */
export function reserveForClaim(task: Task, bridge: Bridge, situation: Situation): BoardEvent[] {
  const terms = termsOf(task, bridge, situation, bridge.warn);
  if (!terms) return [];
  const { actor } = situation;
  const own = standingReservations(situation).filter(
    (one) => one.claim === task.id && one.workTree === terms.workTree && isOwn(one, actor),
  );
  const held = new Set(own.flatMap(({ globs }) => globs));
  const wanted = { ...terms, globs: terms.globs.filter((glob) => !held.has(glob)) };
  if (wanted.globs.length === 0) return [];
  const lead = `Task ${task.id} cannot be claimed while others have its files.`;
  const refusal = overlapRefusal(lead, overlapsOf(wanted, situation), bridge, situation);
  if (refusal) throw refusal;
  return [{ type: "files.reserved", ...wanted }];
}

/** Where an overlap refuses a claim, one without an id passes on to the first task whose files are free, if any is. */
export function firstFree(first: Task, bridge: Bridge, situation: Situation): Task {
  const isFree = (task: Task) => obstacles(task, bridge, situation).length === 0;
  return isFree(first) ? first : (claimQueue(situation).find(isFree) ?? first);
}

/** The overlaps that would refuse a claim by the situation's actor. */
export function obstacles(task: Task, bridge: Bridge, situation: Situation): Overlap[] {
  const terms = bridge.config.reservations.onOverlap === "refuse" && termsOf(task, bridge, situation, () => {});
  return terms ? overlapsOf(terms, situation) : [];
}

export function overlapRefusal(
  lead: string,
  overlaps: Overlap[],
  { config }: Bridge,
  situation: Situation,
): BridgeError | undefined {
  if (overlaps.length === 0 || config.reservations.onOverlap !== "refuse") return undefined;
  return new BridgeError(
    "CONFLICT",
    [lead, ...overlapLines(overlaps, situation)].join("\n"),
    "Do other work first, or ask the holder to unreserve them. `agentbridge reserve` shows when they expire.",
  );
}

/** A task's files are hints too, so one that cannot be reserved does not stop the claim. */
function termsOf(task: Task, bridge: Bridge, situation: Situation, warn: Bridge["warn"]): Terms | undefined {
  const { board, actor } = situation;
  const project = task.project ?? situation.project;
  const sentIn = workTreeOf(task, board);
  const workTree = workTreeFor(project, bridge.location, board, sentIn);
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
  const minutes = usualMinutes(bridge);
  return {
    holder: actor,
    project,
    workTree,
    claim: task.id,
    globs: globs.slice(0, MAX_GLOBS),
    minutes,
    isKeptAlive: true,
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
