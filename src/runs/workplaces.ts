// Where a run works, and what becomes of the files that it leaves there.
import { mkdirSync } from "node:fs";
import { join, relative } from "node:path";
import { noting } from "../base/faults.ts";
import { MAX_FILES } from "../base/input.ts";
import { isoTime, SECOND } from "../base/time.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isOnItsWay, type LandingNote } from "../board/model/landing.ts";
import type { Task } from "../board/model/task.ts";
import type { Outcome } from "../board/runs/run-end.ts";
import type { Env } from "../settings/paths.ts";
import { stateFolder } from "../settings/state-folder.ts";
import { steadyNow } from "../system/awake-clock.ts";
import { checkoutOf, type Slot } from "../worktree/pool/slot.ts";
import { slotAt } from "../worktree/pool/slots.ts";
import { explained, fromRaw } from "../worktree/run-git.ts";
import { pathsBetween } from "../worktree/trees/edits.ts";
import { patchOf } from "../worktree/trees/patch.ts";
import { readCheckout } from "../worktree/trees/read-files.ts";
import { worktreeVariables } from "./confine/run-confined.ts";
import { badOption } from "./rights/refusal.ts";
import type { Work } from "./try-agent.ts";
import { worktreeBriefing } from "./worktree/briefing.ts";
import { newLedger, openCheckout, targetAt } from "./worktree/checkout.ts";
import { keyOf, Ledger, whileLocked } from "./worktree/ledger.ts";
import { openCopy, openWorktree } from "./worktree/open.ts";
import { rivalsOf, warnOfConflicts } from "./worktree/overlaps.ts";
import { besideChange, occupantOf, putAway, readChange } from "./worktree/release.ts";
import { checksOf } from "./worktree/settings.ts";
import { newParcel } from "./worktree/start.ts";
import { followStint } from "./worktree/stint.ts";
import type { Left, Workplace } from "./worktree/workplace.ts";

/** A look at a large worktree takes a tenth of a second, and is to cost a small share of a core. */
const LEAST_PAUSE = 2 * SECOND;
const PAUSE_BY_COST = 30;

/** The task's own worktree. */
export async function inWorktree(task: Task, work: Work): Promise<Workplace> {
  const { run, supervisor, monitor } = work;
  const worktree = await openWorktree(task, run.workTree, supervisor, monitor.signal).catch((error) => {
    monitor.signal.throwIfAborted();
    throw withoutWorktree(error);
  });
  const { ledger, slot } = worktree;
  const stopWatching = watchForConflicts(ledger, work);
  return {
    ...inSlot(slot, run.workTree, run.workTree),
    worktree: slot.folder,
    briefing: worktreeBriefing(task, worktree, supervisor),
    async close() {
      await stopWatching();
      const kept = { worktree: { path: slot.folder, files: [] }, handIn: checkNote(task, work) };
      // The work is still there, and the driver that reads it next says what is wrong.
      return (await leave(task, ledger, work).catch(noting(`reading ${slot.folder}`))) ?? kept;
    },
  };
}

/** A copy of what the task has handed in. */
export async function inCopy(task: Task, { run, supervisor }: Work): Promise<Workplace> {
  const open = async () => {
    const opened = await openCheckout(run.workTree, supervisor);
    const source = await readCheckout(opened.trees, opened.repository);
    const ledger = Ledger.of(task, supervisor);
    const { tree } =
      (await newParcel(task, ledger, opened, source.tree, supervisor))?.change ?? ledger?.facts.handedIn ?? {};
    if (!tree) throw new Error("this machine does not have the code that was handed in");
    const { folder } = ledger ?? newLedger(task, opened.state, targetAt(opened.repository), { base: tree, tree });
    return openCopy(`${folder}-review`, tree, source, opened);
  };
  const { slot, drop } = await open();
  return {
    ...inSlot(slot, run.workTree, run.workTree),
    briefing: "Your folder is a copy of exactly the code that was handed in.",
    close: () => drop().then(() => ({})),
  };
}

/** For a run in another task's worktree, as a workflow's steps are. */
export function asGuest({ run, supervisor }: Work): Workplace | undefined {
  const slot = slotAt(run.workTree, stateFolder(supervisor));
  const checkout = slot && checkoutOf(slot);
  return checkout ? { ...inSlot(slot, slot.folder, checkout), close: async () => ({}) } : undefined;
}

