import { lstatSync, rmdirSync } from "node:fs";
import { lockSync } from "proper-lockfile";
import { systemCodeOf } from "../base/errors.ts";
import { isAhead } from "../base/time.ts";
import { sleep } from "./files.ts";

interface LockOptions {
  waitMs: number;
  /** How long after its holder's last heartbeat a lock may be taken over. The library's minimum is 2 s. */
  staleMs: number;
}

/**
 * Takes `<path>.lock`, and returns the function that lets it go, or undefined if it did not come in time. The lock only
 * saves wasted work. Two processes can hold it at once when both find it stale, so nothing may rest on it.
 */
export async function tryLock(path: string, { waitMs, staleMs }: LockOptions): Promise<(() => void) | undefined> {
  for (let waited = 0, mayBreak = true; ; ) {
    try {
      const unlock = lockSync(path, { realpath: false, stale: staleMs, onCompromised: () => {} });
      return () => {
        try {
          unlock();
        } catch {
          // Somebody has taken it over.
        }
      };
    } catch (error) {
      if (systemCodeOf(error) !== "ELOCKED") return undefined;
      if (mayBreak && breakIfAhead(`${path}.lock`)) {
        mayBreak = false;
        continue;
      }
      if (waited >= waitMs) return undefined;
    }
    const before = process.uptime();
    await sleep(2 + Math.random() * (10 + waited / 10));
    waited += (process.uptime() - before) * 1000;
  }
}

/** A lock that was left before the clock went back would not grow stale until the clock had caught up. */
function breakIfAhead(lock: string): boolean {
  try {
    if (!isAhead(lstatSync(lock).mtimeMs, Date.now())) return false;
    rmdirSync(lock);
    return true;
  } catch {
    // It has gone meanwhile, or cannot be removed. Either way the caller goes on as it would have.
    return false;
  }
}
