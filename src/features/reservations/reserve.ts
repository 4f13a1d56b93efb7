import { BridgeError } from "../../base/errors.ts";
import { globsOverlap, hasWildcard, parseGlob, pathKey } from "../../base/globs.ts";
import { badInput } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import { holds } from "../../board/inbox/claims.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import {
  addressOf,
  isOwn,
  MAX_GLOBS,
  MAX_MINUTES,
  type Reservation,
  standingReservations,
  type Terms,
} from "../../board/model/reservations.ts";
import { isWorkedOn } from "../../board/model/task-table.ts";
import type { CallerView } from "../../board/model/view.ts";
import { type Overlap, overlapsOf } from "../../board/team/overlaps.ts";
import { act, type Context, callerViewOf, noteRead } from "../../context/context.ts";
import { workTreeFor } from "../../context/locate.ts";
import { ignoresCaseIn } from "../../platform/letter-case.ts";
import { isWithin } from "../../settings/paths.ts";
import { overlapRefusal, usualMinutes } from "./claim-files.ts";
import { globsFor } from "./tree-paths.ts";

export interface Reserved {
  terms: Terms;
  overlaps: Overlap[];
}

/** Reserving a glob again starts its time anew. */
export async function reserve(context: Context, inputs: string[], minutes?: number): Promise<Reserved> {
  if (minutes !== undefined && !(Number.isInteger(minutes) && minutes >= 1 && minutes <= MAX_MINUTES)) {
    throw badInput("A reservation lasts from 1 to 10,080 minutes.", "Give a whole number in that range, or none.");
  }
  const { workTree, globs } = place(context, inputs);
  const ignoresCase = ignoresCaseIn(workTree) || undefined;
  return act(context, (view) => {
    const { actor: holder, project } = view;
    const own = ownIn(workTree, view);
    if (new Set([...globs, ...own.flatMap((one) => one.globs)]).size > MAX_GLOBS) throw tooMany();
    const claim = soleClaim(workTree, view);
    const isKeptAlive = (claim !== undefined && minutes === undefined) || undefined;
    const lasting = { minutes: minutes ?? usualMinutes(context), isKeptAlive };
    const terms = { holder, project, workTree, claim, globs, ...lasting, ignoresCase };
    const overlaps = overlapsOf(terms, view);
    const refusal = overlapRefusal("Nothing was reserved.", overlaps, context, view);
    if (refusal) throw refusal;
    const events: BoardEvent[] = [{ type: "files.reserved", ...terms }];
    return { events, terms, overlaps };
  });
}

/** Without inputs, all of the caller's in this work tree. The person may also name anyone else's. Returns what was given up. */
export async function unreserve(context: Context, inputs: string[]): Promise<string[]> {
  const { workTree, globs } = place(context, inputs);
  const { events } = await act(context, (view) => {
    const isOverruling = view.actor.name === HUMAN && inputs.length > 0;
    const own = isOverruling
      ? standingReservations(view).filter((one) => one.workTree === workTree)
      : ownIn(workTree, view);
    const unknown = globs.find((glob) => !own.some((one) => one.globs.some((held) => covers(glob, held, one))));
    if (unknown !== undefined) {
      throw new BridgeError(
        "NOT_FOUND",
        `${isOverruling ? "Nobody has" : `${view.actor.name} has not`} reserved ${quoted(unknown, 200)}, so nothing was given up.`,
        "Run `agentbridge reserve` to see the reservations. A part of a glob cannot be given up.",
      );
    }
    const events = own.map((one) => ({
      type: "files.unreserved" as const,
      ...addressOf(one),
      globs: one.globs.filter((held) => inputs.length === 0 || globs.some((glob) => covers(glob, held, one))),
    }));
    return { events: events.filter((event) => event.globs.length > 0) };
  });
  return [...new Set(events.flatMap((event) => event.globs))];
}

/** Those of this work tree or, with `all` or from outside any, of every one. */
export async function reservations(context: Context, all = false): Promise<Reservation[]> {
  await noteRead(context);
  const view = callerViewOf(context);
  const here = all ? undefined : workTreeFor(view.project, context.location, view.board);
  return standingReservations(view).filter(({ workTree }) => workTree === (here ?? workTree));
}

function place(context: Context, inputs: string[]): { workTree: string; globs: string[] } {
  const { board, project } = callerViewOf(context);
  const { folder } = context.location;
  const workTree = workTreeFor(project, context.location, board);
  if (workTree === undefined) {
    throw badInput(
      `${folder} is not in a project, so there is no work tree to reserve files in.`,
      "Go to the project's folder, name it with --project, or run `agentbridge project init`.",
    );
  }
  if (inputs.length > MAX_GLOBS) throw tooMany();
  const start = isWithin(folder, workTree) ? folder : workTree;
  const globs = [...new Set(inputs.flatMap((input) => globsFor(input, start, workTree)))];
  if (globs.length === 0 && inputs.length > 0) throw badInput("The globs name nothing.", "Name a file or a folder.");
  return { workTree, globs };
}

function ownIn(workTree: string, view: CallerView): Reservation[] {
  return standingReservations(view).filter((one) => one.workTree === workTree && isOwn(one, view.actor));
}

/** With several tasks in hand, there is no telling which one the files are for. */
function soleClaim(workTree: string, view: CallerView): string | undefined {
  const claims = view.board.tasks
    .where(({ status, claimedIn }) => status === "working" && claimedIn === workTree, isWorkedOn)
    .filter((task) => holds(task, view));
  return claims.length === 1 ? claims[0]?.id : undefined;
}

/** Whether all of `held` lies within `glob`. A folder may have been made or removed since it was reserved. */
function covers(given: string, reserved: string, { ignoresCase }: Reservation): boolean {
  const [glob, held] = [pathKey(given, ignoresCase), pathKey(reserved, ignoresCase)];
  const folder = glob.replace(/(^|\/)\*\*$/, "");
  if (folder === "" || held === glob || held === folder || held.startsWith(`${folder}/`)) return true;
  return hasWildcard(glob) && !hasWildcard(held) && globsOverlap(parseGlob(glob), parseGlob(held));
}

function tooMany(): BridgeError {
  return badInput("One holder may reserve up to 1,000 paths in a work tree.", "Name their folders, or use a glob.");
}
