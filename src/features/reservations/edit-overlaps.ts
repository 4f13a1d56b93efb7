import { dirname } from "node:path";
import { isOwn, MAX_GLOB_CHARACTERS, MAX_GLOBS, standingReservations } from "../../board/model/reservations.ts";
import { type Overlap, overlapsAmong } from "../../board/team/overlaps.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { locate, projectAt } from "../../context/locate.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";
import { realPath } from "./tree-paths.ts";

/** Others' reservations that these files meet. A file counts where it lies, not where the caller is. */
export function editOverlaps(paths: string[], context: Context): Overlap[] {
  const view = callerViewOf(context);
  const others = standingReservations(view).filter((one) => !isOwn(one, view.actor));
  const possible = [...new Set(paths)].filter(({ length }) => length <= 4 * MAX_GLOB_CHARACTERS).slice(0, MAX_GLOBS);
  return possible.flatMap((path) => {
    const file = realPath(path, context.location.folder);
    const at = locate(dirname(file));
    const { workTree: home, root } = at.repository ?? {};
    // A linked worktree may lie inside the main checkout, but unlike a submodule it is no part of it.
    const around = others.filter(({ workTree }) => workTree === home || (home === root && isWithin(file, workTree)));
    const project = home && projectAt(at, view.board)?.name;
    const apart = others.filter((one) => one.project === project && !around.includes(one));
    return [
      ...around.flatMap((one) => overlapsAmong([fromRoot(file, one.workTree)], [one])),
      ...(home ? overlapsAmong([fromRoot(file, home)], apart).map((one) => ({ ...one, isApart: true })) : []),
    ];
  });
}
