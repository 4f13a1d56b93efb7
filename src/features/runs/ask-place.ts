import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import { hasOwnWorktree } from "../../board/landing/turn.ts";
import type { Board, Project } from "../../board/model/board.ts";
import type { Run } from "../../board/model/run.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { type Context, hasSandboxMarkers, launchingRun } from "../../context/context.ts";
import { covers, isOneRepository, locate, projectAt, workTreeAt, workTreeFor } from "../../context/locate.ts";
import { isInWorkspace } from "../../runs/rights/place.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { rememberFolder } from "../../settings/known-folders.ts";
import { expandHome, isWithin, realTarget } from "../../settings/paths.ts";
import { isOurWorktree } from "../../settings/state-folder.ts";

export interface Place {
  cwd: string;
  /** The checkout around it, or else the folder itself. */
  workTree: string;
  project?: Project;
  isRepository: boolean;
}

/** Where a run is to work: in the folder that is named, that of the session it continues, or the caller's. */
export function placeOf(
  context: Context,
  named: string | undefined,
  earlier?: Run,
  parent?: Run,
  takesWorktree = false,
): Place {
  const { location, chosenProject, store, paths } = context;
  const elsewhere = chosenProject !== undefined && projectAt(location, store.state)?.name !== chosenProject;
  if (named === undefined && earlier && hasLostFolder(earlier, store.state)) {
    throw badOption(
      `${quoted(folderOf(earlier) ?? "", 300)}, where ${earlier.id} worked, is gone.`,
      `Name another folder with --cwd, or run \`agentbridge handoff ${earlier.id} --to NAME\` in a checkout of its project.`,
    );
  }
  const remembered =
    folderOf(earlier, takesWorktree) ?? (elsewhere ? workTreeFor(chosenProject, location, store.state) : undefined);
  const cwd = realTarget(named === undefined ? (remembered ?? location.folder) : absolute(named, context));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw badOption(`${quoted(cwd, 300)} is not a folder.`, "Name one with --cwd.");
  }
  const at = locate(cwd);
  const isOwnWorktree =
    earlier &&
    isOurWorktree(at.repository?.workTree ?? cwd, paths) &&
    (isOneRepository(at, location) || (!at.repository && !location.repository));
  const isServersOwn = context.caller.via === "http" && cwd === location.folder;
  if (!isOwnWorktree && !isServersOwn) confine(cwd, context);
  // A folder that only the board names could have been written there by anyone.
  const isFirstHand = named !== undefined || remembered === undefined;
  const workTree = at.repository?.workTree ?? (parent && covers(parent.workTree, cwd) ? parent.workTree : cwd);
  if (isFirstHand && !parent && !hasSandboxMarkers(context) && !context.isReadOnly) rememberFolder(workTree, paths);
  return { cwd, workTree, project: projectAt(at, store.state), isRepository: at.repository !== undefined };
}

/** A run that is to have a worktree is placed in the checkout that this is made from. */
function folderOf(earlier: Run | undefined, takesWorktree = false): string | undefined {
  return takesWorktree || hasLostWorktree(earlier)
    ? (earlier?.job?.cwd ?? earlier?.workTree)
    : earlier?.launched?.folder;
}

/** Whether the folder in which a run would go on has been removed, or another repository has taken its place. */
export function hasLostFolder(earlier: Run, board: Board): boolean {
  const folder = folderOf(earlier);
  if (folder === undefined || isFar(folder)) return false;
  const hasMoved = board.projects.get(earlier.project)?.formerRoots !== undefined;
  return !existsSync(folder) || (hasMoved && projectAt(locate(folder), board)?.name !== earlier.project);
}

/** Such a run goes on in a new one. */
export function hasLostWorktree(earlier: Run | undefined): boolean {
  return earlier !== undefined && hasOwnWorktree(earlier) && !existsSync(earlier.launched?.folder ?? "");
}

/** The full path of a file to attach. Our servers run outside their callers' sandboxes, and must not be a way out of it. */
export function confined(path: string, context: Context): string {
  const file = absolute(path, context);
  if (context.caller.via !== "cli") confine(realTarget(file), context);
  return file;
}

function absolute(path: string, { location, paths }: Context): string {
  if (path === "" || path.includes("\0")) throw badOption(`${quoted(path, 80)} is not a path.`, "Correct it.");
  return path.startsWith("~") ? expandHome(path, paths.home) : resolve(location.folder, path);
}

/**
 * The person at a terminal may go anywhere, an agent or a caller over HTTP only where it works itself or into a
 * workspace, and a run not even there.
 */
function confine(path: string, context: Context): void {
  const { caller, location, store, paths } = context;
  const isRemote = caller.via === "http";
  if (caller.actor.name === HUMAN && !isRemote) return;
  const run = launchingRun(context);
  const own = run
    ? (run.launched?.folder ?? run.job?.cwd ?? run.workTree)
    : (workTreeAt(location, store.state) ?? location.folder);
  // Services are started in the home folder or at the root, which is no reason to hand out all that is in there.
  const isTooWide = isRemote && isWithin(realTarget(paths.home), own);
  if ((isWithin(path, own) && !isTooWide) || (!run && isInWorkspace(path, context))) return;
  if (isTooWide) {
    const next = `Name a project, or have the user add that folder to "workspaces" in ${paths.config}.`;
    throw new BridgeError("NOT_ALLOWED", `${quoted(path, 300)} is in no folder that this server offers.`, next);
  }
  throw new BridgeError(
    "NOT_ALLOWED",
    `${quoted(path, 300)} is outside ${own}, where ${caller.actor.name} works.`,
    `Name a path inside it${run ? "" : `, or have the user add that one to "workspaces" in ${paths.config}`}.`,
  );
}
