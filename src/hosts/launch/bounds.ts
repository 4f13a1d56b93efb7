// What the `edit` level allows, for a host whose requests we judge ourselves.
import { lstatSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";

/** Words and quoted texts, with nothing by which a shell would run a second command or write a file. */
const SIMPLE_COMMAND = /^(?:[\p{L}\p{N} _@%+=:,./*-]|'[^']*'|"[^"$`\\]*")+$/u;

/** Whether it is one of `commands`, with nothing added but plain arguments. */
export function isListed(command: string, commands: string[]): boolean {
  const isBegun = commands.some((allowed) => beginsWith(command, allowed));
  return isBegun && (commands.includes(command) || SIMPLE_COMMAND.test(command));
}

/** A report to the board must not wait for the person, when the agent need only word it otherwise. */
export function isForBoard(command: string, commands: string[]): boolean {
  return commands.some((allowed) => allowed.startsWith("agentbridge ") && beginsWith(command, allowed));
}

function beginsWith(command: string, words: string): boolean {
  return `${command} `.startsWith(`${words} `);
}

/** Not in `.git`, whose hooks and settings run commands. */
export function isEditable(path: string, cwd: string): boolean {
  const target = targetOf(path, cwd);
  if (!target) return false;
  const way = relative(realpathSync.native(cwd), target);
  return !isAbsolute(way) && !way.split(sep).some((part) => part === ".." || part.toLowerCase() === ".git");
}

/** The file that a path leads to, if there is no doubt about it. */
export function targetOf(path: string, cwd: string): string | undefined {
  // After a symlink, this leads elsewhere than it seems to.
  if (path.split(/[/\\]/).includes("..") || /^~|\n/.test(path)) return undefined;
  try {
    const target = resolve(cwd, path);
    let known = target;
    while (!lstatSync(known, { throwIfNoEntry: false }) && dirname(known) !== known) known = dirname(known);
    return join(realpathSync.native(known), relative(known, target));
  } catch {
    // Such as a symlink that leads nowhere yet.
    return undefined;
  }
}
