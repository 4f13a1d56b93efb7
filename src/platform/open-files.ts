// What other processes have open. On Windows nothing is found.
import { readdirSync, readlinkSync } from "node:fs";
import { dirname, sep } from "node:path";
import { PROCESS_SOURCE } from "./facts.ts";
import { lsof } from "./lsof.ts";
import { readProc } from "./process.ts";

const WRITING = 0o3;

/** The processes whose current folder is this one, or lies in it. */
export function processesIn(folder: string): number[] {
  const all =
    PROCESS_SOURCE === "proc"
      ? otherProcesses().map((pid) => ({ pid, path: linkAt(`${pid}/cwd`) }))
      : lsof("-d", "cwd").filter(({ pid }) => pid !== process.pid);
  return all.flatMap(({ pid, path }) => ((path + sep).startsWith(folder + sep) ? pid : []));
}

/** Whether a program still writes a file that lay at `path`, and is now `kept`. All are kept in one folder. */
export function isStillWritten(files: { path: string; kept: string }[]): boolean {
  if (!files[0]) return false;
  if (PROCESS_SOURCE !== "proc")
    return lsof("+d", dirname(files[0].kept)).some(({ pid, isWritten }) => isWritten && pid !== process.pid);
  const paths = new Set(files.flatMap(({ path, kept }) => [`${path} (deleted)`, kept]));
  const isWritten = (pid: number, fd: string) =>
    paths.has(linkAt(`${pid}/fd/${fd}`)) &&
    (Number.parseInt(/^flags:\s*(\d+)/m.exec(readProc(`${pid}/fdinfo/${fd}`))?.[1] ?? "0", 8) & WRITING) !== 0;
  return otherProcesses().some((pid) => procNames(`${pid}/fd`).some((fd) => isWritten(pid, fd)));
}

function otherProcesses(): number[] {
  return procNames("")
    .map(Number)
    .filter((pid) => pid > 0 && pid !== process.pid);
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
