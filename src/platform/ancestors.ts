// The processes above this one.
import { readFileSync, readlinkSync } from "node:fs";
import { systemCodeOf } from "../base/errors.ts";
import { noteFault } from "../base/faults.ts";
import { PROCESS_SOURCE } from "./facts.ts";
import { lsof } from "./lsof.ts";

export interface Ancestor {
  pid: number;
  /** Its command line. Outside Linux, a word that holds spaces comes as several. */
  words: string[];
}

const MAX_DEPTH = 32;

/** Nearest first. Windows shows none, and a sandbox only those inside it. */
export function* ancestors(): Generator<Ancestor> {
  if (!PROCESS_SOURCE) return;
  try {
    for (let pid = process.ppid, depth = 0; pid > 1 && depth < MAX_DEPTH; depth++) {
      const { parent, words } = PROCESS_SOURCE === "proc" ? fromProc(pid) : fromPs(pid);
      yield { pid, words };
      pid = parent;
    }
  } catch (error) {
    unlessHidden(error);
  }
}

/** Whether another process is known to read or write something other than a terminal. Windows does not tell. */
export function isRedirected(pid: number): boolean {
  try {
    const streams =
      PROCESS_SOURCE === "proc"
        ? [0, 1].map((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`))
        : lsof("-p", String(pid), "-d", "0,1").map(({ path }) => path);
    return streams.some((path) => !/^\/dev\/(pts|tty|console)/.test(path));
  } catch (error) {
    unlessHidden(error);
    return false;
  }
}

function fromProc(pid: number): { parent: number; words: string[] } {
  const status = readFileSync(`/proc/${pid}/stat`, "utf8");
  // The program's name comes before, in brackets, and may hold anything.
  const parent = Number(status.slice(status.lastIndexOf(")")).split(" ")[2]);
  return { parent, words: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0").slice(0, -1) };
}

function fromPs(pid: number): { parent: number; words: string[] } {
  const { spawnSync } = process.getBuiltinModule("node:child_process");
  const args = ["-ww", "-o", "ppid=", "-o", "args=", "-p", String(pid)];
  const { stdout, error } = spawnSync("/bin/ps", args, { encoding: "utf8", timeout: 2000 });
  if (error) throw error;
  const [parent, ...words] = stdout.trim().split(/\s+/);
  return { parent: Number(parent), words };
}

/** A process may have ended, or be another user's. No sandbox of macOS lets `ps` start. */
function unlessHidden(error: unknown): void {
  if (!["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(systemCodeOf(error) ?? ""))
    noteFault("looking at the processes above this one", error);
}
