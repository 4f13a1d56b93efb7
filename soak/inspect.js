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
  // One report to the person may stand for several tasks, and no export says for which.
  const journal = readFileSync(join(box.data, "activity.jsonl"));
  for (let at = 0; ; ) {
    const found = journal.indexOf('"delivery.stalled"', at);
    at = found < 0 ? found : journal.indexOf("\n", found);
    if (at < 0) return;
    const commit = parsed(journal.toString("utf8", journal.lastIndexOf("\n", found) + 1, at));
    const reports = commit?.events.filter(({ type }) => type === "delivery.stalled") ?? [];
    for (const { task, others = [] } of reports)
      ledger.reports[`${commit.id} ${task}`] = { at: commit.at, task, others };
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
