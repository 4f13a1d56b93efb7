import { noteFault } from "../../base/faults.ts";
import type { Task } from "../../board/model/task.ts";
import { savedText } from "../../system/files.ts";
import { Ledger, type WithBoard } from "./ledger.ts";

const MAX_LOG_CHARACTERS = 64 * 1024;

/** The end of what the task's last check has printed. Only the machine that ran it has that. */
export function checkLogOf(task: Task, site: WithBoard): string | null {
  const result = task.landing?.check?.result;
  try {
    const ledger = result && Ledger.of(task, site);
    const log = ledger ? savedText(ledger.checkLog) : undefined;
    // Files that have passed before are not checked again, and the log may then be that of others.
    if (log === undefined || (result === "passed") !== log.endsWith("It passed.\n")) return null;
    return log.length > MAX_LOG_CHARACTERS ? `…${log.slice(-MAX_LOG_CHARACTERS).replace(/^[\udc00-\udfff]/, "")}` : log;
  } catch (error) {
    noteFault("reading a check's log", error);
    return null;
  }
}
