import { lstatSync, realpathSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import type { LaunchRequest } from "../launch/launcher.ts";

/** What an agent has said so far of one tool call. */
export interface Call {
  kind?: string;
  title?: string;
  command?: string;
  /** The MCP server whose tool it is, if the agent says so. */
  server?: string;
  paths: string[];
}

const READS = ["read", "search", "think", "fetch"];
export const WRITES = ["edit", "delete", "move"];
/** Words and quoted texts, with nothing by which a shell would run a second command or write a file. */
const SIMPLE_COMMAND = /^(?:[\p{L}\p{N} _@%+=:,./*-]|'[^']*'|"[^"$`\\]*")+$/u;

/** Whatever cannot be shown to lie within the level is beyond it. */
export function isAllowed(call: Call, request: LaunchRequest): boolean {
  const { kind = "other", command = "", paths } = call;
  const { level, cwd, commands, servers } = request;
  if (level === "full" || READS.includes(kind)) return true;
  if (kind === "other") return Object.keys(servers).some((server) => isToolOf(server, call));
  if (level !== "edit") return false;
  if (WRITES.includes(kind)) return paths.length > 0 && paths.every((path) => isEditable(path, cwd));
  const isListed = commands.some((allowed) => `${command} `.startsWith(`${allowed} `));
  return kind === "execute" && isListed && (commands.includes(command) || SIMPLE_COMMAND.test(command));
}

/** ACP has no field for whose a tool is, but most agents put the server into the title. */
function isToolOf(name: string, { server, title = "" }: Call): boolean {
  if (server) return server === name;
  return /^[\w.-]+$/.test(title) && [`mcp__${name}__`, `${name}_`].some((prefix) => title.startsWith(prefix));
}

/** Not in `.git`, whose hooks and settings run commands. */
function isEditable(path: string, cwd: string): boolean {
  // After a symlink, this leads elsewhere than it seems to.
  if (path.split(/[/\\]/).includes("..") || path.startsWith("~")) return false;
  try {
    const target = resolve(cwd, path);
    let known = target;
    while (!lstatSync(known, { throwIfNoEntry: false }) && dirname(known) !== known) known = dirname(known);
    const way = relative(realpathSync.native(cwd), join(realpathSync.native(known), relative(known, target)));
    return !isAbsolute(way) && !way.split(sep).some((part) => part === ".." || part.toLowerCase() === ".git");
  } catch {
    // Such as a symlink that leads nowhere yet.
    return false;
  }
}
