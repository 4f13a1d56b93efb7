import * as z from "zod/mini";
import { isoTime } from "../../base/time.ts";
import { uniqueId } from "../../system/files.ts";
import { type Capture, capture, isTrackedOnly } from "../capture.ts";
import { commitTree, withIsolatedGit } from "../isolated-git.ts";
import { foldersOf, RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, fromRaw, type Raw } from "../run-git.ts";
import { addSnapshot, describe, type Label, type Snapshot, storedSnapshots, worktreeName } from "./catalog.ts";
import { MODES, modesOf } from "./modes.ts";
import { type Draft, makeWhole, withDraft } from "./store.ts";

export const DETAILS = z.object({
  fileModes: MODES,
  folderModes: MODES,
  /** What was there but is not in the snapshot. The rules that ignored it may be gone by the time of a rollback. */
  leftOut: z.array(z.string()),
});

export type Details = z.infer<typeof DETAILS>;
export type Note = Pick<Label, "worktree" | "by" | "message" | "expiresAt">;

export interface Created extends Snapshot {
  /** The submodules and other repositories inside the work tree, which it does not hold. */
  repositories: string[];
  isTrackedOnly: boolean;
}

export function takeSnapshot(note: Note, repository: Repository): Promise<Created> {
  return withIsolatedGit(repository, (git) =>
    withDraft(repository, git, storedSnapshots(repository)[0]?.objects, async (draft) => {
      const state = await capture(repository, draft.git);
      const snapshot = await save(state, note, repository, draft);
      return { ...snapshot, repositories: state.repositories.map(fromRaw), isTrackedOnly: isTrackedOnly(repository) };
    }),
  );
}

/** Makes a snapshot of what has just been captured into the draft. */
export async function save(state: Capture, note: Note, repository: Repository, draft: Draft): Promise<Snapshot> {
  const { head, workTree } = repository;
  const disk = new RawTree(workTree);
  const files = [...state.files.keys()];
  const details: Details = {
    fileModes: modesOf(files, disk),
    folderModes: modesOf(foldersOf(files), disk),
    leftOut: [...(await pathsLeftOut(repository)), ...state.repositories],
  };
  const label = {
    createdAt: isoTime(Date.now()),
    worktree: worktreeName(repository),
    ...note,
    files: files.length,
    head,
  };
  // Two that are made in the same millisecond must not be one commit.
  const message = describe(label, { ...details, salt: uniqueId() });
  const commit = await commitTree(draft.git, state.tree, message);
  await makeWhole(draft, commit);
  return addSnapshot(draft, commit, label);
}

async function pathsLeftOut(repository: Repository): Promise<Raw[]> {
  const which = isTrackedOnly(repository) ? [] : ["--ignored", "--exclude-standard"];
  const paths = entriesOf(await repository.git(["ls-files", "-z", "--others", ...which, "--directory"]));
  // Git also names a folder that is not ignored itself, if all that it holds is. Those entries then follow.
  return paths
    .filter((path, index) => !(path.endsWith("/") && paths[index + 1]?.startsWith(path)))
    .map((path) => path.replace(/\/$/, ""));
}
