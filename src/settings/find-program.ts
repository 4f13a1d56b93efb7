import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import which from "which";
import { type Env, expandHome } from "./paths.ts";

/** This process's Node, unless an upgrade has removed it while the process ran. */
export function nodeProgram(env: Env): string {
  return existsSync(process.execPath) ? process.execPath : (findProgram("node", env, "") ?? process.execPath);
}

/** Relative entries of PATH are skipped: they would let a repository supply the program. */
export function findProgram(command: string, env: Env, home: string): string | undefined {
  const name = command.startsWith("~") ? expandHome(command, home) : command;
  if (isAbsolute(name)) return which.sync(name, { nothrow: true }) ?? undefined;
  if (/[/\\]/.test(name)) return undefined;
  // Folder by folder, because on Windows `which` looks for a bare name in the current folder first.
  for (const folder of (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute)) {
    const program = which.sync(join(folder, name), { nothrow: true });
    if (program) return program;
  }
  return undefined;
}
