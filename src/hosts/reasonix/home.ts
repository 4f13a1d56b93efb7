// Reasonix lets the user's allow-rules override `--permission-mode read-only`, and has no flag for a server or a refusal.

import { join } from "node:path";
import { parse, stringify } from "smol-toml";
import { textAt } from "../common/host.ts";
import type { Furnishing } from "../launch/hand-back.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { mirror, textIn, withVariable } from "../launch/stand-in.ts";
import { listAt, numberAt } from "../launch/stream.ts";

const SESSIONS = ["projects", "sessions", "archive"];
export const WEB_TOOLS = ["web_fetch", "web_search"];
/** They write outside the working folder, and some without asking. */
const SELF_CHANGES = ["remember", "forget", "install_skill", "install_source"];
/** It takes no other share for compacting. */
const COMPACT_PERCENT = { least: 30, most: 85 };

/** Makes `folder` a Reasonix home that is like the user's, but keeps the run to its level. */
export async function furnish(
  folder: string,
  home: string,
  request: LaunchRequest,
  signal: AbortSignal,
): Promise<Furnishing> {
  const { level, systemPrompt, isEphemeral } = request;
  const config = configFor(request, home, await toolsToAllow(request, signal));
  const files: Record<string, string> = { "config.toml": stringify(config) };
  const addition = `\n\n${systemPrompt}\n`;
  if (systemPrompt) files["REASONIX.md"] = textIn(join(home, "REASONIX.md")) + addition;
  const without = [
    ...(isEphemeral ? SESSIONS : []),
    // Packages bring servers, and the run's own choice of servers must not reach the user's file.
    ...(level === "full" ? [] : ["plugin-packages.json", "mcp-activation.json"]),
  ];
  mirror(home, folder, { files, without, lasting: isEphemeral ? [] : ["projects"] });
  // Its cache holds databases, which it makes again, and whose files must not be mixed with those of another run.
  return { passing: [...without, "cache"], additions: systemPrompt ? { "REASONIX.md": addition } : {} };
}

function configFor(request: LaunchRequest, home: string, allow: string[]): object {
  const { level, servers, isOffline, compactAtPercent } = request;
  const config = tomlIn(join(home, "config.toml"));
  const isFull = level === "full";
  const kept = isFull ? listAt(config, "plugins").filter((plugin) => !((textAt(plugin, "name") ?? "") in servers)) : [];
  const deny = [
    ...listAt(config, "permissions", "deny"),
    ...(isOffline ? WEB_TOOLS : []),
    ...(isFull ? [] : SELF_CHANGES),
  ];
  const confined = {
    workspace_root: "",
    allow_write: [],
    forbid_read: [...listAt(config, "sandbox", "forbid_read"), join(home, ".env"), ...request.secretFiles],
  };
  return {
    ...config,
    ...(compactAtPercent && { agent: { ...(config.agent as object), compact_ratio: ratioOf(compactAtPercent) } }),
    plugins: [
      ...kept,
      ...Object.entries(withVariable(servers, { REASONIX_HOME: home })).map(([name, server]) => ({ name, ...server })),
    ],
    permissions: { ...(config.permissions as object), deny, ...(!isFull && { mode: "ask", allow }) },
    sandbox: { ...(config.sandbox as object), ...(!isFull && confined) },
  };
}

function ratioOf(percent: number): number {
  return Math.min(Math.max(percent, COMPACT_PERCENT.least), COMPACT_PERCENT.most) / 100;
}

/** Its stream names no window, but its settings do. A model is named by its provider, by itself, or by both. */
export function windowOf({ model }: LaunchRequest, home: string): number | undefined {
  const config = tomlIn(join(home, "config.toml"));
  const chosen = model ?? textAt(config, "default_model") ?? "";
  const providers = listAt(config, "providers");
  const provider =
    providers.find((one) => textAt(one, "name") === chosen.split("/")[0]) ??
    providers.find((one) => [textAt(one, "model"), ...listAt(one, "models")].includes(chosen));
  return numberAt(provider, "context_window");
}

/** A read-only run may call only the tools that a rule names in full. */
async function toolsToAllow(request: LaunchRequest, signal: AbortSignal): Promise<string[]> {
  const servers = Object.entries(request.servers);
  if (servers.length === 0 || request.level === "edit" || request.level === "full") return [];
  const { toolNames } = await import("../launch/tool-names.ts");
  const rules = servers.map(async ([name, server]) =>
    (await toolNames(name, server, request, signal)).map((tool) => `mcp__${name}__${tool}`),
  );
  return (await Promise.all(rules)).flat();
}

export function tomlIn(file: string): Record<string, unknown> {
  const text = textIn(file);
  try {
    return parse(text);
  } catch {
    // The parser's message quotes the file, which may hold a secret.
    throw new Error(`${file} is not valid TOML.`);
  }
}
