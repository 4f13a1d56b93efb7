import { type ChildProcess, spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** Inherited by all that a run starts, so that a process which has left its group and lost its parent is still found. */
export const TREE_VARIABLE = "AGENTBRIDGE_TREE";

interface Entry {
  pid: number;
  parent: number;
  command: string;
  isMarked?: boolean;
}

/** Signals a child's process group, and the processes that are named. */
export function signalTree({ pid, exitCode }: ChildProcess, others: number[], signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  if (process.platform === "win32") {
    // taskkill finds the children only while their parent lives.
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    if (exitCode === null) spawnSync(taskkill, ["/pid", String(pid), "/T", "/F"], { windowsHide: true });
    return;
  }
  for (const target of [-pid, ...others]) {
    try {
      process.kill(target, signal);
    } catch {
      // It has gone already.
    }
  }
}

/** What these processes have started, in whichever group. A courier among them serves others too, and is spared. */
export function descendantsOf(roots: number[], mark: string): number[] {
  if (process.platform === "win32") return [];
  const entries = (process.platform === "linux" ? fromProc(mark) : fromPs()).filter(
    ({ pid, command }) => pid !== process.pid && !/agentbridge\.cjs.courier/.test(command),
  );
  const found = new Set(entries.filter(({ pid, isMarked }) => isMarked || roots.includes(pid)).map(({ pid }) => pid));
  // The loop also reaches those that are added while it runs.
  for (const ancestor of found) for (const { pid, parent } of entries) if (parent === ancestor) found.add(pid);
  return [...found];
}

function fromProc(mark: string): Entry[] {
  const read = (pid: string, file: string) => {
    try {
      return readFileSync(`/proc/${pid}/${file}`, "latin1");
    } catch {
      return "";
    }
  };
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((pid) => ({
      pid: Number(pid),
      parent: Number(/.*\) \S (\d+)/s.exec(read(pid, "stat"))?.[1]),
      command: read(pid, "cmdline"),
      isMarked: read(pid, "environ").includes(`${TREE_VARIABLE}=${mark}\0`),
    }));
}

function fromPs(): Entry[] {
  const { stdout } = spawnSync("/bin/ps", ["-A", "-o", "pid=,ppid=,command="], { encoding: "utf8", maxBuffer: 1e8 });
  return [...(stdout ?? "").matchAll(/^\s*(\d+)\s+(\d+)\s+(.*)/gm)].map(([, pid, parent, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
  }));
}
