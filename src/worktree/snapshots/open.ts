import { lstatSync } from "node:fs";
import { join } from "node:path";
import { noting } from "../../base/faults.ts";
import { DAY } from "../../base/time.ts";
import type { Repository } from "../repository.ts";
import { newestFirst, type Snapshot, storedSnapshots } from "./catalog.ts";
import { dropOldSnapshot, moveOldSnapshots } from "./format-1.ts";
import { discard, foldersIn, storeOf, UNFINISHED } from "./store.ts";

/** The repository's snapshots, newest first. On the way, old ones are moved, and those that have expired and are not `needed` go. */
export async function openSnapshots(repository: Repository, needed: Set<string>): Promise<Snapshot[]> {
  const unmoved = await moveOldSnapshots(repository);
  await expire(repository, needed).catch(noting("removing expired snapshots"));
  const stored = storedSnapshots(repository);
  return newestFirst([...stored, ...unmoved.filter(({ id }) => !stored.some((other) => other.id === id))]);
}

export async function dropSnapshot(snapshot: Snapshot, repository: Repository): Promise<void> {
  await (snapshot.objects === repository.objects ? dropOldSnapshot(snapshot, repository) : discard(snapshot.objects));
}

async function expire(repository: Repository, needed: Set<string>): Promise<void> {
  const now = Date.now();
  for (const { id, expiresAt, objects } of storedSnapshots(repository)) {
    if (expiresAt && Date.parse(expiresAt) <= now && !needed.has(id)) await discard(objects);
  }
  // What a process that was killed has left.
  const store = storeOf(repository);
  for (const name of foldersIn(store).filter((name) => name.startsWith(UNFINISHED))) {
    const changedAt = lstatSync(join(store, name), { throwIfNoEntry: false })?.mtimeMs ?? now;
    if (changedAt < now - DAY) await discard(join(store, name));
  }
}
