import { mkdirSync, realpathSync } from "node:fs";
import { basename, isAbsolute, join, relative } from "node:path";
import { noteFault } from "../base/faults.ts";
import { MAX_FILES } from "../base/input.ts";
import type { Run, RunEnd } from "../board/model/run.ts";
import { rememberFolder } from "../settings/known-folders.ts";
import { uniqueId } from "../system/files.ts";
import { addWorktree, removeWorktree, worktreeChanges } from "../worktree/linked.ts";
import type { Supervisor } from "./monitor.ts";
import type { RunFiles } from "./process/run-files.ts";

/** A checkout that one run has to itself. */
export interface RunWorktree {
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

export async function openRunWorktree({ id, workTree }: Run, { paths, env, store }: Supervisor): Promise<RunWorktree> {
  const parent = worktreesFolder({ env, paths });
  mkdirSync(parent, { recursive: true, mode: 0o700 });
  const root = realpathSync.native(workTree);
  const path = join(realpathSync.native(parent), `${basename(root)}-${id}-${uniqueId().slice(0, 4)}`);
  const { base } = await addWorktree(root, path, env);
  rememberFolder(path, paths);
  return {
    placeOf(folder) {
      const place = join(path, relative(root, folder));
      // An empty or ignored folder is in no checkout.
      mkdirSync(place, { recursive: true });
      return place;
    },
    async close(files) {
      try {
        const changes = await worktreeChanges(path, base, env);
        const notInPatch = changes.notInPatch.slice(0, MAX_FILES);
        if (changes.files.length === 0) {
          if (notInPatch.length > 0) return { path, files: [], notInPatch };
          await store.refresh();
          // A run that this one has started there may outlast it.
          const isInUse = [...store.state.runs.values()].some((other) => other.workTree === path);
          return isInUse ? { path, files: [] } : void (await removeWorktree(root, path, env));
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
