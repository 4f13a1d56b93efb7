import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { HOUR } from "../board/time.ts";
import type { Paths } from "./paths.ts";

/** The hourly cap is counted beside `config.json`, as one empty file for each launch, named for its time. */
function folderOf({ trusted }: Paths): string {
  return join(trusted, "launches");
}

/** When the cap next allows a launch: a time in the past if it does now. */
export function nextLaunchAt(paths: Paths, perHour: number): number {
  if (perHour === 0) return Number.POSITIVE_INFINITY;
  const times = launchFiles(paths).map((file) => Number.parseInt(file, 10));
  return (times.sort((a, b) => b - a)[perHour - 1] ?? 0) + HOUR;
}

/**
 * Counts one launch and returns the function that takes it back, or undefined at the cap. It counts first and checks
 * afterwards, so two couriers at once may both step back, but can never both pass.
 */
export function countLaunch(paths: Paths, perHour: number): (() => void) | undefined {
  const folder = folderOf(paths);
  const now = Date.now();
  const own = join(folder, `${now}-${Math.random().toString(36).slice(2)}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(own, "");
  const undo = () => rmSync(own, { force: true });

  let recent = 0;
  for (const file of launchFiles(paths)) {
    if (now - Number.parseInt(file, 10) < HOUR) recent++;
    else rmSync(join(folder, file), { force: true });
  }
  return recent <= perHour ? undo : void undo();
}

function launchFiles(paths: Paths): string[] {
  const folder = folderOf(paths);
  return existsSync(folder) ? readdirSync(folder).filter((file) => /^\d+-/.test(file)) : [];
}
