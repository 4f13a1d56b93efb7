import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { Surroundings } from "../settings/config.ts";
import { mayWriteTrusted } from "../settings/known-folders.ts";
import { programPath } from "../settings/paths.ts";
import { type BoardStore, worldOf } from "../store/board-store.ts";
import { setOutboxDue } from "../store/flags.ts";
import { plan } from "./plan.ts";
import { BUSY_PATIENCE } from "./plan-queue.ts";
import { type Step, soonest } from "./step.ts";

/** A courier stays for a step that is this near. Later ones are left to the next hook, command or MCP server. */
const LINGER = BUSY_PATIENCE;
export const COURIER_LOCK_STALE_MS = 5000;

export function courierLockPath(dataFolder: string): string {
  return join(dataFolder, "courier");
}

export function isWorthWaitingFor(step: Step, now: number): boolean {
  // A run in progress has its own courier. Checking on it matters only once it is overdue.
  return step.at <= now + (["check", "chores", "hold"].includes(step.kind) ? 0 : LINGER);
}

/** Tells the hooks' gate when to look at the outbox again, which is once a courier has had its chance. */
export async function schedule(steps: Step[], store: BoardStore): Promise<void> {
  const { seq } = store.position;
  const next = soonest(steps);
  const at = Number.isFinite(next) ? Math.max(next, Date.now()) + COURIER_LOCK_STALE_MS : undefined;
  if (!setOutboxDue(store.folder, at)) return;
  // A sandboxed writer may have asked for a look since we read the board.
  await store.refresh();
  if (store.position.seq !== seq) setOutboxDue(store.folder, 0);
}

/** Starts a courier if the outbox needs one and this process can. Returns whether it did. */
export async function nudge(store: BoardStore, surroundings: Surroundings): Promise<boolean> {
  const { paths } = surroundings;
  const world = worldOf(store);
  const steps = plan(world, surroundings);
  const near = steps.filter((step) => isWorthWaitingFor(step, world.now));
  if (near.length > 0 && !mayWriteTrusted(paths)) return false;
  const isNeeded = near.some(({ at }) => at <= world.now) || (near.length > 0 && !isAttended(paths.data, world.now));
  const hasStarted = (isNeeded || (await hasHooksToRun(store, surroundings))) && (await startCourier(surroundings));
  await schedule(steps, store);
  return hasStarted;
}

async function hasHooksToRun(store: BoardStore, surroundings: Surroundings): Promise<boolean> {
  if (surroundings.config.eventHooks.length === 0 || !mayWriteTrusted(surroundings.paths)) return false;
  return (await import("./event-hooks/backlog.ts")).areHooksDue(store, surroundings).catch(() => false);
}

function isAttended(dataFolder: string, now: number): boolean {
  const lock = lstatSync(`${courierLockPath(dataFolder)}.lock`, { throwIfNoEntry: false });
  return lock !== undefined && Math.abs(now - lock.mtimeMs) < COURIER_LOCK_STALE_MS;
}

export async function startCourier({ paths, env }: Surroundings, args: string[] = []): Promise<boolean> {
  const { spawn } = await import("node:child_process");
  const courier = spawn(process.execPath, [programPath(), "courier", ...args], {
    cwd: paths.trusted,
    // It is no part of any run that this process may be in, and must not be ended with one.
    env: { ...env, AGENTBRIDGE_TREE: undefined, AGENTBRIDGE_HOME: paths.data, AGENTBRIDGE_CONFIG: paths.config },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  // The item is stored. If no courier could start, the next hook or command tries again.
  courier.on("error", () => {}).unref();
  return courier.pid !== undefined;
}
