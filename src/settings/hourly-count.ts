import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOUR, unlessAhead } from "../base/time.ts";
import type { Paths } from "./paths.ts";

/** An hourly cap is counted in a folder of this name beside `config.json`, as empty files named for their time. */
type Counted = "launches" | "idle-wakes" | "event-hook-runs";

/** When the cap next allows one: a time in the past if it does now. */
export function nextAllowedAt(what: Counted, { trusted }: Paths, perHour: number): number {
  if (perHour === 0) return Number.POSITIVE_INFINITY;
  const times = filesIn(join(trusted, what)).map((file) => unlessAhead(Number.parseInt(file, 10), Date.now()));
  return (times.sort((a, b) => b - a)[perHour - 1] ?? 0) + HOUR;
}

/**
 * Counts one and returns the function that takes it back, or undefined at the cap. It counts first and checks
 * afterwards, so two couriers at once may both step back, but can never both pass.
 */
export function countOne(what: Counted, { trusted }: Paths, perHour: number): (() => void) | undefined {
  const folder = join(trusted, what);
  const now = Date.now();
  const own = join(folder, `${now}-${Math.random().toString(36).slice(2)}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(own, "");
  const undo = () => rmSync(own, { force: true });

  let recent = 0;
  for (const file of filesIn(folder)) {
    if (now - unlessAhead(Number.parseInt(file, 10), now) < HOUR) recent++;
    else rmSync(join(folder, file), { force: true });
  }
  return recent <= perHour ? undo : void undo();
}

function filesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).filter((file) => /^\d+-/.test(file)) : [];
}
