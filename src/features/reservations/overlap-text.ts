// What a claim says of the files that it has reserved. Every `claim` loads this, so the other replies are apart.
import { count } from "../../base/text.ts";
import { isoTime } from "../../base/time.ts";
import { endOf, type Reservation, standingReservations } from "../../board/model/reservations.ts";
import type { Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { type Overlap, overlapLines, overlapsOf } from "../../board/team/overlaps.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";

/** Adds to the reply to a claim what it has reserved, and what others hold of that. */
export function withOverlaps<Json>(reply: Reply<Json>, { id }: Task, context: Context): Reply<Json> {
  if (!context.store.state.reservations.some(({ claim }) => claim === id))
    return { ...reply, json: async () => ({ ...(await reply.json()), reservations: [], overlaps: [] }) };
  const view = callerViewOf(context);
  const held = standingReservations(view).filter((one) => one.claim === id);
  const overlaps = held.flatMap((one) => overlapsOf(one, view));
  const amount = held.flatMap(({ globs }) => globs).length;
  const notes = [`Reserved ${count(amount, "path")} while you hold it.`, ...warning(overlaps, view)];
  return {
    ...reply,
    parts: reply.parts.toSpliced(1, 0, ...notes),
    json: async () => ({ ...(await reply.json()), ...reservedJson(held, overlaps, view) }),
  };
}

export function warning(overlaps: Overlap[], view: CallerView): string[] {
  if (overlaps.length === 0) return [];
  return ["Warning: others work on some of these files. Agree with them first.", ...overlapLines(overlaps, view)];
}

export function reservedJson(held: Reservation[], overlaps: Overlap[], view: CallerView) {
  return {
    reservations: held.flatMap((one) => one.globs.map((glob) => globJson(glob, one, view))),
    overlaps: overlaps.map(({ path, glob, reservation }) => ({ path, ...globJson(glob, reservation, view) })),
  };
}

export function globJson(glob: string, one: Reservation, view: CallerView) {
  const { holder, claim: task = null, project, workTree } = one;
  const until = isoTime(endOf(one, view));
  return { glob, holder: holder.name, session: holder.session ?? null, task, project, workTree, until };
}
