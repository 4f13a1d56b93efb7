// What format 1 has left among the repository's own objects, where other users and a local clone can read it.
import { chmodSync, existsSync, lstatSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { isObjectId } from "../head.ts";
import { AUTHOR_EMAIL } from "../isolated-git.ts";
import type { Repository } from "../repository.ts";
import { foldersIn, linesOf, loosePath } from "./store.ts";

/** An object is written before the index names it, so until then nothing shows that it is needed. */
export function isBeingStaged({ objects }: Repository): boolean {
  const [common, linked] = [dirname(objects), join(dirname(objects), "worktrees")];
  const gitFolders = [common, ...foldersIn(linked).map((name) => join(linked, name))];
  return gitFolders.some((folder) => existsSync(join(folder, "index.lock")));
}

/** Deletes the loose objects that our commits brought in, and that nothing of the person's leads to. */
export async function removeLooseCopies({ git, objects }: Repository): Promise<void> {
  const ask = async (args: string[], lines: string[]) =>
    linesOf(await git(args, { input: lines.map((line) => `${line}\n`).join("") }));
  const reach = (roots: string[], ...more: string[]) =>
    ask(["rev-list", "--objects", "--no-object-names", "--missing=allow-any", ...more, "--stdin"], roots);

  const written = looseObjects(objects);
  const kinds = (await ask(["cat-file", "--batch-check"], [...written.keys()])).map((line) => line.split(" "));
  const commits = kinds.flatMap(([id = "", kind]) => (kind === "commit" ? id : []));
  if (commits.length === 0) return;
  const made = await ask(["rev-list", "--no-walk", "--parents", `--committer=<${AUTHOR_EMAIL}>`, "--stdin"], commits);
  const ours = made.map((line) => line.split(" "));
  if (ours.length === 0) return;
  const own = new Set(ours.map(([id]) => id));
  const brought = new Set(await reach(ours.flat().map((id) => (own.has(id) ? id : `^${id}`))));

  // A dropped stash and its like are loose objects that no ref leads to, and the person may still want them.
  const theirs = kinds.flatMap(([id = "", kind]) => (kind !== "blob" && !brought.has(id) ? id : []));
  const needed = new Set(await reach(theirs, "--all", "--reflog", "--indexed-objects"));
  const loose = [...brought].filter((id) => written.has(id));
  // What a commit holds goes before the commit, so that a second try still finds the rest.
  for (const id of loose.filter((id) => !needed.has(id)).reverse()) {
    // Git sets an object's time when it has a new use for it.
    if (timeOf(loosePath(objects, id)) === written.get(id)) rmSync(loosePath(objects, id), { force: true });
  }

  // A run's worktree that was kept still needs its first commit. Unless a branch has that too, only its owner does.
  const kept = loose.filter((id) => needed.has(id));
  const shared = new Set(kept.length > 0 ? await reach([], "--branches", "--tags", "--remotes") : []);
  for (const id of kept) if (!shared.has(id)) chmodSync(loosePath(objects, id), 0o400);
}

/** Each with the time at which it was last written. */
function looseObjects(objects: string): Map<string, number | undefined> {
  const ids = foldersIn(objects).flatMap((start) =>
    start.length === 2 ? readdirSync(join(objects, start)).map((rest) => start + rest) : [],
  );
  const times = ids.filter(isObjectId).map((id) => [id, timeOf(loosePath(objects, id))] as const);
  return new Map(times.filter(([, time]) => time !== undefined));
}

function timeOf(path: string): number | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() ? stats.mtimeMs : undefined;
}
