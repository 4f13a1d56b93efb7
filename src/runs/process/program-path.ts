import { dirname, join } from "node:path";
import { findProgram } from "../../settings/find-program.ts";
import type { Env } from "../../settings/paths.ts";
import { foldersOnPath, pathVariable } from "../../settings/variables.ts";

/**
 * A host from npm starts with `#!/usr/bin/env node`, and an app's PATH may have no Node, or an old one. Gives the PATH
 * on which a host finds the Node that it was installed with, which nvm and its like keep beside it, or else ours.
 */
export function pathForProgram({ program, host }: { program?: string; host?: unknown }, env: Env): Env {
  const folders = foldersOnPath(env);
  if (!program || !host || folders.includes(dirname(program))) return {};
  if (findProgram(join(dirname(program), "node"), env, "")) return pathVariable([dirname(program), ...folders], env);
  return findProgram("node", env, "") ? {} : pathVariable([...folders, dirname(process.execPath)], env);
}
