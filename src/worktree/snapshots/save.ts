import * as z from "zod/mini";
import { isoTime } from "../../board/time.ts";
import { uniqueId } from "../../store/files.ts";
import { type Capture, capture } from "../capture.ts";
import { foldersOf, RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, fromRaw, type Raw } from "../run-git.ts";
import { commitTree, inWorkshop, type Workshop } from "../workshop.ts";
import { addSnapshot, describe, type Label, type Snapshot, worktreeName } from "./catalog.ts";
import { MODES, modesOf } from "./modes.ts";

export const DETAILS = z.object({
  fileModes: MODES,
  folderModes: MODES,
  /** What was there but is not in the snapshot. The rules that ignored it may be gone by the time of a rollback. */
  leftOut: z.array(z.string()),
});

export type Note = Pick<Label, "by" | "message">;

/** `repositories` are the submodules and other repositories inside the work tree, which it does not hold. */
export function takeSnapshot(note: Note, repository: Repository): Promise<Snapshot & { repositories: string[] }> {
  return inWorkshop(repository, "keep", async (workshop) => {
    const state = await capture(repository, workshop);
    return { ...(await save(state, note, repository, workshop)), repositories: state.repositories.map(fromRaw) };
  });
}

/** Makes a snapshot of what has just been captured. */
export async function save(state: Capture, note: Note, repository: Repository, workshop: Workshop): Promise<Snapshot> {
  const { head, workTree } = repository;
  const disk = new RawTree(workTree);
  const files = [...state.files.keys()];
  const details: z.infer<typeof DETAILS> = {
    fileModes: modesOf(files, disk),
    folderModes: modesOf(foldersOf(files), disk),
    leftOut: [...(await ignoredPaths(repository)), ...state.repositories],
  };
  const label = {
    createdAt: isoTime(Date.now()),
    ...note,
    files: files.length,
    head,
    worktree: worktreeName(repository),
  };
  // Two that are made in the same millisecond must not be one commit.
  const message = describe(label, { ...details, salt: uniqueId() });
  return addSnapshot(await commitTree(workshop, state.tree, message, head), label, repository);
}

async function ignoredPaths({ git }: Repository): Promise<Raw[]> {
  const paths = entriesOf(await git(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]));
  // Git also names a folder that is not ignored itself, if all that it holds is. Those entries then follow.
  return paths
    .filter((path, index) => !(path.endsWith("/") && paths[index + 1]?.startsWith(path)))
    .map((path) => path.replace(/\/$/, ""));
}
