import { existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative } from "node:path";
import { noteFault, noteUnlessMissing } from "../base/faults.ts";
import { MAX_FILES } from "../base/input.ts";
import type { Board } from "../board/model/board.ts";
import { type Run, type RunEnd, tasksOfRun } from "../board/model/run.ts";
import { isOpen } from "../board/model/task.ts";
import { rememberFolder } from "../settings/known-folders.ts";
import { realTarget } from "../settings/paths.ts";
import { uniqueId } from "../system/files.ts";
import { gitFolderOf, isObjectId } from "../worktree/head.ts";
import { BASE_FILE, PRIVATE_FOLDER } from "../worktree/layout.ts";
import { addWorktree, type Base, removeWorktree, worktreeChanges } from "../worktree/linked.ts";
import type { Supervisor } from "./monitor.ts";
import type { RunFiles } from "./process/run-files.ts";
import { repositoryAround } from "./rights/ownership.ts";
import { badOption } from "./rights/refusal.ts";

/** A checkout that the runs of one task have to themselves. */
export interface RunWorktree {
  path: string;
  /** Its counterpart of a folder in the original. */
  placeOf(folder: string): string;
  /** Saves what has changed as a patch. The checkout goes only if it is known to hold nothing new. */
  close(files: RunFiles): Promise<RunEnd["worktree"]>;
}

/** Not in the data folder, where any sandboxed agent could write, nor under `.git`, where hosts refuse to. */
export function worktreesFolder({ env, paths }: Pick<Supervisor, "env" | "paths">): string {
  const { XDG_STATE_HOME: state = "" } = env;
  return join(isAbsolute(state) ? state : join(paths.home, ".local", "state"), "agentbridge", "worktrees");
}

/** Goes on in the task's `earlier` one. If that has been removed, it is made again there, as hosts keep sessions by folder. */
export async function openRunWorktree(run: Run, supervisor: Supervisor, earlier?: string): Promise<RunWorktree> {
  const { paths, env, store } = supervisor;
  const parent = worktreesFolder(supervisor);
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const root = realpathSync.native(run.workTree);
  const fresh = join(realpathSync.native(parent), `${basename(root)}-${run.id}-${uniqueId().slice(0, 4)}`);
  // The board names it, so only its last part counts, and only in our own folder.
  const named = earlier && join(dirname(fresh), basename(earlier.replaceAll("\\", "/")));
  const path = named && /-run-\d+-\w{4}$/.test(named) && realTarget(named) === named ? named : fresh;
  const base = existsSync(path) ? baseOf(path, root, supervisor) : await makeAt(path, root, supervisor);
  rememberFolder(path, paths);
  return {
    path,
    placeOf(folder) {
      const place = join(path, relative(root, folder));
      // An empty or ignored folder is in no checkout.
      mkdirSync(place, { recursive: true });
      return place;
    },
    async close(files) {
      if (!base) return { path, files: [] };
      try {
        const changes = await worktreeChanges(path, base, env);
        const notInPatch = changes.notInPatch.slice(0, MAX_FILES);
        if (changes.files.length === 0) {
          if (notInPatch.length > 0) return { path, files: [], notInPatch };
          await store.refresh();
          return isInUse(path, run, store.state) ? { path, files: [] } : void (await removeWorktree(root, path, env));
        }
        // A patch that has been redacted would apply, and be wrong.
        const text = changes.patch.toString();
        const patch =
          files.redactor.withoutOwnKeys(text) === text ? files.artifact("changes.patch", changes.patch) : undefined;
        return { path, files: changes.files.slice(0, MAX_FILES), patch, notInPatch };
      } catch (error) {
        noteFault(`saving the changes in ${path}`, error);
        // The work is still there.
        return { path, files: [] };
      }
    },
  };
}

async function makeAt(path: string, root: string, { env }: Supervisor): Promise<Base> {
  // Git still lists one whose folder was deleted by hand, and would refuse the path.
  await removeWorktree(root, path, env);
  const { base } = await addWorktree(root, path, env);
  const { tree, gitState } = base;
  writeFileSync(join(gitFolderOf(path), BASE_FILE), JSON.stringify({ tree, gitState }), { mode: 0o600 });
  return base;
}

/** How a worktree began, so that one patch holds the work of all its runs. Undefined for one from format 1. */
function baseOf(path: string, root: string, { paths }: Supervisor): Base | undefined {
  const repository = repositoryAround(path, paths);
  // Working anywhere else would leave the task's earlier edits behind without a word.
  if (repository === undefined || repository !== repositoryAround(root, paths)) {
    const next = "Run `git worktree repair` if the repository has moved, or else move that folder away.";
    throw badOption(`The task's checkout, ${path}, is no worktree of ${root}.`, next);
  }
  try {
    const { tree, gitState } = JSON.parse(readFileSync(join(gitFolderOf(path), BASE_FILE), "utf8"));
    const objects = join(gitFolderOf(path), PRIVATE_FOLDER);
    return isObjectId(tree) ? { tree, objects, gitState: String(gitState) } : undefined;
  } catch (error) {
    noteUnlessMissing(`reading how ${path} began`, error);
    return undefined;
  }
}

/** A reviewer may be at work there, and what this run has sent or asked from there may outlast it. */
function isInUse(path: string, run: Run, { runs, tasks }: Board): boolean {
  const isThere = (other: Run) =>
    other.workTree === path || (other.id !== run.id && tasksOfRun(other).some((id) => tasksOfRun(run).includes(id)));
  return [...runs.values()].some(isThere) || tasks.where((task) => task.workTree === path && isOpen(task)).length > 0;
}
