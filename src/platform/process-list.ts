// All the processes that this one can see.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { PROCESS_SOURCE, SYSTEM } from "./facts.ts";
import { isRunning, readProc, statOf } from "./process.ts";

const POLL_MS = 5;
/** It asks a service of Windows, which may hang. */
const TASKKILL_MS = 10_000;
const MAX_LOOKS = 20;
const MAX_TRIED = 100;
/** The kernel's flags for its own threads, and for a process that is exiting. Neither has a command line. */
const HAS_NO_PROGRAM = 0x200000 | 0x4;

export interface Entry {
  pid: number;
  parent: number;
  command: string;
  /** As the system shows them, which only `hasVariable` can read. */
  variables: string;
  /** It is just changing programs, and shows no variables for a moment. */
  isUnsettled?: boolean;
}

/** On macOS, `-E` puts the variables after the command, with nothing but spaces between them. */
const PS_ALL = SYSTEM === "darwin" ? "-AEww" : "-Aww";

/** For `sh`: a function that prints the pids of the processes with the variable `$1`, as in `NAME=word`. */
export const SH_MARKED =
  PROCESS_SOURCE === "proc"
    ? `marked() { for file in $(grep -lsF "$1" /proc/[0-9]*/environ); do file=\${file%/*}; echo "\${file##*/}"; done; }`
    : `marked() { /bin/ps ${PS_ALL} -o pid= -o command= | awk -v "mark=$1" 'index($0, " " mark) { print $1 }'; }`;

/** Without a `value`, any will do. */
export function hasVariable({ variables }: Entry, name: string, value?: string): boolean {
  if (PROCESS_SOURCE === "proc") return variables.includes(`\0${name}=${value === undefined ? "" : `${value}\0`}`);
  if (value === undefined) return variables.includes(` ${name}=`);
  // `ps` spells out what is not printable ASCII, such as an accent in the home folder's name, in a way of its own.
  const shown = value
    .replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")
    .replace(/[^ -~]+/g, "(?:M-.|M\\^.|\\\\\\d{3}|[^ -~]|\\?)+");
  return new RegExp(` ${name}=${shown}( [^ =]+=|$)`).test(variables);
}

/** For a system without process groups. It leaves them no time. */
export function endWithChildren(pid: number): void {
  const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
  spawnSync(taskkill, ["/pid", String(pid), "/T", "/F"], { stdio: "ignore", timeout: TASKKILL_MS, windowsHide: true });
}

/** Those before `firstPid` may be left out. */
export async function processes(firstPid = 0): Promise<Entry[]> {
  if (!PROCESS_SOURCE) return [];
  if (PROCESS_SOURCE === "ps") return fromPs();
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

function fromPs(): Entry[] {
  // A BSD may take all that follows an `=` for the column's heading.
  const args = [PS_ALL, "-o", "pid=", "-o", "ppid=", "-o", "command="];
  const { stdout } = spawnSync("/bin/ps", args, { encoding: "utf8", maxBuffer: 1e8, env: {} });
  return [...(stdout ?? "").matchAll(/^\s*(\d+)\s+(\d+)\s+(.*)/gm)].map(([, pid, parent, command = ""]) => ({
    pid: Number(pid),
    parent: Number(parent),
    command,
    variables: command,
  }));
}
