// Where a workflow works once its folder has moved. The board may say where to look, but only the identity that was
// saved beside `config.json` says that a folder is the one in which its commands were allowed.
import { existsSync, realpathSync } from "node:fs";
import { isAbsolute, join, relative } from "node:path";
import { BridgeError } from "../base/errors.ts";
import { noteUnlessMissing } from "../base/faults.ts";
import { quoted } from "../base/text.ts";
import { workTreeOf } from "../board/model/view.ts";
import type { Supervisor } from "../runs/monitor.ts";
import { identityOf } from "../settings/known-folders.ts";
import { isWithin, realTarget } from "../settings/paths.ts";
import type { Flow } from "./flow.ts";
import { changeStarted, type Started } from "./started.ts";

type Place = Pick<Started, "workTree" | "identity" | "cwd" | "origin" | "assignments">;

/** Its settings, with the folder that its work tree has now if that can be found. */
export function followWorkTree(
  { id, copy, started }: Pick<Flow, "id" | "copy" | "started">,
  { store, paths }: Supervisor,
): Started {
  if (isInPlace(started)) return started;
  const task = store.state.tasks.get(id);
  const found = findWorkTree(started, task && workTreeOf(task, store.state));
  return found ? changeStarted(copy, movedTo(found, started), paths) : started;
}

/** A folder that has moved has taken its inode along. The time of birth may change, as at a container's first write. */
export function isInPlace({ workTree, identity }: Place): boolean {
  return identity ? identityOf(workTree)?.split(":")[0] === identity.split(":")[0] : existsSync(workTree);
}

/** The very folder, behind a link at its old path, where the board has it, or around this process. */
export function findWorkTree(place: Place, onBoard: string | undefined): string | undefined {
  if (!place.identity) return undefined;
  return [place.workTree, onBoard, aroundThisProcess(place)]
    .flatMap((folder) => (folder ? realTarget(folder) : []))
    .find((folder) => identityOf(folder) === place.identity);
}

export function movedTo(workTree: string, { workTree: from, cwd, origin, assignments }: Place): Place {
  const moved = (path: string) => (isWithin(path, from) ? join(workTree, relative(from, path)) : path);
  return {
    workTree,
    identity: identityOf(workTree),
    cwd: moved(cwd),
    origin: moved(origin),
    assignments: assignments.map((one) =>
      one?.job
        ? { ...one, workTree: one.workTree && moved(one.workTree), job: { ...one.job, cwd: moved(one.job.cwd) } }
        : one,
    ),
  };
}

/** A full path into the checkout becomes the same in the worktree. Any other word stays. */
export function inWorktree(word: string, { workTree }: Place, worktree: string): string {
  return isAbsolute(word) && isWithin(word, workTree) ? join(worktree, relative(workTree, word)) : word;
}

export function lostWorkTree(id: string, { workTree }: Place): BridgeError {
  return new BridgeError(
    "NOT_FOUND",
    `${quoted(workTree, 300)}, where workflow ${id} works, has been moved, removed or replaced.`,
    `Run \`agentbridge workflow resume ${id}\` in the folder that it has now, or start it anew.`,
  );
}

/** A command that waits for its workflow is moved along with the folder, before the board has heard of that. */
function aroundThisProcess({ cwd, workTree }: Place): string | undefined {
  try {
    // `process.cwd()` remembers its first answer.
    return join(realpathSync.native("."), relative(cwd, workTree));
  } catch (error) {
    noteUnlessMissing("finding this process's folder", error);
    return undefined;
  }
}
