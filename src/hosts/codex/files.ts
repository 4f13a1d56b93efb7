// What only Codex's own files can tell. A repository's are untrusted, so nothing in them is ever run or passed on.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { valueAt } from "../common/host.ts";
import type { LaunchRequest, RepositorySetting } from "../launch/launcher.ts";
import { tailOf } from "../launch/session-file.ts";
import { homeOf } from "../launch/stand-in.ts";

type Place = Pick<LaunchRequest, "cwd" | "env">;

const LARGEST_SETTINGS = 4 * 1024 * 1024;

/** The MCP servers in the user's and the project's settings, each with the key that says how it is reached. */
export async function configuredServers(request: LaunchRequest): Promise<Map<string, "url" | "command">> {
  const servers = new Map<string, "url" | "command">();
  for (const folder of settingsFolders(request)) {
    const text = readSettings(join(folder, "config.toml"));
    if (!text.includes("mcp_servers")) continue;
    const { parse } = await import("smol-toml");
    // Codex refuses to start with a broken file that it loads, and says where the fault is.
    for (const [name, server] of Object.entries(attempt(() => parse(text).mcp_servers) ?? {})) {
      if (!servers.has(name)) servers.set(name, valueAt(server, "url") ? "url" : "command");
    }
  }
  return servers;
}

/** A file whose rules may let a command out of the sandbox. */
export function fileWithRules(request: Place): string | undefined {
  return settingsFolders(request)
    .flatMap((folder) => rulesIn(join(folder, "rules")))
    .find((file) => attempt(() => statSync(file).size));
}

/** A file of the repository whose rules forbid a command. */
export function fileThatForbids(settings: RepositorySetting[]): string | undefined {
  return settings
    .flatMap(({ folder, name }) => rulesIn(join(folder, name)))
    .find((file) => /decision\s*=\s*["'](forbidden|prompt)/.test(readSettings(file)));
}

function rulesIn(folder: string): string[] {
  const names = attempt(() => readdirSync(folder)) ?? [];
  return names.filter((name) => name.endsWith(".rules")).map((name) => join(folder, name));
}

export function sessionFile(request: LaunchRequest, session: string): string | undefined {
  const folder = join(codexHome(request), "sessions");
  const names = attempt(() => readdirSync(folder, { recursive: true, encoding: "utf8" }));
  const name = names?.find((path) => path.endsWith(`${session}.jsonl`));
  return name && join(folder, name);
}

/** Whether a session's file shows a tool call since that time. */
export function hasRecordedCall(file: string | undefined, since: Date): boolean {
  const calls = tailOf(file).matchAll(/^\{"timestamp":"([^"]+)".{0,80}"payload":\{"type":"\w+_call"/gm);
  return [...calls].some(([, time = ""]) => new Date(time) >= since);
}

function codexHome(request: Place): string {
  return resolve(request.cwd, request.env.CODEX_HOME || join(homeOf(request), ".codex"));
}

function settingsFolders(request: Place): string[] {
  const ofProject = foldersAround(request.cwd).map((folder) => join(folder, ".codex"));
  return [...new Set([codexHome(request), "/etc/codex", ...ofProject])];
}

export function foldersAround(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersAround(dirname(folder))];
}

function readSettings(file: string): string {
  const stats = attempt(() => statSync(file));
  if (!stats?.isFile()) return "";
  if (stats.size > LARGEST_SETTINGS)
    throw new Error(`${file} is over 4 MiB, so its MCP servers cannot be switched off.`);
  return attempt(() => readFileSync(file, "utf8")) ?? "";
}

/** Most of these files and folders do not exist. */
function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch (error) {
    const code = systemCodeOf(error);
    // A parser's error has no code, and quotes the file, which may hold a key.
    if (code && code !== "ENOENT" && code !== "ENOTDIR") noteFault("reading Codex's files", error);
    return undefined;
  }
}
