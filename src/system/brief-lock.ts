import { lstatSync, mkdirSync, rmdirSync } from "node:fs";
import { systemCodeOf } from "../base/errors.ts";
import { isAhead } from "../base/time.ts";
import { sleep } from "./files.ts";

export interface LockOptions {
  waitMs: number;
  /** How long after its holder's last sign of life a lock may be taken over. */
  staleMs: number;
}

export type Unlock = () => void;

/** `tryLock` for a commit, which is over before a heartbeat would be due. Setting one up costs a command 1.5 ms. */
export function tryBriefLock(path: string, options: LockOptions): Promise<Unlock | undefined> {
  const lock = `${path}.lock`;
  const isStale = (changedAt: number) => changedAt < Date.now() - options.staleMs || isAhead(changedAt, Date.now());
  return tryUntil(lock, options, isStale, () => {
    mkdirSync(lock);
    return () => rmdirSync(lock);
  });
}

/** Repeats `take` while the folder `lock` is another's. One that `isLeft` by its time is removed, once. */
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
    if (!isLeft(lstatSync(lock).mtimeMs)) return false;
    rmdirSync(lock);
    return true;
  } catch {
    // It has gone meanwhile, or cannot be removed. Either way the caller goes on as it would have.
    return false;
  }
}
