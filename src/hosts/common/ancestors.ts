// What the processes above this one tell of a host that says too little in its variables.

import { readFileSync, readlinkSync } from "node:fs";
import { basename } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import type { Host } from "./host.ts";
import { programsOf } from "./host.ts";

export interface Ancestor {
  pid: number;
  /** Its command line. Outside Linux, a word that holds spaces comes as several. */
  words: string[];
}

const MAX_DEPTH = 32;
const SHELL = /^-?((ba|da|z|k|fi|t?c)?sh|env)$/;
const INTERPRETER = /^(node|bun|python[\d.]*)$/;

/** Nearest first. Windows shows none, and a sandbox only those inside it. */
export function* ancestors(): Generator<Ancestor> {
  if (process.platform === "win32") return;
  try {
    for (let pid = process.ppid, depth = 0; pid > 1 && depth < MAX_DEPTH; depth++) {
      const { parent, words } = process.platform === "linux" ? fromProc(pid) : fromPs(pid);
      yield { pid, words };
      pid = parent;
    }
  } catch (error) {
    unlessHidden(error);
  }
}

/** Outside Linux each look starts `ps`, so a hook takes only one. */
let starter: Ancestor | undefined;

/** The process of `host` that has started this hook, and its arguments. */
export function starterOfHook(host: Host): { pid: number; args: string[] } | undefined {
  starter ??= nearestProgram();
  const args = starter && argumentsOf(host, starter.words);
  return starter && args && { pid: starter.pid, args };
}

function nearestProgram(): Ancestor | undefined {
  for (const ancestor of ancestors()) if (!SHELL.test(basename(ancestor.words[0] ?? ""))) return ancestor;
  return undefined;
}

/** Undefined if the command line is not that of `host`. */
export function argumentsOf(host: Host, words: string[]): string[] | undefined {
  const isScript = INTERPRETER.test(basename(words[0] ?? ""));
  const at = isScript ? words.findIndex((word, index) => index > 0 && !word.startsWith("-")) : 0;
  // A package's script may be called index.js, in a folder with the host's name.
  const names = (words[at] ?? "").split("/").slice(isScript && /\.[cm]?js$/.test(words[at] ?? "") ? -4 : -1);
  const isHost = names.some((name) => programsOf(host).includes(name.replace(/(-cli)?(\.\w+)?$/, "")));
  return isHost ? words.slice(at + 1) : undefined;
}

/** Whether any of this process's three streams is a terminal. Agents run their commands on pipes. */
export function hasTerminal(): boolean {
  return [0, 1, 2].some(process.getBuiltinModule("node:tty").isatty);
}

/** Whether another process is known to read or write something other than a terminal. Only Linux tells. */
export function isRedirected(pid: number): boolean {
  try {
    return [0, 1].some((fd) => !/^\/dev\/(pts|tty|console)/.test(readlinkSync(`/proc/${pid}/fd/${fd}`)));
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

/** A process may have ended, or be another user's. */
function unlessHidden(error: unknown): void {
  if (!["ENOENT", "ESRCH", "EACCES", "EPERM"].includes(systemCodeOf(error) ?? ""))
    noteFault("looking at the processes above this one", error);
}
