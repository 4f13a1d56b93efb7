import { spawn } from "node:child_process";

/**
 * `read` returns when the pipe closes, which is the one thing that a killed process still does. Where there is a
 * /proc, the mark finds what has left the group.
 */
const SCRIPT = `
marked() { for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do file=\${file%/*}; echo "\${file##*/}"; done; }
end() { found=; for target in "-$2" $(marked "$3"); do kill -s "$1" -- "$target" && found=1; done; [ "$found" ]; }
read _; end TERM "$1" "$3" && sleep "$2" && end KILL "$1" "$3"`;

/**
 * Ends a process group, and the processes with `mark` in their environment, if this process dies. Otherwise a run whose courier was killed would go on with no time limit,
 * beside the run that replaces it. Returns the function that calls this off.
 */
export function tieToThisProcess(group: number | undefined, mark: string, graceSeconds: number): () => void {
  // On Windows, Node ends the children that are not detached.
  if (group === undefined || process.platform === "win32") return () => {};
  const watcher = spawn("/bin/sh", ["-c", SCRIPT, "agentbridge-lifeline", String(group), String(graceSeconds), mark], {
    // Without a PATH, the shell uses the system's own.
    env: {},
    detached: true,
    stdio: ["pipe", "ignore", "ignore"],
  });
  watcher.on("error", () => {});
  return () => void watcher.kill("SIGKILL");
}
