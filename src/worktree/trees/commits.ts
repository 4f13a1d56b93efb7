// Between our trees, which hold files as they are on disk, and a repository's commits, which hold them as git converts them.
import { BridgeError } from "../../base/errors.ts";
import { firstFew, quoted } from "../../base/text.ts";
import { gitFolderOf } from "../head.ts";
import { isAmong } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { asInput, entriesOf, fromRaw, idFrom, type Raw, type RunGit, toRaw } from "../run-git.ts";
import { type Edit, entriesIn, filesIn, withEdits, writeEntries } from "./edits.ts";
import { fromTop, type Part } from "./listing.ts";
import type { Reading } from "./read-files.ts";
import { gitOn, type Trees, withScratch } from "./store.ts";

const PLAIN_INDEX = ["core.sparseCheckout", "index.sparse", "core.splitIndex", "core.safecrlf"].flatMap((name) => [
  "-c",
  `${name}=false`,
]);

/** The repository's git, on other files and with another index. */
export function repositoryOn({ git, workTree }: Repository, folder: string, index: string): RunGit {
  const env = { GIT_DIR: gitFolderOf(workTree), GIT_INDEX_FILE: index };
  return (args, options) => git([...PLAIN_INDEX, ...args], { ...options, cwd: folder, env });
}

/**
 * What a checkout of the commit would hold. It starts from `near`, which also supplies what cannot be had without running
 * anything: submodules, and files that go through a filter. With `only`, all other paths stay as in `near`.
 */
export async function treeOfCommit(trees: Trees, commit: string | undefined, near: Reading, only?: Set<Raw>) {
  const [{ repository, submodules, skipped }] = near.parts;
  const committed = commit ? entriesIn(await repository.git(["ls-tree", "-r", "-z", commit])) : new Map();
  const present = await filesIn(trees, near.tree);
  const [inner, sparse] = [new Set(submodules), new Set(skipped)];
  const differing = [...new Set([...committed.keys(), ...present.keys()])].filter((path) => {
    const [theirs, ours] = [committed.get(path), present.get(path)];
    if ((theirs?.id === ours?.id && theirs?.mode === ours?.mode) || (only && !only.has(path))) return false;
    return !isAmong(path, inner) && (ours || !sparse.has(path));
  });
  const filtered = await filtersOf(
    repository,
    differing.filter((path) => committed.has(path) && present.has(path)),
  );
  const wanted = differing.filter((path) => committed.has(path) && !filtered.has(path));
  const removals = differing.flatMap((path): Edit[] => (committed.has(path) ? [] : [{ path }]));
  if (!commit || wanted.length === 0) return withEdits(trees, near.tree, removals);

  const converted = await withScratch(trees, async (folder, index) => {
    const [theirs, ours] = [repositoryOn(repository, folder, index), gitOn(trees, folder, `${index}-ours`)];
    await theirs(["read-tree", commit]);
    await theirs(["checkout-index", "-z", "--stdin"], asInput(wanted));
    await ours(["update-index", "--add", "-z", "--stdin"], asInput(wanted));
    return filesIn(trees, await idFrom(ours(["write-tree"])));
  });
  return withEdits(trees, near.tree, [...removals, ...[...converted].map(([path, to]) => ({ path, to }))]);
}

/** Commits the edits on top of `parent`, in the person's name. It runs no hook, signs nothing and moves no branch. */
export async function commitEdits(
  trees: Trees,
  parts: [Part, ...Part[]],
  { parent, edits, message }: { parent: string | undefined; edits: Edit[]; message: string },
): Promise<string> {
  const [{ repository }] = parts;
  const paths = edits.map(({ path }) => path);
  const submodules = new Set(fromTop(parts, (part) => part.submodules));
  refuseAny(
    paths.filter((path) => isAmong(path, submodules)),
    "lies in a submodule",
  );
  await refuseFiltered(trees, repository, parent, edits);
  return withScratch(trees, async (folder, index) => {
    await writeEntries(trees, edits, folder);
    const git = repositoryOn(repository, folder, index);
    await git(["read-tree", parent ?? "--empty"]);
    const filters = await filtersOf({ git }, paths);
    const unrun = [...filters].filter(([, name]) => repository.filtersOff.includes(name));
    refuseAny(
      unrun.map(([path]) => path),
      `goes through the filter ${quoted(unrun[0]?.[1] ?? "", 80)}, which landing does not run`,
    );
    // Where the disk ignores letter case, git would find a removed file under its new spelling.
    const [gone, written] = [edits.filter(({ to }) => !to), edits.filter(({ to }) => to)];
    const update = (flags: string[], some: Edit[]) =>
      git(["update-index", ...flags, "-z", "--stdin"], asInput(some.map(({ path }) => path)));
    if (gone.length > 0) await update(["--force-remove"], gone);
    if (written.length > 0) await update(["--add", "--replace"], written);
    const tree = await idFrom(git(["write-tree"]));
    const args = ["commit-tree", "--no-gpg-sign", tree, ...(parent ? ["-p", parent] : [])];
    return idFrom(git(args, { input: toRaw(message) }));
  });
}

/** `treeOfCommit` has taken these files from the checkout, so the person's own edits to them would slip into the commit. */
async function refuseFiltered(trees: Trees, repository: Repository, parent: string | undefined, edits: Edit[]) {
  const changed = edits.filter(({ from, to }) => from && to);
  const filters = await filtersOf(
    repository,
    changed.map(({ path }) => path),
  );
  const before = changed.flatMap(({ path, from }) => (filters.get(path) === "lfs" ? { path, to: from } : []));
  if (!parent || before.length === 0 || repository.filtersOff.includes("lfs")) return;
  const dirty = await withScratch(trees, async (folder, index) => {
    await writeEntries(trees, before, folder);
    const git = repositoryOn(repository, folder, index);
    await git(["read-tree", parent]);
    await git(["update-index", "--add", "-z", "--stdin"], asInput(before.map(({ path }) => path)));
    return entriesOf(await git(["diff-index", "--cached", "-z", "--name-only", parent]));
  });
  refuseAny(dirty, "has uncommitted changes of yours");
}

/** Those of the paths that have a filter, with its name. */
async function filtersOf({ git }: Pick<Repository, "git">, paths: Raw[]): Promise<Map<Raw, string>> {
  const entries =
    paths.length > 0 ? entriesOf(await git(["check-attr", "-z", "--stdin", "filter"], asInput(paths))) : [];
  const filters = new Map<Raw, string>();
  for (let at = 0; at < entries.length; at += 3) {
    const [path = "", , name = ""] = entries.slice(at, at + 3);
    if (!["unspecified", "unset", "set"].includes(name)) filters.set(path, fromRaw(name));
  }
  return filters;
}

export function namedFiles(paths: Raw[]): string {
  return firstFew(paths, 10, (path) => quoted(fromRaw(path), 200));
}

function refuseAny(paths: Raw[], why: string): void {
  if (paths.length === 0) return;
  throw new BridgeError(
    "CONFLICT",
    `No commit was made, as ${namedFiles(paths)} ${why}.`,
    "Land it with --mode files, and commit it yourself.",
  );
}
