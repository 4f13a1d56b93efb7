// The change that a task makes in a checkout that is not its own: from how that was at the claim to how it is now.
import { timeOf } from "../../base/time.ts";
import type { Stint } from "../../board/model/landing.ts";
import type { Task } from "../../board/model/task.ts";
import { openGit } from "../../worktree/git.ts";
import { headCommit, isObjectId } from "../../worktree/head.ts";
import { toRaw } from "../../worktree/run-git.ts";
import { touchedFiles } from "../../worktree/touched.ts";
import { Tree } from "../../worktree/tree.ts";
import { treeOfCommit } from "../../worktree/trees/commits.ts";
import { editsBetween, filesIn, withEdits } from "../../worktree/trees/edits.ts";
import { type Change, merge } from "../../worktree/trees/merge.ts";
import { commitAt } from "../../worktree/trees/move-branch.ts";
import { type Reading, readCheckout } from "../../worktree/trees/read-files.ts";
import type { Trees } from "../../worktree/trees/store.ts";
import { newLedger, type Opened, openCheckout, targetAt } from "./checkout.ts";
import { revokeLeave } from "./leave.ts";
import { Ledger, type Target, type WithBoard } from "./ledger.ts";

interface Options {
  /** Where work that is done aside lands. */
  target?: Target;
  /** Nothing can have been edited since it began. */
  isPrompt?: boolean;
}

/** Brings the ledger up to the stint. Its folder must be a known one. */
export async function followStint(
  task: Task,
  stint: Stint,
  site: WithBoard,
  { target, isPrompt }: Options = {},
): Promise<Ledger> {
  const { folder, since, until, isAside } = stint;
  const known = Ledger.of(task, site);
  const last = known?.facts.stint?.folder === folder ? known.facts.stint : undefined;
  if (known && last?.since === since && !last.isOpen) return known;
  const opened = await openCheckout(folder, site);
  const { trees, repository, state } = opened;
  const now = await readNow(opened, last && known?.facts.change);
  const atStart = () => (isPrompt ? now.tree : beforeEdits(task, stint, now, opened));

  const ledger = known ?? newLedger(task, state, target ?? targetAt(repository), { base: now.tree, tree: now.tree });
  if (known) revokeLeave(known);
  if (known && !last) endInPlace(known);
  let { base } = ledger.facts.change;
  if (!last) base = await atStart();
  // What has changed between two stints is not the task's doing.
  else if (!last.isOpen) base = await ifClean(trees, { base: ledger.facts.change.tree, tree: await atStart() }, base);
  ledger.update({
    ...(!last && { target: target ?? targetAt(repository), basedAt: timeOf(since) }),
    change: await withoutOthers(task, stint, { base, tree: now.tree }, trees, site),
    stint: { folder, since, isAside, isOpen: until === undefined },
  });
  return ledger;
}

/** A file that has become ignored since has not been deleted. */
export async function readNow(
  { trees, repository }: Omit<Opened, "state">,
  earlier: Change | undefined,
): Promise<Reading> {
  return readCheckout(trees, repository, earlier ? [...(await filesIn(trees, earlier.base)).keys()] : []);
}

/** Before the work goes on in another place. What was done in the sender's checkout stays there. */
export function endInPlace(ledger: Ledger): void {
  const { change, stint, writes = [] } = ledger.facts;
  if (!stint || stint.isAside) return;
  const written = { ...change, change, mode: "in-place", checkout: stint.folder, at: 0 } as const;
  ledger.update({
    stint: undefined,
    change: { base: change.tree, tree: change.tree },
    writes: ledger.hasChange ? [...writes, written] : writes,
  });
}

/** A claim must be quick, so the checkout is read a moment later. What was edited by then is taken to have been as committed. */
async function beforeEdits(
  task: Task,
  { folder, since }: Stint,
  now: Reading,
  { trees, repository }: Opened,
): Promise<string> {
  const claimedAt = task.code?.start?.commit;
  const commit =
    (isObjectId(claimedAt) && task.claimedIn === folder && (await commitAt(repository, claimedAt))) ||
    firstCommit(task, folder, repository.head);
  const search = {
    tree: new Tree(folder),
    git: await openGit(folder, repository.env),
    since: timeOf(since),
    expected: new Set<string>(),
    doubt() {},
  };
  const touched = touchedFiles(search, commit).map(({ path }) => toRaw(path));
  return touched.length > 0 ? treeOfCommit(trees, commit, now, new Set(touched)) : now.tree;
}

function firstCommit({ claimedIn, code }: Task, folder: string, head: string | undefined): string | undefined {
  // A session that has moved to a new worktree since its claim began it from the same commit, and may have committed there.
  return claimedIn !== folder && isObjectId(code?.start?.commit) ? code.start.commit : (headCommit(folder) ?? head);
}

/** Takes into the base what other tasks have landed there meanwhile, and the files that hooks have seen only others edit. */
export async function withoutOthers(
  task: Task,
  { folder, since }: Stint,
  change: Change,
  trees: Trees,
  site: WithBoard,
): Promise<Change> {
  const from = timeOf(since);
  const landed = site.store.state.tasks
    .where(({ landing }) => landing !== undefined)
    .filter((other) => other.id !== task.id && timeOf(other.updatedAt) >= from)
    .flatMap((other) => Ledger.of(other, site)?.facts.writes ?? [])
    .filter(({ checkout, mode, at }) => checkout === folder && mode !== "branch" && at >= from);
  let { base } = change;
  for (const written of landed.sort((a, b) => a.at - b.at)) base = await ifClean(trees, written, base);
  const { ownFiles = [], othersFiles = [] } = task.landing ?? {};
  const others = new Set(othersFiles.filter((path) => !ownFiles.includes(path)).map(toRaw));
  const edits = others.size > 0 ? await editsBetween(trees, base, change.tree) : [];
  return {
    base: await withEdits(
      trees,
      base,
      edits.filter(({ path }) => others.has(path)),
    ),
    tree: change.tree,
  };
}

async function ifClean(trees: Trees, change: Change, onto: string): Promise<string> {
  const { tree, conflicts } = await merge(trees, change, onto);
  return conflicts.length > 0 ? onto : tree;
}
