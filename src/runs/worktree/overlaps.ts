// Tells two authors of a conflict while they can still agree on a way round it.
import { SYSTEM } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import { timeOf } from "../../base/time.ts";
import type { Board } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import type { Raw } from "../../worktree/run-git.ts";
import { namedFiles } from "../../worktree/trees/commits.ts";
import { pathsBetween } from "../../worktree/trees/edits.ts";
import { type Change, merge } from "../../worktree/trees/merge.ts";
import type { Trees } from "../../worktree/trees/store.ts";
import { Ledger, type WithBoard } from "./ledger.ts";

/** The tasks of its project that are under way, or have closed since its work began. */
export function rivalsOf(task: Task, since: number, { tasks }: Board): Task[] {
  return tasks
    .where(({ project, runWorktree, landing }) => project === task.project && Boolean(runWorktree || landing))
    .filter((other) => other.id !== task.id && (isOpen(other) || timeOf(other.updatedAt) >= since))
    .filter((other) => !task.landing?.warnedOf?.includes(other.id));
}

/** Tries the ledger's change against each rival's, as that was last read. `tried` spares a pair that has not changed. */
export async function warnOfConflicts(
  task: Task,
  ledger: Ledger,
  site: WithBoard,
  tried = new Set<string>(),
): Promise<void> {
  const { change, basedAt, stint, target } = ledger.facts;
  for (const other of ledger.hasChange ? rivalsOf(task, basedAt, site.store.state) : []) {
    const theirs = Ledger.of(other, site);
    const isApart =
      theirs &&
      (!stint || theirs.facts.stint?.folder !== stint.folder) &&
      theirs.facts.target.checkout === target.checkout;
    const rival = isApart && changeToMeet(other, theirs, ledger);
    if (!rival || tried.has(change.tree + rival.tree)) continue;
    tried.add(change.tree + rival.tree);
    const files = await conflictsBetween(ledger.trees(site), change, rival);
    if (files.length === 0) continue;
    const warnings = ({ tasks }: Board) =>
      [warning(tasks.get(task.id), other, files), warning(tasks.get(other.id), task, files)].flat();
    await site.store.commit(() => ({ actor: { name: SYSTEM }, events: warnings(site.store.state) }));
  }
}

/** What has landed in the checkout is already in the files of whoever works there. */
function changeToMeet(other: Task, theirs: Ledger, own: Ledger): Change | undefined {
  if (isOpen(other) && theirs.hasChange) return theirs.facts.change;
  const last = theirs.landings.at(-1);
  return last && last.mode !== "branch" && last.at >= own.facts.basedAt && !own.isInPlace ? last : undefined;
}

async function conflictsBetween(trees: Trees, own: Change, rival: Change): Promise<Raw[]> {
  const [ours, theirs] = await Promise.all([
    pathsBetween(trees, own.base, own.tree),
    pathsBetween(trees, rival.base, rival.tree),
  ]);
  const shared = new Set(ours);
  if (!theirs.some((path) => shared.has(path))) return [];
  // They began from different states of the checkout. Where that alone makes a conflict, it is not between these two.
  const alongside = await merge(trees, rival, own.base);
  return (await merge(trees, own, alongside.tree)).conflicts.filter((path) => !alongside.conflicts.includes(path));
}

function warning(task: Task | undefined, other: Task, files: Raw[]): BoardEvent[] {
  if (task?.status !== "working" || task.landing?.warnedOf?.includes(other.id)) return [];
  const body =
    `In ${namedFiles(files)}, with task ${other.id} of ${other.to} (${quoted(other.subject, 60)}). ` +
    `\`agentbridge diff ${other.id}\` shows its edits. Whichever lands second goes back to its author to resolve that.`;
  return [{ type: "landing.warned", task: task.id, other: other.id, body }];
}
