import { spawn } from "node:child_process";
import { noting } from "../board/faults.ts";
import type { ProcessId } from "../board/run.ts";
import { pidSpace } from "../store/process-table.ts";
import { GRACE_MS, hasChild, TREE_VARIABLE } from "./process-tree.ts";

const NAME = "agentbridge-lifeline";

/**
 * `read` returns when the pipe closes, which is the one thing that a killed process still does. Where there is a
 * /proc, the mark finds what has left the group.
 */
const SCRIPT = `
marked() { for file in $(grep -lsF "${TREE_VARIABLE}=$1" /proc/[0-9]*/environ); do file=\${file%/*}; echo "\${file##*/}"; done; }
end() { found=; for target in "-$2" $(marked "$3"); do kill -s "$1" -- "$target" && found=1; done; [ "$found" ]; }
read _; end TERM "$1" "$3" && sleep "$2" && end KILL "$1" "$3"`;

/**
 * Ends a process group, and the processes that bear `mark`, if this process dies. Otherwise a run whose courier was
 * killed would go on with no time limit. Returns the function that calls this off.
 */
export function tieToThisProcess(group: number | undefined, mark: string): () => void {
  // On Windows, Node ends the children that are not detached.
  if (group === undefined || process.platform === "win32") return () => {};
  const watcher = spawn("/bin/sh", ["-c", SCRIPT, NAME, String(group), String(GRACE_MS / 1000), mark], {
    // Without a PATH, the shell uses the system's own.
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", noting("tying a run to its supervisor"));
  return () => void watcher.kill("SIGKILL");
}

/** Whether a process that the journal names really has an agent at work. Only then may it be signalled. */
export async function holdsLifeline({ pid, pidSpace: space }: ProcessId): Promise<boolean> {
  return space === pidSpace() && hasChild(pid, NAME);
}
