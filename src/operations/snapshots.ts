import { BridgeError } from "../board/errors.ts";
import { badInput, checkLabel } from "../board/input.ts";
import { exceeds } from "../board/task.ts";
import { notARepository, openRepository, type Repository } from "../worktree/repository.ts";
import { dropSnapshot, findSnapshot, type Snapshot, snapshotsOf, worktreeName } from "../worktree/snapshots/catalog.ts";
import { type Comparison, compare } from "../worktree/snapshots/compare.ts";
import { type Restoration, restore } from "../worktree/snapshots/restore.ts";
import { takeSnapshot } from "../worktree/snapshots/save.ts";
import type { Bridge } from "./bridge.ts";
import { editRefusal } from "./enforcement.ts";
import { projectAt } from "./locate.ts";

const MAX_PATCH_BYTES = 16 * 1024 * 1024;

export type Created = Awaited<ReturnType<typeof takeSnapshot>>;
export type Listed = Snapshot & { isHere: boolean };
export type Diff = Comparison & { from: Snapshot; to?: Snapshot };
export type Rollback = Restoration & { snapshot: Snapshot; hasHeadMoved: boolean };

export async function createSnapshot(bridge: Bridge, message?: string): Promise<Created> {
  const note = { by: bridge.caller.actor.name, message: checkLabel(message, "message") };
  return takeSnapshot(note, await repositoryOf(bridge));
}

/** Those of all the repository's work trees, newest first. */
export async function listSnapshots(bridge: Bridge): Promise<Listed[]> {
  const repository = await repositoryOf(bridge);
  const here = worktreeName(repository);
  return (await snapshotsOf(repository)).map((snapshot) => ({ ...snapshot, isHere: snapshot.worktree === here }));
}

/** By default from the newest snapshot, and to the work tree. */
export async function diffSnapshot(
  bridge: Bridge,
  request: { from?: string; to?: string; maxBytes?: number },
): Promise<Diff> {
  const repository = await repositoryOf(bridge);
  const from = await findSnapshot(request.from, repository);
  const to = request.to === undefined ? undefined : await findSnapshot(request.to, repository);
  return { from, to, ...(await compare(from, to, request.maxBytes ?? MAX_PATCH_BYTES, repository)) };
}

export async function rollBack(bridge: Bridge, id: string): Promise<Rollback> {
  await checkMayEdit(bridge, "A rollback");
  const repository = await repositoryOf(bridge);
  const snapshot = await findSnapshot(id, repository);
  const note = { by: bridge.caller.actor.name, message: `Before the rollback to ${snapshot.id}` };
  return { snapshot, ...(await restore(snapshot, note, repository)), hasHeadMoved: snapshot.head !== repository.head };
}

export async function removeSnapshot(bridge: Bridge, id: string): Promise<Snapshot> {
  await checkMayEdit(bridge, "Removing a snapshot");
  const repository = await repositoryOf(bridge);
  const snapshot = await findSnapshot(id, repository);
  await dropSnapshot(snapshot, repository);
  return snapshot;
}

/** Only where the caller really is: a project's root on the board could have been written by anyone. */
function repositoryOf({ location, chosenProject, store, env }: Bridge): Promise<Repository> {
  if (chosenProject && chosenProject !== projectAt(location, store.state)?.name) {
    throw badInput(`Snapshots are of the current folder, which is not in ${chosenProject}.`, "Go to its folder first.");
  }
  if (!location.repository) throw notARepository(location.folder);
  return openRepository(location.repository.workTree, env);
}

/** An MCP server runs outside its host's sandbox, so nothing else would stop it. */
export async function checkMayEdit(bridge: Bridge, action: string): Promise<void> {
  const { caller, config, paths } = bridge;
  const refusal = (reason: string, next: string) =>
    new BridgeError("NOT_ALLOWED", `${action} needs the edit level, and ${reason}.`, next);
  if (caller.runLevel && exceeds("edit", caller.runLevel)) {
    throw refusal(`this run has ${caller.runLevel}`, "Leave it to whoever started the run.");
  }
  if (caller.via !== "cli" && exceeds("edit", config.ceiling)) {
    throw refusal(
      `the ceiling is ${config.ceiling}`,
      `Ask the user to do it, or to raise "ceiling" in ${paths.config}.`,
    );
  }
  const objection = await editRefusal(bridge);
  if (objection) throw new BridgeError("NOT_ALLOWED", `${action} counts as an edit.`, objection);
}
