import { spawn } from "node:child_process";

/** `read` returns when the pipe closes, which is the one thing that a killed process still does. */
const SCRIPT = 'read _; kill -s TERM -- "-$1" && sleep "$2" && kill -s KILL -- "-$1"';

/**
 * Ends a process group if this process dies. Otherwise a run whose courier was killed would go on with no time limit,
 * beside the run that replaces it. Returns the function that calls this off.
 */
export function tieToThisProcess(group: number | undefined, graceSeconds: number): () => void {
  // On Windows, Node ends the children that are not detached.
  if (group === undefined || process.platform === "win32") return () => {};
  const watcher = spawn("/bin/sh", ["-c", SCRIPT, "agentbridge-lifeline", String(group), String(graceSeconds)], {
    // Without a PATH, the shell uses the system's own.
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {});
  return () => void watcher.kill("SIGKILL");
}
