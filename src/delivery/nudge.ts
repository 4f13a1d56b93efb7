import { lstatSync } from "node:fs";
import { join } from "node:path";
import type { World } from "../board/situation.ts";
import type { Surroundings } from "../runs/permit.ts";
import { mayWriteTrusted } from "../settings/known-folders.ts";
import { programPath } from "../settings/paths.ts";
import { BUSY_PATIENCE, plan, type Step } from "./plan.ts";

/** A courier stays for a step that is this near. Later ones are left to the next hook, command or MCP server. */
const LINGER = BUSY_PATIENCE;
export const COURIER_LOCK_STALE_MS = 5000;

export function courierLockPath(dataFolder: string): string {
  return join(dataFolder, "courier");
}

export function isWorthWaitingFor(step: Step, now: number): boolean {
  // A run in progress has its own courier. Checking on it matters only once it is overdue.
  return step.at <= now + (step.kind === "check" ? 0 : LINGER);
}

/** Starts a courier if the outbox needs one and this process can. Returns whether it did. */
export async function nudge(world: World, surroundings: Surroundings): Promise<boolean> {
  const { now } = world;
  const { paths, env } = surroundings;
  const steps = plan(world, surroundings).filter((step) => isWorthWaitingFor(step, now));
  if (steps.length === 0) return false;
  const lock = lstatSync(`${courierLockPath(paths.data)}.lock`, { throwIfNoEntry: false });
  const isAttended = lock !== undefined && Math.abs(now - lock.mtimeMs) < COURIER_LOCK_STALE_MS;
  if ((isAttended && steps.every(({ at }) => at > now)) || !mayWriteTrusted(paths)) return false;

  const { spawn } = await import("node:child_process");
  const courier = spawn(process.execPath, [programPath(), "courier"], {
    cwd: paths.trusted,
    env: { ...env, AGENTBRIDGE_HOME: paths.data, AGENTBRIDGE_CONFIG: paths.config },
    detached: true,
    stdio: "ignore",
    windowsHide: true,
  });
  // The item is stored. If no courier could start, the next hook or command tries again.
  courier.on("error", () => {}).unref();
  return courier.pid !== undefined;
}
