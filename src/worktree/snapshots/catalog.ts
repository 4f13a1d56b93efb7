import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import * as z from "zod/mini";
import { BridgeError } from "../../board/errors.ts";
import { badInput } from "../../board/input.ts";
import { quoted } from "../../board/text.ts";
import { gitFolderOf, isObjectId } from "../head.ts";
import type { Repository } from "../repository.ts";
import { entriesOf, fromRaw } from "../run-git.ts";

/** Shared by all worktrees: `git gc` in one does not see the private refs of another, and would delete their objects. */
const REFS = "refs/agentbridge/snapshots/";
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
});

export type Label = z.infer<typeof LABEL>;
export type Snapshot = Label & { id: string; commit: string };

/** A commit's message: a subject for people, the label, and then what only a rollback needs. */
export function describe(label: Label, details: unknown): string {
  return `agentbridge snapshot\n\n${JSON.stringify(label)}\n${JSON.stringify(details)}\n`;
}

export async function detailsOf({ commit }: Snapshot, { git }: Repository): Promise<unknown> {
  return parsed(
    fromRaw(await git(["cat-file", "commit", commit]))
      .split("\n")
      .at(-2),
  );
}

export async function addSnapshot(commit: string, label: Label, { git }: Repository): Promise<Snapshot> {
  const id = commit.slice(0, ID_LENGTH);
  // The empty old value makes git refuse to replace another.
  await git(["update-ref", "--no-deref", REFS + id, commit, ""]);
  return { id, commit, ...label };
}

export async function dropSnapshot({ id, commit }: Snapshot, { git }: Repository): Promise<void> {
  await git(["update-ref", "--no-deref", "-d", REFS + id, commit]);
}

/** Newest first. A ref that something else has put there is passed over. */
export async function snapshotsOf({ git }: Repository): Promise<Snapshot[]> {
  const output = await git(["for-each-ref", "--format=%(objectname) %(refname:lstrip=3) %(contents:lines=3)%00", REFS]);
  return entriesOf(output)
    .flatMap((entry) => {
      const [, commit, id, json] = /^\n?(\w+) ([0-9a-f]+) [^{]*(.*)/s.exec(fromRaw(entry)) ?? [];
      const label = LABEL.safeParse(parsed(json)).data;
      return id && commit && label ? { id, commit, ...label } : [];
    })
    .sort((a, b) => Date.parse(b.createdAt) - Date.parse(a.createdAt));
}

/** Without an id, the newest of this work tree. */
export async function findSnapshot(input: string | undefined, repository: Repository): Promise<Snapshot> {
  const next = "Run `agentbridge snapshot list` to see them.";
  const start = input?.trim().toLowerCase();
  if (start !== undefined && !/^[0-9a-f]{4,64}$/.test(start)) {
    throw badInput(`${quoted(start, 40)} is not a snapshot's id, or 4 or more of its first characters.`, next);
  }
  const here = worktreeName(repository);
  const [found, ...others] = (await snapshotsOf(repository)).filter(({ commit, worktree }) =>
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
    return undefined;
  }
}
