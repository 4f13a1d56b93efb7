import { dirname } from "node:path";
import { count, oneLine, shorten } from "../../base/text.ts";
import { DAY, duration } from "../../base/time.ts";
import { type LogEntry, logPath, readEntries } from "../../faults/log-file.ts";
import { ok, type Result, warning } from "./finding.ts";

const MAX_LISTED = 5;

/** What failed where nobody was watching, newest first, with each kind of fault once. */
export function checkFaults(dataFolder: string): Result[] {
  const now = Date.now();
  const kinds = new Map<string, { latest: LogEntry; times: number }>();
  for (const entry of readEntries(dataFolder).reverse()) {
    if (!(now - Date.parse(entry.at) < DAY)) continue;
    const key = `${entry.who} ${entry.doing}`;
    const { latest = entry, times = 0 } = kinds.get(key) ?? {};
    kinds.set(key, { latest, times: times + 1 });
  }
  if (kinds.size === 0) return [ok("No fault was logged in the last day.")];

  const path = logPath(dataFolder);
  const fix = `The details are in ${path}. Once the cause is gone, delete ${dirname(path)} or wait a day.`;
  const listed = [...kinds.values()].slice(0, MAX_LISTED).map(({ latest: { at, who, doing, message }, times }) => {
    const when = `${count(times, "time")}, last ${duration(Math.max(0, now - Date.parse(at)))} ago`;
    return warning(shorten(oneLine(`${who} failed while ${doing} (${when}): ${message}`), 400), fix);
  });
  const rest = kinds.size - listed.length;
  return rest > 0 ? [...listed, warning(`And ${count(rest, "more kind")} of fault.`, fix)] : listed;
}
