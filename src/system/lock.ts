import { lockSync } from "proper-lockfile";
import { isAhead } from "../base/time.ts";
import { type LockOptions, tryUntil, type Unlock } from "./brief-lock.ts";

/**
 * Takes `<path>.lock`, and returns the function that lets it go, or undefined if it did not come in time. The lock only
 * saves wasted work. Two processes can hold it at once when both find it stale, so nothing may rest on it. The
 * library's least `staleMs` is 2 s.
 */
export function tryLock(path: string, options: LockOptions): Promise<Unlock | undefined> {
  // One that was left before the clock went back would not grow stale until the clock had caught up.
  const isLeft = (changedAt: number) => isAhead(changedAt, Date.now());
  return tryUntil(`${path}.lock`, options, isLeft, () =>
    lockSync(path, { realpath: false, stale: options.staleMs, onCompromised: () => {} }),
  );
}
