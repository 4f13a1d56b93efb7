import { closeSync, lstatSync, openSync, rmdirSync, unlinkSync } from "node:fs";
import { systemCodeOf } from "../base/errors.ts";
import { isAhead } from "../base/time.ts";
import { CREATE, sleep } from "./files.ts";

export interface LockOptions {
  waitMs: number;
  /** How long after its holder's last sign of life a lock may be taken over. */
  staleMs: number;
}

export type Unlock = () => void;

/**
 * `tryLock` for a commit, which is over before a heartbeat would be due. Setting one up costs a command 1.5 ms, and a
 * folder in the place of this empty file another 0.4 ms.
 */
export function tryBriefLock(path: string, options: LockOptions): Promise<Unlock | undefined> {
  const lock = `${path}.lock`;
  const isStale = (changedAt: number) => changedAt < Date.now() - options.staleMs || isAhead(changedAt, Date.now());
  return tryUntil(lock, options, isStale, () => {
    closeSync(openSync(lock, CREATE, 0o600));
    return () => unlinkSync(lock);
  });
}

/** Repeats `take` while `lock` is another's. One that `isLeft` by its time is removed, once. */
export async function tryUntil(
  lock: string,
  { waitMs }: LockOptions,
  isLeft: (changedAt: number) => boolean,
  take: () => Unlock,
): Promise<Unlock | undefined> {
  for (let waited = 0, mayBreak = true; ; ) {
    try {
      const unlock = take();
      return () => {
        try {
          unlock();
        } catch {
          // Somebody has taken it over.
        }
      };
    } catch (error) {
      if (!["ELOCKED", "EEXIST"].includes(systemCodeOf(error) ?? "")) return undefined;
      if (mayBreak && breakIf(isLeft, lock)) {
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

function breakIf(isLeft: (changedAt: number) => boolean, lock: string): boolean {
  try {
    const stats = lstatSync(lock);
    if (!isLeft(stats.mtimeMs)) return false;
    (stats.isDirectory() ? rmdirSync : unlinkSync)(lock);
    return true;
  } catch {
    // It has gone meanwhile, or cannot be removed. Either way the caller goes on as it would have.
    return false;
  }
}
