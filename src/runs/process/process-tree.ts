// Finds and ends what a run has started. Only what a process has inherited makes it the run's, never a pid in the journal.
import { type ChildProcess, spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { sleep } from "../../system/files.ts";
import { isRunning, readProc, statOf } from "../../system/process-table.ts";

/** Inherited by all that a run starts, so that a process which has left its group and lost its parent is still found. */
export const TREE_VARIABLE = "AGENTBRIDGE_TREE";
/** Time for a host to save its session between SIGTERM and SIGKILL. */
export const GRACE_MS = 3000;
/** SIGKILL takes effect at once, unless a process is stuck in the kernel. */
export const KILL_MS = 1000;
const POLL_MS = 5;
const MAX_LOOKS = 20;
const MAX_TRIED = 100;
/** The kernel's flags for its own threads, and for a process that is exiting. Neither has a command line. */
const HAS_NO_PROGRAM = 0x200000 | 0x4;

interface Entry {
  pid: number;
  parent: number;
  command: string;
  /** With a NUL before and after each variable. */
  variables: string;
  /** It is just changing programs, and shows no variables for a moment. */
  isUnsettled?: boolean;
}

interface Tree {
  /** The variables that its processes have. One without a value may have any. */
  marks: Record<string, string | undefined>;
  roots?: number[];
  /** Its first pid, if it is too young for the pids to have come round since. Older processes are then not read. */
  firstPid?: number;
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
  signalAll([-pid, ...others], signal);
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
  const wanted = Object.entries(marks).map(([name, value]) => `\0${name}=${value === undefined ? "" : `${value}\0`}`);
  const entries = (await processes(firstPid)).filter(
    ({ pid, command }) => pid !== process.pid && !/agentbridge\.cjs.courier/.test(command),
  );
  const isMarked = ({ variables }: Entry) => wanted.every((mark) => variables.includes(mark));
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

async function processes(firstPid = 0): Promise<Entry[]> {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") return fromPs();
  // A sandbox may have its own pids, but the host's /proc, whose numbers would name other processes here.
  if (statOf("self")?.pid !== process.pid) return [];
  const newestPid = () => Number(readProc("loadavg").split(" ").at(-1));
  const entries = new Map<number, Entry | undefined>();
  for (let look = 1; ; look++) {
    const newest = newestPid();
    for (const pid of pidsBetween(newest >= firstPid ? firstPid : 0, newest))
      if (!entries.has(pid) || entries.get(pid)?.isUnsettled) entries.set(pid, fromProc(pid));
    const found = [...entries.values()].filter((entry) => entry !== undefined);
    // One that still has its parent is found through that.
    const isUnsettled = found.some((entry) => entry.isUnsettled && adoptsOrphans(entry.parent) && isRunning(entry.pid));
    // A daemon may have forked, and left its first process, between the listing and the reading.
    if (look === MAX_LOOKS || (!isUnsettled && (look > 1 || newestPid() === newest))) return found;
    if (isUnsettled) await sleep(POLL_MS);
  }
}

/** After a short launch there are few to try, which is quicker than listing them all. */
function pidsBetween(first: number, newest: number): number[] {
  if (first === 0 || newest - first > MAX_TRIED)
    return readdirSync("/proc")
      .map(Number)
      .filter((pid) => pid >= first);
  return Array.from({ length: newest - first + 1 }, (_, index) => first + index).filter((pid) =>
    existsSync(`/proc/${pid}`),
  );
}

/** An orphan of ours goes to one of this process's own ancestors. */
function adoptsOrphans(pid: number): boolean {
  for (let ancestor = process.ppid; ancestor > 0; ancestor = statOf(ancestor)?.parent ?? 0)
    if (ancestor === pid) return true;
  return pid === 1;
}

function fromProc(pid: number): Entry | undefined {
  const stat = statOf(pid);
  if (!stat || stat.flags & HAS_NO_PROGRAM) return undefined;
  const command = readProc(`${pid}/cmdline`);
  const variables = `\0${readProc(`${pid}/environ`)}`;
  const isUnsettled = variables === "\0" && (command === "" || readProc(`${pid}/cmdline`) !== command);
  return { pid, parent: stat.parent, command, variables, isUnsettled };
}

/** On macOS, `-E` puts the variables after the command, with nothing but spaces between them. */
function fromPs(): Entry[] {
  const args = [process.platform === "darwin" ? "-AEww" : "-Aww", "-o", "pid=,ppid=,command="];
  const { stdout } = spawnSync("/bin/ps", args, { encoding: "utf8", maxBuffer: 1e8, env: {} });
  return [...(stdout ?? "").matchAll(/^\s*(\d+)\s+(\d+)\s+(.*)/gm)].map(([, pid, parent, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
    variables: `${command.replace(/ (?=\w+=)/g, "\0")}\0`,
  }));
}
