import { existsSync } from "node:fs";
import { isAbsolute, join, resolve } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { badInput, checkLabel, MAX_FILES } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { exceeds } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { editRefusal } from "../../context/enforcement.ts";
import { projectAt } from "../../context/locate.ts";
import { snapshotsOf } from "../../workflows/snapshots.ts";
import { notARepository, openRepository, type Repository } from "../../worktree/repository.ts";
import { findSnapshot, type Snapshot, worktreeName } from "../../worktree/snapshots/catalog.ts";
import { type Comparison, compare } from "../../worktree/snapshots/compare.ts";
import { dropSnapshot } from "../../worktree/snapshots/open.ts";
import { type Restoration, restore } from "../../worktree/snapshots/restore.ts";
import { type Created, takeSnapshot } from "../../worktree/snapshots/save.ts";
import { pathInTree } from "../../worktree/survey.ts";

const MAX_PATCH_BYTES = 16 * 1024 * 1024;

export type Listed = Snapshot & { isHere: boolean };
export type Diff = Comparison & { from: Snapshot; to?: Snapshot };
export type Rollback = Restoration & { snapshot: Snapshot; hasHeadMoved: boolean };

export async function createSnapshot(context: Context, message?: string): Promise<Created> {
  const note = { by: context.caller.actor.name, message: checkLabel(message, "message") };
  return takeSnapshot(note, (await open(context)).repository);
}

/** Those of all the repository's work trees, newest first. */
export async function listSnapshots(context: Context): Promise<Listed[]> {
  const { repository, all } = await open(context);
  const here = worktreeName(repository);
  return all.map((snapshot) => ({ ...snapshot, isHere: snapshot.worktree === here }));
}

/** By default from the newest snapshot, and to the work tree. */
export async function diffSnapshot(
  context: Context,
  request: { from?: string; to?: string; maxBytes?: number },
): Promise<Diff> {
  const { repository, all } = await open(context);
  const from = findSnapshot(request.from, all, repository);
  const to = request.to === undefined ? undefined : findSnapshot(request.to, all, repository);
  return { from, to, ...(await compare(from, to, request.maxBytes ?? MAX_PATCH_BYTES, repository)) };
}

/** With `files`, only those files and folders. */
export async function rollBack(context: Context, id: string, files?: string[]): Promise<Rollback> {
  await checkMayEdit(context, "A rollback");
  const { repository, all } = await open(context);
  const snapshot = findSnapshot(id, all, repository);
  const only = files && (await chosenPaths(files, context.location.folder, snapshot, repository));
  const note = { by: context.caller.actor.name, message: `Before the rollback to ${snapshot.id}` };
  const restoration = await restore(snapshot, note, repository, only);
  return { snapshot, ...restoration, hasHeadMoved: snapshot.head !== repository.head };
}

export async function removeSnapshot(context: Context, id: string): Promise<Snapshot> {
  await checkMayEdit(context, "Removing a snapshot");
  const { repository, all } = await open(context);
  const snapshot = findSnapshot(id, all, repository);
  await dropSnapshot(snapshot, repository);
  return snapshot;
}

/** Undefined if one of them is the whole work tree. */
async function chosenPaths(
  files: string[],
  folder: string,
  snapshot: Snapshot,
  repository: Repository,
): Promise<string[] | undefined> {
  const { workTree } = repository;
  if (files.length === 0 || files.length > MAX_FILES || files.includes("")) {
    throw badInput(
      `A rollback takes 1 to ${MAX_FILES} paths, none of them empty.`,
      "Name a folder for all that is in it.",
    );
  }
  // Our lists name files from the root, and a shell completes them from the current folder.
  const mayBeEither = (typed: string) => folder !== workTree && !/^\.\.?([/\\]|$)/.test(typed) && !isAbsolute(typed);
  const changed = files.some(mayBeEither) ? (await compare(snapshot, undefined, 0, repository)).files : [];
  const isKnown = (path: string) =>
    existsSync(join(workTree, path)) || changed.some((one) => `${one.path}/`.startsWith(`${path}/`));
  const paths = files.map((typed) => {
    const here = pathInTree(resolve(folder, typed), workTree, workTree);
    const fromTop = mayBeEither(typed) ? pathInTree(typed, workTree, workTree) : undefined;
    const [known, other] = [here, fromTop].filter((path) => path !== undefined && isKnown(path));
    if (other !== undefined) {
      const message = `${quoted(typed, 200)} could be in this folder or at the top of the work tree. Nothing was changed.`;
      throw new BridgeError("AMBIGUOUS", message, `Start it with ./ or ../, or run this in ${workTree}.`);
    }
    const path = known ?? here;
    if (path !== undefined) return path;
    throw badInput(`${quoted(typed, 200)} is outside the work tree, ${workTree}.`, "Name files inside it.");
  });
  return paths.includes("") ? undefined : paths;
}

/** Only where the caller really is: a project's root on the board could have been written by anyone. */
async function open(context: Context): Promise<{ repository: Repository; all: Snapshot[] }> {
  const { location, chosenProject, store, env } = context;
  if (chosenProject && chosenProject !== projectAt(location, store.state)?.name) {
    throw badInput(`Snapshots are of the current folder, which is not in ${chosenProject}.`, "Go to its folder first.");
  }
  if (!location.repository) throw notARepository(location.folder);
  const repository = await openRepository(location.repository.workTree, env);
  return { repository, all: await snapshotsOf(repository, context) };
}

/** An MCP server runs outside its host's sandbox, so nothing else would stop it. */
async function checkMayEdit(context: Context, action: string): Promise<void> {
  const { caller, config, paths } = context;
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
  const objection = await editRefusal(context);
  if (objection) throw new BridgeError("NOT_ALLOWED", `${action} counts as an edit.`, objection);
}
