// What only Codex's own files can tell. A repository's are untrusted, so nothing in them is ever run or passed on.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { valueAt } from "../host.ts";
import type { LaunchRequest } from "./launcher.ts";
import { tailOf } from "./session-file.ts";
import { homeOf } from "./stand-in.ts";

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
export function fileWithRules(request: LaunchRequest): string | undefined {
  return settingsFolders(request)
    .map((folder) => join(folder, "rules"))
    .flatMap((folder) => attempt(() => readdirSync(folder).map((name) => join(folder, name))) ?? [])
    .find((file) => file.endsWith(".rules") && attempt(() => statSync(file).size));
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

function codexHome(request: LaunchRequest): string {
  return resolve(request.cwd, request.env.CODEX_HOME || join(homeOf(request), ".codex"));
}

function settingsFolders(request: LaunchRequest): string[] {
  const folders = [codexHome(request), "/etc/codex"];
  for (let folder = request.cwd; ; folder = dirname(folder)) {
    folders.push(join(folder, ".codex"));
    if (dirname(folder) === folder) return [...new Set(folders)];
  }
}

function readSettings(file: string): string {
  const stats = attempt(() => statSync(file));
  if (!stats?.isFile()) return "";
  if (stats.size > LARGEST_SETTINGS)
    throw new Error(`${file} is over 4 MiB, so its MCP servers cannot be switched off.`);
  return attempt(() => readFileSync(file, "utf8")) ?? "";
}

function attempt<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
