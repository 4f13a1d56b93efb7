import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { HOME_VARIABLE } from "../platform/facts.ts";

export type Env = Record<string, string | undefined>;

export interface Paths {
  home: string;
  /** The board. Sandboxed agents may write here, so nothing in it is trusted. */
  data: string;
  config: string;
  /** The folder of `config`, which also holds what a sandboxed agent must not change. */
  trusted: string;
  /** Where the team is, if the board is shared between machines. */
  remote: string;
}

/** As `os.homedir`, which looks at the same variable first, but whose module costs every command a third of a millisecond. */
export function homeFolder(): string {
  return process.env[HOME_VARIABLE] || process.getBuiltinModule("node:os").homedir();
}

export function pathsOf(env: Env): Paths {
  const home = homeFolder();
  const config = expandHome(env.AGENTBRIDGE_CONFIG || "~/.config/agentbridge/config.json", home);
  const data = expandHome(env.AGENTBRIDGE_HOME || "~/.agentbridge", home);
  const trusted = dirname(config);
  return { home, data, config, trusted, remote: join(trusted, "remote.json") };
}

/** Hosts' settings files pass a `~` on as it is, where a shell would have expanded it. */
export function expandHome(path: string, home: string): string {
  return resolve(/^~([/\\]|$)/.test(path) ? join(home, path.slice(1)) : path);
}

/** Whether a path in the settings means the same from every folder. */
export function isFullPath(path: string): boolean {
  return /^(~?[/\\]|~$|[A-Za-z]:[/\\])/.test(path);
}

/** Whether `path` is `folder` or lies inside it. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}

/** The absolute path, with symlinks resolved in as much of it as exists. */
export function realTarget(path: string): string {
  const missing: string[] = [];
  let known = resolve(path);
  for (; !existsSync(known) && dirname(known) !== known; known = dirname(known)) missing.unshift(basename(known));
  return join(existsSync(known) ? realpathSync.native(known) : known, missing.join(sep));
}

/** A path in a work tree as the board keeps it: from the root, with forward slashes. */
export function fromRoot(path: string, workTree: string): string {
  return relative(workTree, path).replaceAll(sep, "/");
}

/** The built program. Every bundle lies in the same folder. */
export function programPath(): string {
  return join(__dirname, "agentbridge.cjs");
}

/** A file that ships with the program, such as `templates/AGENTS.md`. */
export function packageFile(path: string): string {
  return join(__dirname, "..", path);
}

export function tokenPath({ trusted }: Paths): string {
  return join(trusted, "token");
}
