import { existsSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DAY } from "../base/time.ts";
import type { Supervisor } from "../runs/monitor.ts";
import { forgetOldSpending } from "../settings/spending.ts";

/** Once a day, a courier that has nothing left to do lets old snapshots and worktrees expire. */
export async function tidyIfDue(courier: Supervisor): Promise<void> {
  const { paths, signal } = courier;
  if (signal.aborted || !existsSync(paths.trusted)) return;
  const stamp = join(paths.trusted, "snapshots-tidied");
  const now = Date.now();
  // The clock may have gone back.
  if (Math.abs(now - (statSync(stamp, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < DAY) return;
  writeFileSync(stamp, "", { mode: 0o600 });
  utimesSync(stamp, now / 1000, now / 1000);
  forgetOldSpending(paths);
  await (await import("../workflows/snapshots.ts")).tidySnapshots(courier);
  await (await import("../landing/tidy.ts")).tidyWorktrees(courier);
}
