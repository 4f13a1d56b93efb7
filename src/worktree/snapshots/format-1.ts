// Format 1 kept each snapshot as a commit of the repository itself, where a push could publish it.
import { existsSync, rmSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import { noting } from "../../base/faults.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { OVERWRITE, withPlainFile } from "../../system/files.ts";
import { withIsolatedGit } from "../isolated-git.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, fromRaw } from "../run-git.ts";
import { addSnapshot, expiry, labelIn, type Snapshot, storedSnapshots } from "./catalog.ts";
import { isBeingStaged, removeLooseCopies } from "./loose-copies.ts";
import { loosePath, makeStore, makeWhole, objectsOf, storeOf, withDraft } from "./store.ts";

export const OLD_REFS = "refs/agentbridge/snapshots/";
/** In the store from before the first ref is deleted until the last loose copy is, so that a killed move goes on. */
const MOVING = "moving";

/** Moves them into the store. Returns those that have to stay for now, as in a git folder that is read-only. */
export async function moveOldSnapshots(repository: Repository): Promise<Snapshot[]> {
  const marker = join(storeOf(repository), MOVING);
  const staying: Snapshot[] = [];
  const old = await oldSnapshots(repository);
  for (const snapshot of old) {
    const isMoved = await move(snapshot, repository).catch(noting(`moving snapshot ${snapshot.id}`));
    if (!isMoved) staying.push(snapshot);
  }
  if (existsSync(marker) && !isBeingStaged(repository)) {
    // One try is enough: git's own garbage collection removes them too.
    await removeLooseCopies(repository).catch(noting("removing the old copies of snapshots"));
    await rm(marker, { force: true }).catch(noting("ending the move of snapshots"));
  }
  return staying;
}

export async function dropOldSnapshot({ id, commit }: Snapshot, repository: Repository): Promise<void> {
  withPlainFile(join(makeStore(repository), MOVING), OVERWRITE, () => {});
  await repository.git(["update-ref", "--no-deref", "-d", OLD_REFS + id, commit]);
}

/** Oldest first. A ref that something else has put there is passed over. */
async function oldSnapshots({ git, objects }: Repository): Promise<Snapshot[]> {
  const format = "--format=%(objectname) %(refname:lstrip=3) %(contents:lines=3)%00";
  return entriesOf(await git(["for-each-ref", "--sort=committerdate", format, OLD_REFS])).flatMap((entry) => {
    const [, commit, id = "", json] = /^\n?(\w+) ([0-9a-f]{8}) [^{]*(.*)/s.exec(fromRaw(entry)) ?? [];
    const label = labelIn(json);
    return commit?.startsWith(id) && label ? { id, commit, ...label, objects } : [];
  });
}

async function move(snapshot: Snapshot, repository: Repository): Promise<true> {
  const isStored = () => storedSnapshots(repository).some(({ commit }) => commit === snapshot.commit);
  if (!isStored()) {
    await copy(snapshot, repository).catch((error) => {
      // Another process may have been quicker.
      if (!isStored()) throw error;
    });
  }
  await dropOldSnapshot(snapshot, repository);
  return true;
}

function copy({ id: _, commit, objects: __, ...label }: Snapshot, repository: Repository): Promise<Snapshot> {
  const earlier = storedSnapshots(repository)[0]?.objects;
  return withIsolatedGit(repository, (git) =>
    withDraft(repository, git, earlier, async (draft) => {
      const all = [commit, ...(await objectsOf(commit, git))];
      const missing = all.filter((id) => !earlier || !existsSync(loosePath(earlier, id)));
      const base = join(draft.folder, "copy");
      const name = (await git(["pack-objects", "-q", "--window=0", base], { input: `${missing.join("\n")}\n` })).trim();
      await draft.git(["unpack-objects", "-q"], { inputFile: `${base}-${name}.pack` });
      for (const extension of ["pack", "idx", "rev"]) rmSync(`${base}-${name}.${extension}`, { force: true });
      await makeWhole(draft, commit);
      // Its time starts now, as nobody was told that it would expire.
      const isUnasked = label.by === WORKFLOW || /^Before the rollback to \w{8}$/.test(label.message ?? "");
      return addSnapshot(draft, commit, { ...label, expiresAt: isUnasked ? expiry() : undefined });
    }),
  );
}
