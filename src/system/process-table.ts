// What the system says of the processes that supervise runs and drive workflows. It only ever reads.
import { readFileSync, readlinkSync } from "node:fs";
import { systemCodeOf } from "../base/errors.ts";
import type { ProcessState } from "../board/model/presence.ts";
import type { ProcessId } from "../board/model/run.ts";

/** The fields of `/proc/PID/stat` that we use. */
export interface Stat {
  pid: number;
  state: string;
  parent: number;
  flags: number;
  /** In ticks since the boot, which no change of the clock moves. */
  startedAt: string;
}

let own: ProcessId | undefined;

export function thisProcess(): ProcessId {
  if (own) return own;
  const stat = statOf("self");
  // A sandbox may have its own pids, but the host's /proc.
  const boot = stat?.pid === process.pid ? readProc("sys/kernel/random/boot_id").trim() : "";
  own = { pid: process.pid, pidSpace: pidSpace(), birth: boot ? `${boot}/${stat?.startedAt}` : undefined };
  return own;
}

export function isThisProcess(other: ProcessId | undefined): boolean {
  const { pid, pidSpace, birth } = thisProcess();
  return other?.pid === pid && other.pidSpace === pidSpace && other.birth === birth;
}

export function stateOf({ pid, pidSpace: space, birth }: ProcessId): ProcessState {
  const here = thisProcess();
  if (space !== here.pidSpace) return "unknown";
  if (birth && birth === here.birth && pid === here.pid) return "running";
  if (!isRunning(pid)) return "dead";
  // Without a birth, the pid may be that of a later process.
  const stat = birth && here.birth ? statOf(pid) : undefined;
  if (!stat) return "unknown";
  if (birth !== `${here.birth?.split("/")[0]}/${stat.startedAt}` || "ZX".includes(stat.state)) return "dead";
  return "Tt".includes(stat.state) ? "suspended" : "running";
}

/** For where `stateOf` cannot tell. It starts `ps`, so it is asked only about a process that has fallen silent. */
export function isSuspended({ pid, pidSpace: space }: ProcessId): boolean {
  if (space !== pidSpace() || process.platform === "win32") return false;
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const { stdout } = spawnSync("/bin/ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8", env: {} });
  return /^\s*T/.test(stdout ?? "");
}

/** Names the process table that we can see. Each sandboxed command on Linux has one of its own. */
export function pidSpace(): string {
  try {
    return readlinkSync("/proc/self/ns/pid");
  } catch {
    // Other systems have one table.
    return process.platform;
  }
}

export function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return systemCodeOf(error) !== "ESRCH";
  }
}

export function statOf(pid: number | "self"): Stat | undefined {
  const line = process.platform === "linux" ? readProc(`${pid}/stat`) : "";
  if (!line) return undefined;
  // The program's name comes second, and may hold anything.
  const fields = line.slice(line.lastIndexOf(") ") + 2).split(" ");
  const [state = "", parent] = fields;
  const startedAt = fields[19] ?? "";
  return { pid: Number.parseInt(line, 10), state, parent: Number(parent), flags: Number(fields[6]), startedAt };
}

export function readProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, "utf8");
  } catch {
    // The process has gone, or is another user's.
    return "";
  }
}
