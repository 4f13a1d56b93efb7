// Finds and ends what a run has started. Only what a process has inherited makes it the run's, never a pid in the journal.
import type { ChildProcess } from "node:child_process";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { HAS_PROCESS_GROUPS } from "../../platform/facts.ts";
import { isRunning, statOf } from "../../platform/process.ts";
import { type Entry, endWithChildren, hasVariable, processes } from "../../platform/process-list.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { sleep } from "../../system/files.ts";

/** Inherited by all that a run starts, so that a process which has left its group and lost its parent is still found. */
export const TREE_VARIABLE = "AGENTBRIDGE_TREE";
/** Time for a host to save its session between SIGTERM and SIGKILL. */
export const GRACE_MS = 3000;
/** SIGKILL takes effect at once, unless a process is stuck in the kernel. */
export const KILL_MS = 1000;
const POLL_MS = 5;

interface Tree {
  /** The variables that its processes have. One without a value may have any. */
  marks: Record<string, string | undefined>;
  roots?: number[];
  /** Its first pid, if it is too young for the pids to have come round since. Older processes are then not read. */
  firstPid?: number;
}

/** Signals a child's process group, and the processes that are named. */
export function signalTree(child: ChildProcess, others: number[], signal: NodeJS.Signals): void {
  const { pid, exitCode, signalCode } = child;
  if (pid === undefined) return;
  if (HAS_PROCESS_GROUPS) signalAll([-pid, ...others], signal);
  // The children are found only while their parent lives.
  else if (exitCode === null && signalCode === null) {
    endWithChildren(pid);
    // That takes a program which a policy may forbid, and the host at least must end.
    child.kill();
  }
}

/** Ends whatever is left of a run whose supervisor has gone. It returns once that has, so that the next run is alone. */
export async function endLeftovers(run: string, dataFolder: string): Promise<void> {
  const marks = { [TREE_VARIABLE]: undefined, AGENTBRIDGE_SESSION: run, AGENTBRIDGE_HOME: dataFolder };
  const found = await membersOf({ marks });
  if (found.length === 0) return;
  signalAll(found, "SIGTERM");
  await untilGone(found, GRACE_MS);
  const stubborn = await membersOf({ marks, roots: found });
  signalAll(stubborn, "SIGKILL");
  await untilGone(stubborn, KILL_MS);
}

/** The marked processes, the roots, and what they have started. A courier among them serves others too, and is spared. */
export async function membersOf({ marks, roots = [], firstPid }: Tree): Promise<number[]> {
  const entries = (await processes(firstPid)).filter(
    ({ pid, command }) => pid !== process.pid && !/agentbridge\.cjs.courier/.test(command),
  );
  const isMarked = (entry: Entry) => Object.entries(marks).every(([name, value]) => hasVariable(entry, name, value));
  const found = new Set(entries.filter((entry) => isMarked(entry) || roots.includes(entry.pid)).map(({ pid }) => pid));
  // The loop also reaches those that are added while it runs.
  for (const ancestor of found) for (const { pid, parent } of entries) if (parent === ancestor) found.add(pid);
  return [...found];
}

export async function hasChild(parent: number, commandPart: string): Promise<boolean> {
  return (await processes()).some((entry) => entry.parent === parent && entry.command.includes(commandPart));
}

export async function untilGone(pids: number[], patienceMs: number): Promise<void> {
  // One whose parent has gone stays listed until the system's first process collects it, which in a container may be never.
  const isThere = (pid: number) => isRunning(pid) && statOf(pid)?.state !== "Z";
  for (const deadline = steadyNow() + patienceMs; pids.some(isThere) && steadyNow() < deadline; ) await sleep(POLL_MS);
}

function signalAll(targets: number[], signal: NodeJS.Signals): void {
  for (const target of targets) {
    try {
      process.kill(target, signal);
    } catch (error) {
      // It has gone already. For a group with nothing but such processes, macOS answers EPERM.
      if (systemCodeOf(error) !== "ESRCH" && target > 0) noteFault("ending a process of a run", error);
    }
  }
}
