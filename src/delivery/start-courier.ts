import { lstatSync } from "node:fs";
import { join } from "node:path";
import { noting } from "../base/faults.ts";
import { envFolderOf, type Holder, ownerOf } from "../runs/rights/ownership.ts";
import type { Settings } from "../settings/config.ts";
import { mayWriteTrusted } from "../settings/known-folders.ts";
import { programPath } from "../settings/paths.ts";
import { type BoardStore, boardViewOf } from "../store/board-store.ts";
import { setOutboxDue } from "../store/sessions/flags.ts";
import { lacksWaiter, NEAR } from "./leave-waiter.ts";
import { plan } from "./plan.ts";
import { BUSY_PATIENCE } from "./plan-queue.ts";
import { isTimed, type Step, soonest } from "./step.ts";
import { HEAD_START, isKeptFor, isOthersTurn } from "./turns.ts";
import { startDetached } from "./waiting/detach.ts";

/** A courier stays for a step that is this near. Later ones are left to a waiter, or to the next hook, command or MCP server. */
const LINGER = BUSY_PATIENCE;
export const COURIER_LOCK_STALE_MS = 5000;

/**
 * The locks of the couriers that have to stay for these steps. One stays for the board, and one for each project whose
 * work waits for a retry or for room, since only a process can keep an environment.
 */
export function locksFor(steps: Step[], holder: Holder, now: number): string[] {
  const lock = boardLock(holder.paths.data);
  const isAhead = (step: Step) => isWorthWaitingFor(step, now) || step.at === Number.POSITIVE_INFINITY;
  const locks = steps.some((step) => isWorthWaitingFor(step, now)) ? [lock] : [];
  if (!steps.some((step) => isAhead(step) && isKeptFor(step, holder))) return locks;
  const owner = ownerOf(envFolderOf(holder), holder);
  return [...locks, `${lock}-${(owner && lstatSync(owner, { throwIfNoEntry: false })?.ino) ?? 0}`];
}

function isWorthWaitingFor(step: Step, now: number): boolean {
  if (isTimed(step)) return step.at <= now + NEAR;
  // A run or a landing in progress has its own courier. Checking on it matters only once it is overdue.
  const isOthers = step.kind === "check" || (step.kind === "land" && step.isDriven);
  return step.at <= now + (isOthers || ["housekeeping", "hold"].includes(step.kind) ? 0 : LINGER);
}

/** Tells the hooks' gate when to look at the outbox again, which is once a courier has had its chance. */
export async function schedule(steps: Step[], holder: Holder & { store: BoardStore }): Promise<void> {
  const { store } = holder;
  // The next hook in that project is to start a courier there.
  if (steps.some((step) => isOthersTurn(step, holder, Date.now()))) return void setOutboxDue(store.folder, 0);
  const { seq } = store.position;
  const next = soonest(steps);
  const at = Number.isFinite(next) ? Math.max(next, Date.now()) + COURIER_LOCK_STALE_MS : undefined;
  if (!setOutboxDue(store.folder, at)) return;
  // A sandboxed writer may have asked for a look since we read the board.
  await store.refresh();
  if (store.position.seq !== seq) setOutboxDue(store.folder, 0);
}

/** Starts a courier if the outbox needs one and this process can. Returns whether it did. */
export async function nudge(store: BoardStore, settings: Settings): Promise<boolean> {
  const { paths } = settings;
  const holder = { ...settings, store };
  const view = boardViewOf(store);
  const steps = plan(view, settings);
  const isNeeded =
    steps.some(({ at }) => at <= view.now) ||
    locksFor(steps, holder, view.now).some((lock) => !isAttended(lock, view.now)) ||
    lacksWaiter(steps, holder, view.now);
  if (isNeeded && !mayWriteTrusted(paths)) return false;
  const hasStarted = (isNeeded || (await hasHooksToRun(store, settings))) && (await startCourier(settings));
  await schedule(steps, holder);
  return hasStarted;
}

async function hasHooksToRun(store: BoardStore, settings: Settings): Promise<boolean> {
  if (settings.config.eventHooks.length === 0 || !mayWriteTrusted(settings.paths)) return false;
  return (await import("./event-hooks/backlog.ts"))
    .areHooksDue(store, settings)
    .catch(noting("looking for event hooks"))
    .then(Boolean);
}

/** For how much longer a step may stay due, because a courier is there that lets the step's own project go first. */
export function courtesyAt(dataFolder: string): number {
  return isAttended(boardLock(dataFolder), Date.now()) ? HEAD_START.foreign : 0;
}

function boardLock(dataFolder: string): string {
  return join(dataFolder, "courier");
}

function isAttended(lockPath: string, now: number): boolean {
  const lock = lstatSync(`${lockPath}.lock`, { throwIfNoEntry: false });
  return lock !== undefined && Math.abs(now - lock.mtimeMs) < COURIER_LOCK_STALE_MS;
}

export function startCourier(settings: Settings, args: string[] = []): Promise<boolean> {
  return startDetached([programPath(), "courier", `--from=${envFolderOf(settings)}`, ...args], settings);
}
