import { BridgeError, messageOf } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { type Capture, capture, filesOf, ownFiles } from "../capture.ts";
import { type IsolatedGit, reading, withIsolatedGit, withVariables } from "../isolated-git.ts";
import { foldersOf, isAmong, RawTree } from "../raw-tree.ts";
import type { Repository } from "../repository.ts";
import { asInput, fromRaw, type Raw, toRaw } from "../run-git.ts";
import { detailsOf, expiry, type Snapshot, storedSnapshots, worktreeName } from "./catalog.ts";
import { type Change, changesBetween } from "./compare.ts";
import { restoreModes } from "./modes.ts";
import { checkWayIsClear } from "./obstacles.ts";
import { DETAILS, type Details, type Note, save } from "./save.ts";
import { withDraft } from "./store.ts";

export interface Restoration {
  /** The work tree as it was just before. */
  backup: Snapshot;
  restored: string[];
  removed: string[];
  /** The submodules and other repositories inside, which were left as they are. */
  repositories: string[];
}

interface Plan {
  /** The trees to go from and to. Neither has a file that is left alone. */
  from: string;
  to: string;
  /** Those of `to`. */
  files: Raw[];
  changes: Change[];
  repositories: Raw[];
}

/** With `only`, nothing but these files and folders, given from the root of the work tree. */
export function restore(target: Snapshot, note: Note, repository: Repository, only?: string[]): Promise<Restoration> {
  return withIsolatedGit(repository, async (plain) => {
    const source = reading(plain, [target.objects]);
    const details = await checkedDetails(target, repository, source);
    const saved = await filesOf(target.commit, source);
    return withDraft(repository, plain, storedSnapshots(repository)[0]?.objects, async (draft) => {
      // What is about to be overwritten goes into the backup, even if it is ignored by now.
      const state = await capture(repository, draft.git, { also: saved });
      const both = reading(plain, [target.objects, draft.folder, ...(draft.earlier ? [draft.earlier] : [])]);
      const plan = await planOf({ target, saved, details, state, only }, repository, both);
      checkWayIsClear(plan.changes, new RawTree(repository.workTree));
      const backup = await save(state, { ...note, expiresAt: expiry() }, repository, draft);
      try {
        const done = await carryOut(plan, details, repository, reading(plain, [target.objects, backup.objects]));
        return { backup, ...done, repositories: plan.repositories.map(fromRaw) };
      } catch (error) {
        throw new BridgeError(
          "FAILED",
          `The rollback did not finish: ${messageOf(error)}`,
          `Stop whatever is writing there, and try again. \`agentbridge snapshot rollback ${backup.id}\` brings back the files as they were before it.`,
        );
      }
    });
  });
}

interface Sides {
  target: Snapshot;
  /** The files of `target`. */
  saved: Raw[];
  details: Details;
  state: Capture;
  only?: string[];
}

/** All that a rollback leaves alone is decided here, and taken out of both sides. The index holds `from` afterwards. */
async function planOf(sides: Sides, repository: Repository, git: IsolatedGit): Promise<Plan> {
  const { target, saved, details, state, only } = sides;
  const present = [...state.files.keys()];
  const everything = [...saved, ...present];
  const disk = new RawTree(repository.workTree);
  // Git does not name a repository in a folder that has tracked files.
  const unnamed = foldersOf(everything).filter((folder) => isRepository(folder, disk));
  const repositories = new Set([...state.repositories, ...unnamed]);
  const chosen = only && checkedChoice(only, everything, target);
  const isOurs = ownFiles(repository);
  const isLeft = (path: Raw) => isOurs(path) || isAmong(path, repositories) || (chosen && !isAmong(path, chosen));
  const [inTarget, leftOut] = [new Set(saved), new Set(details.leftOut)];
  const isSpared = (path: Raw) => isLeft(path) || (!inTarget.has(path) && isAmong(path, leftOut));

  const otherIndex = fromRaw(await git(["rev-parse", "--git-path", "other-index"])).slice(0, -1);
  const other = withVariables(git, { GIT_INDEX_FILE: otherIndex });
  await other(["read-tree", target.commit]);
  const to = await treeWithout(saved.filter(isLeft), other);
  const from = await treeWithout(present.filter(isSpared), git);
  const files = saved.filter((path) => !isLeft(path));
  return { from, to, files, changes: await changesBetween(from, to, git), repositories: [...repositories] };
}

async function treeWithout(paths: Raw[], git: IsolatedGit): Promise<string> {
  if (paths.length > 0) await git(["update-index", "--force-remove", "-z", "--stdin"], asInput(paths));
  return (await git(["write-tree"])).trim();
}

/** Codex's sandbox puts an empty `.git` into folders that have none. */
function isRepository(folder: Raw, disk: RawTree): boolean {
  return Boolean(disk.stat(`${folder}/.git`)?.isFile() || disk.stat(`${folder}/.git/HEAD`));
}

function checkedChoice(only: string[], everything: Raw[], { id }: Snapshot): Set<Raw> {
  const known = new Set([...everything, ...foldersOf(everything)]);
  const unknown = only.find((path) => !known.has(toRaw(path)));
  if (unknown === undefined) return new Set(only.map(toRaw));
  throw new BridgeError(
    "NOT_FOUND",
    `${quoted(unknown, 200)} is neither in snapshot ${id} nor new since. Nothing was changed.`,
    `Run \`agentbridge snapshot diff ${id}\` to see the files.`,
  );
}

async function carryOut(
  { from, to, files, changes }: Plan,
  details: Details,
  { workTree }: Repository,
  git: IsolatedGit,
) {
  const isolated = privately(git);
  // Git refuses this, before it writes anything, if one of the files has changed since the backup.
  await isolated(["read-tree", "-m", "-u", from, to]);
  const removed = changes.flatMap(({ path, change }) => (change === "deleted" ? path : []));
  const written = changes.flatMap(({ path, change }) => (change === "deleted" ? [] : path));
  // Where letter case does not count, removing `README` has also removed an unchanged `readme`.
  const afterwards = new RawTree(workTree);
  const missing = removed.length > 0 ? files.filter((path) => !afterwards.stat(path)) : [];
  if (missing.length > 0) await isolated(["checkout-index", "-z", "--stdin"], asInput(missing));

  const disk = new RawTree(workTree);
  const restored = new Set([...written, ...restoreModes(files, details.fileModes, disk)]);
  restoreModes(foldersOf(files), details.folderModes, disk);
  return { restored: [...restored].sort().map(fromRaw), removed: removed.map(fromRaw) };
}

/** Git inherits the mask as it starts, so that a private file is not readable to all until its mode is put back. */
function privately(git: IsolatedGit): IsolatedGit {
  return (args, options) => {
    const usual = process.umask(0o077);
    try {
      return git(args, options);
    } finally {
      process.umask(usual);
    }
  };
}

async function checkedDetails(target: Snapshot, repository: Repository, git: IsolatedGit): Promise<Details> {
  const { id, worktree } = target;
  const byHand = `\`agentbridge snapshot diff ${id}\` shows what it holds.`;
  if (worktree !== worktreeName(repository)) {
    const place = worktree === undefined ? "the main work tree" : `the worktree ${quoted(worktree, 80)}`;
    throw new BridgeError("CONFLICT", `Snapshot ${id} was made in ${place}.`, `Roll back there. Here, ${byHand}`);
  }
  const details = DETAILS.safeParse(await detailsOf(target, git)).data;
  if (details) return details;
  throw new BridgeError("FAILED", `Snapshot ${id} does not say which files to leave alone.`, byHand);
}
