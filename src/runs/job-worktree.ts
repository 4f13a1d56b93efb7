import { mkdirSync, realpathSync } from "node:fs";
import { basename, isAbsolute, join, relative } from "node:path";
import { MAX_FILES } from "../board/input.ts";
import type { Run, RunEnd } from "../board/run.ts";
import type { Surroundings } from "../settings/config.ts";
import { rememberFolder } from "../settings/known-folders.ts";
import { uniqueId } from "../store/files.ts";
import { addWorktree, hasUntracked, removeWorktree, worktreeChanges } from "../worktree/linked.ts";
import type { RunFiles } from "./run-files.ts";

/** A checkout that one run has to itself. */
export interface Sideline {
  /** Its counterpart of a folder in the original. */
  placeOf(folder: string): string;
  /** Saves what has changed as a patch. With no change, the checkout goes. */
  close(files: RunFiles): Promise<RunEnd["worktree"]>;
}

export async function openSideline({ id, workTree }: Run, { paths, env }: Surroundings): Promise<Sideline> {
  // Not in the data folder, where any sandboxed agent could write, nor under `.git`, where hosts refuse to.
  const state = isAbsolute(env.XDG_STATE_HOME ?? "")
    ? (env.XDG_STATE_HOME as string)
    : join(paths.home, ".local", "state");
  const parent = join(state, "agentbridge", "worktrees");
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
        if (changes.files.length === 0) {
          return (await hasUntracked(path, env)) ? { path, files: [] } : void (await removeWorktree(root, path, env));
        }
        // A patch that has been redacted would apply, and be wrong.
        const text = changes.patch.toString();
        const patch =
          files.redactor.withoutOwnKeys(text) === text ? files.artifact("changes.patch", changes.patch) : undefined;
        return { path, files: changes.files.slice(0, MAX_FILES), patch };
      } catch {
        // The work is still there.
        return { path, files: [] };
      }
    },
  };
}
