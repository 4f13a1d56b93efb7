// What the system says of one process.
import { readFileSync, readlinkSync } from "node:fs";
import { systemCodeOf } from "../base/errors.ts";
import { PROCESS_SOURCE, SYSTEM } from "./facts.ts";

/** The fields of `/proc/PID/stat` that we use. */
export interface Stat {
  pid: number;
  state: string;
  parent: number;
  flags: number;
  /** In ticks since the boot, which no change of the clock moves. */
  startedAt: string;
}

/** What tells this process from a later one with its pid. Only Linux says so cheaply. */
export function ownBirth(): string | undefined {
  const stat = statOf("self");
  // A sandbox may have its own pids, but the host's /proc.
  const boot = stat?.pid === process.pid ? readProc("sys/kernel/random/boot_id").trim() : "";
  return boot ? `${boot}/${stat?.startedAt}` : undefined;
}

/** As by Ctrl-Z. It starts `ps`. */
export function isStopped(pid: number): boolean {
  if (!PROCESS_SOURCE) return false;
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
    return SYSTEM;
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
  const line = PROCESS_SOURCE === "proc" ? readProc(`${pid}/stat`) : "";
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
