// What has landed is cleared away. What has not stays until the person decides, or a week has passed, and is then saved.
import { noting } from "../base/faults.ts";
import { firstFew, quoted } from "../base/text.ts";
import { DAY, timeOf } from "../base/time.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isOpen, type Task } from "../board/model/task.ts";
import { record } from "../runs/monitor.ts";
import { followAfar } from "../runs/worktree/afar.ts";
import { keyOf, Ledger, type WithBoard, whileLocked } from "../runs/worktree/ledger.ts";
import { besideChange, occupantOf, putAway, readChange, tasksSentFrom } from "../runs/worktree/release.ts";
import { namesIn } from "../system/files.ts";
import { discardCopies } from "./copies.ts";
import type { Job } from "./job.ts";

export const KEPT_DAYS = 7;

export async function clear({ task, site }: Job): Promise<void> {
  const ledger = Ledger.of(task, site);
  if (!ledger) return;
  followAfar(task, ledger, site);
  await discardCopies(ledger, site);
  await readChange(ledger, site);
  const hasLanded = task.status === "completed" && !ledger.hasChange;
  if (hasLanded) {
    const rehome = ({ id }: Task): BoardEvent => ({ type: "task.rehomed", task: id, workTree: task.workTree });
    await record(site, ({ board }) => tasksSentFrom(ledger.folder, board.tasks).map(rehome));
  }
  if (ledger.hasChange && !task.landing?.isUnlanded) await record(site, () => eventsFor(task, ledger, []));
  if (await isWorthKeeping(task, ledger, site)) return;
  if (!occupantOf(ledger, site)) await removeWorktree(task, site);
}

/** Why a closed task's worktree is not cleared away at once. */
async function isWorthKeeping(task: Task, ledger: Ledger, site: WithBoard): Promise<boolean> {
  if (ledger.facts.worktree !== "ready") return false;
  if (ledger.hasChange) return true;
  // Whoever has asked for a worktree is told that its files are there.
  const isPromised = task.status !== "completed" || (task.land?.mode === "none" && ledger.landings.length === 0);
  return isPromised && (await besideChange(ledger, site)).length > 0;
}

/** Saves it, takes it away, and says in the task's thread what did not land. */
export async function removeWorktree(task: Task, site: WithBoard): Promise<void> {
  const { id } = task;
  const state = Ledger.of(task, site)?.state ?? "";
  const ledger = await whileLocked(state, keyOf(task), async () => {
    await site.store.refresh();
    // It may have been reopened or resumed since it was looked at.
    if (!isOpen(task) && isOpen(site.store.state.tasks.get(id) ?? task)) return undefined;
    const fresh = Ledger.of(task, site) as Ledger;
    await putAway(fresh, site);
    return fresh;
  });
  if (!ledger) return;
  await record(site, ({ board }) => (board.tasks.has(id) ? eventsFor(task, ledger, namesIn(ledger.kept)) : []));
}

/** Tells the board of a change that has not landed, and of the `ignored` files that were saved. */
function eventsFor(task: Task, { folder, hasChange, kept }: Ledger, ignored: string[]): BoardEvent[] {
  const { id } = task;
  const notes = [
    hasChange && task.landing?.landed && !task.landing.isUnlanded
      ? `Its worktree was edited after the hand-in. \`agentbridge land ${id}\` brings that in too.`
      : [],
    ignored.length > 0
      ? `What git ignores does not land. It has left ${firstFew(ignored, 5, (name) => quoted(name, 100))}, now in ${kept}`
      : [],
  ].flat();
  return [
    { type: "landing.placed", task: id, worktree: hasChange ? folder : undefined, isUnlanded: hasChange || undefined },
    ...notes.map((body) => ({ type: "task.noted", task: id, kind: "worktree", body }) as const),
  ];
}

/** For the worktrees that `clear` has had to leave. `task` is undefined for one of another board. */
export async function clearIfStale(task: Task | undefined, ledger: Ledger, site: WithBoard): Promise<void> {
  if (!task || isOpen(task) || task.landing?.driver || !ledger.facts.worktree || occupantOf(ledger, site)) return;
  const isOld = timeOf(task.updatedAt) < Date.now() - KEPT_DAYS * DAY;
  if (isOld || !(await isWorthKeeping(task, ledger, site)))
    await removeWorktree(task, site).catch(noting(`removing ${ledger.folder}`));
}
