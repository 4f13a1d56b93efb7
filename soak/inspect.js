import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { filesWithVariables } from "./machine.js";

/** Notes what only the files show, before damage or the program itself takes it away. */
export function inspectFiles({ box, ledger }) {
  ledger.filesWithVariables = [...new Set([...ledger.filesWithVariables, ...filesWithVariables(box.home)])];
  for (const path of ["faults.old.jsonl", "faults.jsonl"]
    .map((name) => join(box.data, "log", name))
    .filter(existsSync)) {
    for (const entry of readFileSync(path, "utf8").split("\n").map(parsed).filter(Boolean))
      ledger.logged[`${entry.at} ${entry.doing}`] = entry;
  }
  const journal = readFileSync(join(box.data, "activity.jsonl"));
  // One report to the person may stand for several tasks, and no export says for which.
  for (const { key, at, type, task, others = [] } of eventsNear('"delivery.stalled"', journal))
    if (type === "delivery.stalled") ledger.reports[key] = { at, task, others };
  // A task keeps only its last attempts, and hooks that are killed push the older ones out.
  for (const { key, at, type, task, channel, outcome, to } of eventsNear('"channel":"notification"', journal))
    if (type === "delivery.attempted" && channel === "notification") ledger.alerts[key] = { id: task, at, outcome, to };
}

/** The events of each line that has these words. */
function* eventsNear(words, journal) {
  for (let at = 0; ; ) {
    const found = journal.indexOf(words, at);
    at = found < 0 ? found : journal.indexOf("\n", found);
    if (at < 0) return;
    const commit = parsed(journal.toString("utf8", journal.lastIndexOf("\n", found) + 1, at));
    for (const [index, event] of commit?.events.entries() ?? [])
      yield { ...event, at: commit.at, key: `${commit.id} ${index}` };
  }
}

function parsed(line) {
  try {
    return JSON.parse(line);
  } catch {
    // It is torn, or glued to a line that is.
    return undefined;
  }
}
