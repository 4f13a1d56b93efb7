import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import type { Board, Project } from "../board/board.ts";
import { isFar } from "../board/elsewhere.ts";
import { BridgeError } from "../board/errors.ts";
import type { Run } from "../board/run.ts";
import { HUMAN } from "../board/task.ts";
import { quoted } from "../board/text.ts";
import { badOption } from "../runs/job-permit.ts";
import { isInWorkspace } from "../runs/permit.ts";
import { rememberFolder } from "../settings/known-folders.ts";
import { expandHome, isWithin, realTarget } from "../settings/paths.ts";
import { type Bridge, hasSandboxMarkers, launchingRun } from "./bridge.ts";
import { covers, isOneRepository, locate, projectAt, workTreeAt, workTreeFor } from "./locate.ts";

export interface Place {
  cwd: string;
  /** The checkout around it, or else the folder itself. */
  workTree: string;
  project?: Project;
  isRepository: boolean;
}

/** Where a run is to work: in the folder that is named, that of the session it continues, or the caller's. */
export function placeOf(bridge: Bridge, named: string | undefined, earlier?: Run, parent?: Run): Place {
  const { location, chosenProject, store, paths } = bridge;
  const elsewhere = chosenProject !== undefined && projectAt(location, store.state)?.name !== chosenProject;
  if (named === undefined && earlier && hasLostFolder(earlier, store.state)) {
    throw badOption(
      `${quoted(folderOf(earlier) ?? "", 300)}, where ${earlier.id} worked, is gone.`,
      `Name another folder with --cwd, or run \`agentbridge handoff ${earlier.id} --to NAME\` in a checkout of its project.`,
    );
  }
  const remembered = folderOf(earlier) ?? (elsewhere ? workTreeFor(chosenProject, location, store.state) : undefined);
  const cwd = realTarget(named === undefined ? (remembered ?? location.folder) : absolute(named, bridge));
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw badOption(`${quoted(cwd, 300)} is not a folder.`, "Name one with --cwd.");
  }
  const at = locate(cwd);
  const isOwnSideline =
    earlier?.end?.worktree && (isOneRepository(at, location) || (!at.repository && !location.repository));
  const isServersOwn = bridge.caller.via === "http" && cwd === location.folder;
  if (!isOwnSideline && !isServersOwn) confine(cwd, bridge);
  // A folder that only the board names could have been written there by anyone.
  const isFirstHand = named !== undefined || remembered === undefined;
  const workTree = at.repository?.workTree ?? (parent && covers(parent.workTree, cwd) ? parent.workTree : cwd);
  if (isFirstHand && !parent && !hasSandboxMarkers(bridge)) rememberFolder(workTree, paths);
  return { cwd, workTree, project: projectAt(at, store.state), isRepository: at.repository !== undefined };
}

function folderOf(earlier: Run | undefined): string | undefined {
  return hasLostWorktree(earlier) ? earlier?.job?.cwd : earlier?.launched?.folder;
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
  return Boolean(earlier?.job?.wantsWorktree) && !existsSync(earlier?.launched?.folder ?? "");
}

/** The full path of a file to attach. Our servers run outside their callers' sandboxes, and must not be a way out of it. */
export function confined(path: string, bridge: Bridge): string {
  const file = absolute(path, bridge);
  if (bridge.caller.via !== "cli") confine(realTarget(file), bridge);
  return file;
}

function absolute(path: string, { location, paths }: Bridge): string {
  if (path === "" || path.includes("\0")) throw badOption(`${quoted(path, 80)} is not a path.`, "Correct it.");
  return path.startsWith("~") ? expandHome(path, paths.home) : resolve(location.folder, path);
}

/**
 * The person at a terminal may go anywhere, an agent or a caller over HTTP only where it works itself or into a
 * workspace, and a run not even there.
 */
function confine(path: string, bridge: Bridge): void {
  const { caller, location, store, paths } = bridge;
  const isRemote = caller.via === "http";
  if (caller.actor.name === HUMAN && !isRemote) return;
  const run = launchingRun(bridge);
  const own = run
    ? (run.launched?.folder ?? run.job?.cwd ?? run.workTree)
    : (workTreeAt(location, store.state) ?? location.folder);
  // Services are started in the home folder or at the root, which is no reason to hand out all that is in there.
  const isTooWide = isRemote && isWithin(realTarget(paths.home), own);
  if ((isWithin(path, own) && !isTooWide) || (!run && isInWorkspace(path, bridge))) return;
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
