import { BridgeError, messageOf } from "../../board/errors.ts";
import { quoted } from "../../board/text.ts";
import { capture, filesOf } from "../capture.ts";
import { foldersAround, foldersOf, RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { asInput, fromRaw, type Raw } from "../run-git.ts";
import { inWorkshop } from "../workshop.ts";
import { detailsOf, type Snapshot, worktreeName } from "./catalog.ts";
import { type Change, changesBetween } from "./compare.ts";
import { restoreModes } from "./modes.ts";
import { checkWayIsClear } from "./obstacles.ts";
import { DETAILS, type Note, save } from "./save.ts";

export interface Restoration {
  /** The work tree as it was just before. */
  backup: Snapshot;
  restored: string[];
  removed: string[];
  /** The submodules and other repositories inside, which were left as they are. */
  repositories: string[];
}

export async function restore(target: Snapshot, note: Note, repository: Repository): Promise<Restoration> {
  const details = await checkedDetails(target, repository);
  const leftOut = new Set(details.leftOut);
  const isSpared = ({ path, change }: Change) =>
    change === "deleted" && [path, ...foldersAround(path)].some((place) => leftOut.has(place));

  return inWorkshop(repository, "keep", async (workshop) => {
    const files = await filesOf(target.commit, workshop);
    // What is about to be overwritten goes into the backup, even if it is ignored by now.
    const state = await capture(repository, workshop, { also: files });
    const differences = await changesBetween(state.tree, target.commit, workshop);
    const changes = differences.filter((change) => !isSpared(change));
    checkWayIsClear(changes, new RawTree(repository.workTree));
    const backup = await save(state, note, repository, workshop);
    try {
      await workshop(["update-index", "--force-remove", "-z", "--stdin"], asInput(pathsOf(differences, isSpared)));
      // Git refuses this, before it writes anything, if one of the files has changed since the backup.
      await workshop(["read-tree", "-m", "-u", (await workshop(["write-tree"])).trim(), target.commit]);
      const removed = pathsOf(changes, ({ change }) => change === "deleted");
      // Where letter case does not count, removing `README` has also removed an unchanged `readme`.
      const afterwards = new RawTree(repository.workTree);
      const missing = removed.length > 0 ? files.filter((path) => !afterwards.stat(path)) : [];
      if (missing.length > 0) await workshop(["checkout-index", "-z", "--stdin"], asInput(missing));

      const disk = new RawTree(repository.workTree);
      const written = pathsOf(changes, ({ change }) => change !== "deleted");
      const restored = new Set([...written, ...restoreModes(files, details.fileModes, disk)]);
      restoreModes(foldersOf(files), details.folderModes, disk);
      return {
        backup,
        restored: [...restored].sort().map(fromRaw),
        removed: removed.map(fromRaw),
        repositories: state.repositories.map(fromRaw),
      };
    } catch (error) {
      throw new BridgeError(
        "FAILED",
        `The rollback did not finish: ${messageOf(error)}`,
        `Stop whatever is writing there, and try again. \`agentbridge snapshot rollback ${backup.id}\` brings back the files as they were before it.`,
      );
    }
  });
}

async function checkedDetails(target: Snapshot, repository: Repository) {
  const { id, commit, worktree } = target;
  const byHand = `\`git restore --overlay --source=${commit} -- PATH\` copies files out of it.`;
  if (worktree !== worktreeName(repository)) {
    const place = worktree === undefined ? "the main work tree" : `the worktree ${quoted(worktree, 80)}`;
    throw new BridgeError("CONFLICT", `Snapshot ${id} was made in ${place}.`, `Roll back there. Here, ${byHand}`);
  }
  const details = DETAILS.safeParse(await detailsOf(target, repository)).data;
  if (details) return details;
  throw new BridgeError("FAILED", `Snapshot ${id} does not say which files to leave alone.`, byHand);
}

function pathsOf(changes: Change[], isWanted: (change: Change) => boolean): Raw[] {
  return changes.filter(isWanted).map(({ path }) => path);
}
