import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { BridgeError } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { DAY, isoTime } from "../../base/time.ts";
import { READ, renamePatiently, withPlainFile } from "../../system/files.ts";
import { gitFolderOf, isObjectId } from "../head.ts";
import type { IsolatedGit } from "../isolated-git.ts";
import type { Repository } from "../repository.ts";
import { fromRaw } from "../run-git.ts";
import { type Draft, foldersIn, storeOf, UNFINISHED } from "./store.ts";

/** How long a snapshot that nobody asked for is kept. */
export const KEPT_DAYS = 30;
const LABEL_FILE = "label.json";
const MAX_LABEL_BYTES = 16 * 1024;
const ID_LENGTH = 8;

const LABEL = z.object({
  createdAt: z.iso.datetime(),
  by: z.string(),
  message: z.optional(z.string()),
  files: z.number(),
  /** The commit that was checked out. */
  head: z.optional(z.string().check(z.refine(isObjectId))),
  /** Git's name for the linked worktree that it was made in. Absent for the main one. */
  worktree: z.optional(z.string()),
  /** Absent for one that somebody asked for. */
  expiresAt: z.optional(z.iso.datetime()),
});
const STORED_LABEL = z.extend(LABEL, { commit: z.string().check(z.refine(isObjectId)) });

export type Label = z.infer<typeof LABEL>;
/** `objects` is the folder with its git objects. */
export type Snapshot = Label & { id: string; commit: string; objects: string };

export function expiry(): string {
  return isoTime(Date.now() + KEPT_DAYS * DAY);
}

export function labelIn(json: string | undefined): Label | undefined {
  return LABEL.safeParse(parsed(json)).data;
}

/** A commit's message: a subject for people, the label, and then what only a rollback needs. */
export function describe(label: Label, details: unknown): string {
  return `agentbridge snapshot\n\n${JSON.stringify(label)}\n${JSON.stringify(details)}\n`;
}

export async function detailsOf({ commit }: Snapshot, git: IsolatedGit): Promise<unknown> {
  return parsed(
    fromRaw(await git(["cat-file", "commit", commit]))
      .split("\n")
      .at(-2),
  );
}

/** Puts a draft that is whole on the list. The rename fails if there is another of that id. */
export function addSnapshot({ folder }: Draft, commit: string, label: Label): Snapshot {
  const id = commit.slice(0, ID_LENGTH);
  const objects = join(dirname(folder), id);
  writeFileSync(join(folder, LABEL_FILE), JSON.stringify({ commit, ...label }), {
    flag: "wx",
    mode: 0o600,
    flush: true,
  });
  renamePatiently(folder, objects);
  return { id, commit, ...label, objects };
}

export function storedSnapshots(repository: Repository): Snapshot[] {
  const store = storeOf(repository);
  const ids = foldersIn(store).filter((name) => !name.startsWith(UNFINISHED));
  return newestFirst(ids.flatMap((id) => readSnapshot(id, join(store, id)) ?? []));
}

function readSnapshot(id: string, objects: string): Snapshot | undefined {
  try {
    const json = withPlainFile(join(objects, LABEL_FILE), READ, (fd, { size }) =>
      size > MAX_LABEL_BYTES ? "" : readFileSync(fd, "utf8"),
    );
    const label = STORED_LABEL.parse(JSON.parse(json));
    return label.commit.slice(0, ID_LENGTH) === id ? { id, ...label, objects } : undefined;
  } catch (error) {
    return void noteFault(`reading the snapshot in ${objects}`, error);
  }
}

export function newestFirst(snapshots: Snapshot[]): Snapshot[] {
  return snapshots.toSorted((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
}

/** Without an id, the newest of this work tree. */
export function findSnapshot(input: string | undefined, all: Snapshot[], repository: Repository): Snapshot {
  const next = "Run `agentbridge snapshot list` to see them.";
  const start = input?.trim().toLowerCase();
  if (start !== undefined && !/^[0-9a-f]{4,64}$/.test(start)) {
    throw badInput(`${quoted(start, 40)} is not a snapshot's id, or 4 or more of its first characters.`, next);
  }
  const here = worktreeName(repository);
  const [found, ...others] = all.filter(({ commit, worktree }) =>
    start ? commit.startsWith(start) : worktree === here,
  );
  if (start && others.length > 0) throw new BridgeError("AMBIGUOUS", `Several snapshots start with ${start}.`, next);
  if (found) return found;
  if (start) throw new BridgeError("NOT_FOUND", `This repository has no snapshot ${start}.`, next);
  throw new BridgeError("NOT_FOUND", "This work tree has no snapshot.", "Run `agentbridge snapshot create` first.");
}

/** Unlike a path, it stays the same when the folder is moved. */
export function worktreeName({ workTree }: Pick<Repository, "workTree">): string | undefined {
  const folder = gitFolderOf(workTree);
  return existsSync(join(folder, "commondir")) ? basename(folder) : undefined;
}

function parsed(json = ""): unknown {
  try {
    return JSON.parse(json);
  } catch {
    // The caller says what is missing.
    return undefined;
  }
}
