// What other processes have open. Only Linux says so cheaply, and elsewhere nothing is found.
import { readdirSync, readlinkSync } from "node:fs";
import { sep } from "node:path";
import { PROCESS_SOURCE } from "./facts.ts";
import { readProc } from "./process.ts";

const WRITING = 0o3;

/** The processes whose current folder is this one, or lies in it. */
export function processesIn(folder: string): number[] {
  return otherProcesses().filter((pid) => `${linkAt(`${pid}/cwd`)}${sep}`.startsWith(folder + sep));
}

/** The paths are as `/proc` shows them, with ` (deleted)` after one that has been replaced. */
export function isOpenForWriting(paths: Set<string>): boolean {
  const isWritten = (pid: number, fd: string) =>
    paths.has(linkAt(`${pid}/fd/${fd}`)) &&
    (Number.parseInt(/^flags:\s*(\d+)/m.exec(readProc(`${pid}/fdinfo/${fd}`))?.[1] ?? "0", 8) & WRITING) !== 0;
  return paths.size > 0 && otherProcesses().some((pid) => procNames(`${pid}/fd`).some((fd) => isWritten(pid, fd)));
}

function otherProcesses(): number[] {
  const pids = PROCESS_SOURCE === "proc" ? procNames("").map(Number) : [];
  return pids.filter((pid) => pid > 0 && pid !== process.pid);
}

function procNames(folder: string): string[] {
  try {
    return readdirSync(`/proc/${folder}`);
  } catch {
    // The process has gone, or is another user's.
    return [];
  }
}

function linkAt(path: string): string {
  try {
    return readlinkSync(`/proc/${path}`);
  } catch {
    // The same.
    return "";
  }
}
