// What the processes above this one tell of a host that says too little in its variables.

import { basename } from "node:path";
import { type Ancestor, ancestors } from "../../platform/ancestors.ts";
import type { Host } from "./host.ts";
import { programsOf } from "./host.ts";

const SHELL = /^-?((ba|da|z|k|fi|t?c)?sh|env)$/;
const INTERPRETER = /^(node|bun|python[\d.]*)$/;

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
