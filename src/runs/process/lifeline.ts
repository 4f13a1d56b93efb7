import { type ChildProcess, spawn } from "node:child_process";
import type { Socket } from "node:net";
import { noting } from "../../base/faults.ts";
import type { ProcessId } from "../../board/model/run.ts";
import { HAS_PROCESS_GROUPS } from "../../platform/facts.ts";
import { pidSpace } from "../../platform/process.ts";
import { SH_MARKED } from "../../platform/process-list.ts";
import { GRACE_MS, hasChild, TREE_VARIABLE } from "./process-tree.ts";

const NAME = "agentbridge-lifeline";

/**
 * Each line names the group and the mark to end, or none. The loop ends when the pipe closes, which is the one thing
 * that a killed process still does. The mark finds what has left the group.
 */
const SCRIPT = `
${SH_MARKED}
end() { found=; for target in "-$2" $(marked "${TREE_VARIABLE}=$3"); do kill -s "$1" -- "$target" && found=1; done; [ "$found" ]; }
while read -r one other; do group=$one mark=$other; done
[ "$group" ] && end TERM "$group" "$mark" && sleep "$1" && end KILL "$group" "$mark"`;
/** Starting a watcher is a tenth of a quick workflow step, so the next launch may take over the last one's. */
const SPARE_FOR_MS = 200;

let spare: { watcher: ChildProcess; timer: NodeJS.Timeout } | undefined;

/**
 * Ends a process group, and the processes that bear `mark`, if this process dies. Otherwise a run whose courier was
 * killed would go on with no time limit. Returns the function that calls this off.
 */
export function tieToThisProcess(group: number | undefined, mark: string): () => void {
  // On Windows, Node ends the children that are not detached.
  if (group === undefined || !HAS_PROCESS_GROUPS) return () => {};
  const last = takeSpare();
  const watcher = last?.stdin?.writable ? last : startWatcher();
  watcher.stdin?.write(`${group} ${mark}\n`);
  return () => {
    watcher.stdin?.write("\n");
    const dropSpare = () => takeSpare()?.kill("SIGKILL");
    dropSpare();
    spare = { watcher, timer: setTimeout(dropSpare, SPARE_FOR_MS).unref() };
  };
}

function takeSpare(): ChildProcess | undefined {
  const taken = spare;
  spare = undefined;
  clearTimeout(taken?.timer);
  return taken?.watcher;
}

function startWatcher(): ChildProcess {
  const watcher = spawn("/bin/sh", ["-c", SCRIPT, NAME, String(GRACE_MS / 1000)], {
    // Without a PATH, the shell uses the system's own.
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  const onError = noting("tying a run to its supervisor");
  watcher.on("error", onError).unref();
  (watcher.stdin as Socket | null)?.on("error", onError).unref();
  return watcher;
}

/** Whether a process that the journal names really has an agent at work. Only then may it be signalled. */
export async function holdsLifeline({ pid, pidSpace: space }: ProcessId): Promise<boolean> {
  return space === pidSpace() && hasChild(pid, NAME);
}
