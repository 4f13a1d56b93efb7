import { type Glob, globsOverlap, parseGlob } from "../../base/globs.ts";
import { count, oneLine, quoted } from "../../base/text.ts";
import { type Address, isOwn, type Reservation, standingReservations } from "../model/reservations.ts";
import type { CallerView } from "../model/view.ts";

/** A path or glob that somebody wants, and the reserved glob that it meets. */
export interface Overlap {
  path: string;
  glob: string;
  reservation: Reservation;
  /** It is in another checkout of the project. Edits can then meet only as they land, so it refuses nothing. */
  isApart?: boolean;
}

const MAX_LINES = 5;

/** What others hold among these globs. Whoever takes a task over does not collide with that task's own files. */
export function overlapsOf(wanted: Address & { globs: string[] }, view: CallerView): Overlap[] {
  const others = standingReservations(view).filter(
    (one) => !isOwn(one, wanted.holder) && !(one.claim && one.claim === wanted.claim),
  );
  const isApart = (one: Reservation) => one.workTree !== wanted.workTree;
  const near = others.filter((one) => !isApart(one) || (one.project !== null && one.project === wanted.project));
  return overlapsAmong(wanted.globs, near).map((one) => ({ ...one, isApart: isApart(one.reservation) }));
}

/** At most one for each path and reservation. */
export function overlapsAmong(paths: string[], reservations: Reservation[]): Overlap[] {
  const parsed = new Map<boolean | undefined, Glob[]>();
  return reservations.flatMap((reservation) => {
    const { globs, ignoresCase } = reservation;
    const parse = (text: string) => parseGlob(text, ignoresCase);
    const [held, wanted] = [globs.map(parse), parsed.get(ignoresCase) ?? paths.map(parse)];
    parsed.set(ignoresCase, wanted);
    return wanted.flatMap((path) => {
      const glob = held.find((one) => globsOverlap(path, one));
      return glob ? { path: path.text, glob: glob.text, reservation } : [];
    });
  });
}

export function overlapLines(overlaps: Overlap[], { actor }: CallerView): string[] {
  const lines = overlaps.slice(0, MAX_LINES).map(({ path, glob, isApart, reservation: { holder, claim } }) => {
    const who = `${holder.name === actor.name ? "another session of " : ""}${oneLine(holder.name.slice(0, 64))}`;
    const what = path === glob ? "is" : `overlaps ${quoted(glob, 100)},`;
    return `${quoted(path, 100)} ${what} reserved by ${who}${claim ? ` for task ${claim}` : ""}${isApart ? ", in another worktree" : ""}.`;
  });
  const rest = overlaps.length - lines.length;
  return rest > 0 ? [...lines, `${count(rest, "more overlap")}.`] : lines;
}
