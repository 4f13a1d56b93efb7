import { delimiter, isAbsolute } from "node:path";
import which from "which";
import { type Env, expandHome } from "./paths.ts";

/** Relative entries of PATH are skipped: they would let a repository supply the program. */
export function findProgram(command: string, env: Env, home: string): string | undefined {
  const path = (env.PATH ?? env.Path ?? "").split(delimiter).filter(isAbsolute).join(delimiter);
  const name = command.startsWith("~") ? expandHome(command, home) : command;
  if (!isAbsolute(name) && (path === "" || /[/\\]/.test(name))) return undefined;
  return which.sync(name, { path, nothrow: true }) ?? undefined;
}