/** For an asked run that edits the checkout itself. It goes ahead even if its change cannot be recorded. */
export async function inPlace(task: Task, work: Work): Promise<Workplace | undefined> {
  const { run, supervisor } = work;
  const stint = { folder: run.workTree, since: isoTime(Date.now()) };
  const follow = (until?: string) =>
    followStint(task, { ...stint, until }, supervisor, { isPrompt: true }).catch(noting(`reading ${run.workTree}`));
  if (!(await follow()))
    return task.land && { placeOf: (folder) => folder, close: async () => ({ handIn: checkNoteIfAny(task, work) }) };
  return {
    placeOf: (folder) => folder,
    async close() {
      const ledger = await follow(isoTime(Date.now()));
      if (ledger && !ledger.hasChange) return {};
      const facts: BoardEvent[] = ledger ? [{ type: "landing.recorded", task: task.id, stands: "in-place" }] : [];
      return { facts, handIn: task.land && checkNoteIfAny(task, work) };
    },
  };
}

function inSlot(slot: Slot, root: string, checkout: string): Omit<Workplace, "close"> {
  return {
    placeOf(folder) {
      const place = join(slot.folder, relative(root, folder));
      // An empty or ignored folder is in no tree.
      mkdirSync(place, { recursive: true });
      return place;
    },
    variables: (env: Env) => worktreeVariables(slot, checkout, env),
  };
}

/** A worktree in which nothing has happened goes at once, unless the task has been handed in or taken over, or waits for an answer. */
async function leave(task: Task, ledger: Ledger, work: Work): Promise<Left> {
  const { run, supervisor } = work;
  const { store } = supervisor;
  await readChange(ledger, supervisor);
  await store.refresh();
  const fresh = store.state.tasks.get(task.id);
  const isKept = fresh && (isOnItsWay(fresh) || fresh.status === "input_required" || fresh.takenFrom);
  const beside = run.job || !(isKept || ledger.hasChange) ? await besideChange(ledger, supervisor) : [];
  if (!ledger.hasChange && beside.length === 0 && !isKept && !occupantOf(ledger, supervisor, run.id)) {
    await whileLocked(ledger.state, keyOf(task), () => putAway(ledger, supervisor));
    return { facts: [{ type: "landing.placed", task: task.id }] };
  }
  const facts: BoardEvent[] = [
    { type: "landing.placed", task: task.id, worktree: ledger.folder, isUnlanded: ledger.hasChange || undefined },
  ];
  if (!ledger.hasChange && beside.length === 0) return { facts };
  const worktree = { path: ledger.folder, notInPatch: beside.slice(0, MAX_FILES), ...(await summary(ledger, work)) };
  return { facts, worktree, handIn: ledger.hasChange ? checkNote(task, work) : undefined };
}

async function summary(
  ledger: Ledger,
  { run, supervisor, files }: Work,
): Promise<Pick<NonNullable<Outcome["worktree"]>, "files" | "patch">> {
  const { change } = ledger.facts;
  const trees = ledger.trees(supervisor);
  const changed = (await pathsBetween(trees, change.base, change.tree)).slice(0, MAX_FILES).map(fromRaw);
  // One that is too large is no fault, and `diff` says so.
  const text = run.job && changed.length > 0 ? await patchOf(trees, change).catch(() => undefined) : undefined;
  // A patch that has been redacted would apply, and be wrong.
  const isSafe = text !== undefined && files.redactor.withoutOwnKeys(text) === text;
  return { files: changed, patch: isSafe ? files.artifact("changes.patch", Buffer.from(text)) : undefined };
}

function checkNoteIfAny(task: Task, { run, supervisor }: Work): LandingNote | undefined {
  return checksOf(task, run.workTree, supervisor).length > 0 ? { isChecked: true } : undefined;
}

function checkNote(task: Task, work: Work): LandingNote {
  return checkNoteIfAny(task, work) ?? {};
}

/** Returns the function that ends it. While no other task is under way, it reads nothing. */
function watchForConflicts(ledger: Ledger, { supervisor }: Work): () => Promise<void> {
  const tried = new Set<string>();
  let looking: Promise<unknown> | undefined;
  let isOver = false;
  const look = async () => {
    const task = supervisor.store.state.tasks.get(ledger.facts.task);
    if (!task || rivalsOf(task, ledger.facts.basedAt, supervisor.store.state).length === 0) return;
    await readChange(ledger, supervisor);
    await warnOfConflicts(task, ledger, supervisor, tried);
  };
  const tick = () => {
    const from = steadyNow();
    looking = look()
      .catch(noting("looking for conflicts between tasks"))
      .then(() => {
        if (!isOver) timer = setTimeout(tick, Math.max(LEAST_PAUSE, (steadyNow() - from) * PAUSE_BY_COST));
      });
  };
  let timer = setTimeout(tick, LEAST_PAUSE);
  return async () => {
    isOver = true;
    clearTimeout(timer);
    await looking;
  };
}

/** Another try would end alike, so the task fails at once, with the way out. */
function withoutWorktree(thrown: unknown): Error {
  const { message, next } = explained(thrown);
  const way = `${next} Then reopen the task, or send it again with --in-place.`;
  return Object.assign(badOption(`It got no worktree. ${message}`, way), { isSpent: true });
}
