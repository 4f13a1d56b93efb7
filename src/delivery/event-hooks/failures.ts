import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { oneLine } from "../../base/text.ts";
import { DAY, isoTime } from "../../base/time.ts";
import type { Paths } from "../../settings/paths.ts";
import { hooksFolder } from "./backlog.ts";

const MAX_LINES = 100;

export function failuresPath(paths: Paths): string {
  return join(hooksFolder(paths), "failures.log");
}

export function noteFailure(words: string, paths: Paths): void {
  const lines = [...linesOf(paths), `${isoTime(Date.now())} ${oneLine(words)}`];
  writeFileSync(failuresPath(paths), `${lines.slice(-MAX_LINES).join("\n")}\n`, { mode: 0o600 });
}

/** Those of the last day, oldest first. */
export function recentFailures(paths: Paths): string[] {
  return linesOf(paths).filter((line) => line > isoTime(Date.now() - DAY));
}

function linesOf(paths: Paths): string[] {
  const path = failuresPath(paths);
  return existsSync(path) ? readFileSync(path, "utf8").split("\n").filter(Boolean) : [];
}
