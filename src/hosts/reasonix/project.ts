// Reasonix trusts every project: its settings override the user's, and its hooks and servers run outside the sandbox.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { textAt, valueAt } from "../common/host.ts";
import type { LaunchRequest } from "../launch/launcher.ts";
import { textIn } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";
import { tomlIn, WEB_TOOLS } from "./home.ts";

/** Each takes a process to switch off. */
const MOST_SERVERS = 32;

/** The project's servers, which must be switched off. A string is the reason why the run cannot be kept to its level. */
export function inspectProject(request: LaunchRequest): { servers: string[] } | string {
  const { level, isOffline, cwd } = request;
  const root = rootOf(cwd) ?? cwd;
  const file = join(root, "reasonix.toml");
  const config = tomlIn(file);
  const deny = valueAt(config, "permissions", "deny");
  if (isOffline && Array.isArray(deny) && !WEB_TOOLS.every((tool) => deny.includes(tool))) {
    return `The deny list in ${file} replaces the one for --offline. Add ${WEB_TOOLS.join(" and ")} to it.`;
  }
  if (level === "full") return { servers: [] };

  const refusal = (what: string) =>
    `Reasonix cannot be kept to the ${level} level, because it would obey ${what}. Move that to your own Reasonix settings, or use --permissions full.`;
  if (level !== "edit" && valueAt(config, "permissions", "allow") !== undefined)
    return refusal(`permissions.allow in ${file}`);
  if (listAt(config, "sandbox", "allow_write").length > 0 || textAt(config, "sandbox", "workspace_root")) {
    return refusal(`the writable folders in ${file}`);
  }

  const declared = [
    ...listAt(config, "plugins").map((plugin) => [textAt(plugin, "name") ?? "", plugin] as const),
    ...Object.entries(valueAt(parse(textIn(join(root, ".mcp.json"))), "mcpServers") ?? {}),
  ];
  const servers = [...new Set(declared.filter(([, server]) => !isOurs(server, request)).map(([name]) => name))];
  // One that shares its name with a server of the run would take its place.
  const stubborn = servers.find(
    (name, index) => name in request.servers || !/^\w[\w.-]*$/.test(name) || index >= MOST_SERVERS,
  );
  return stubborn === undefined ? { servers } : refusal(`the project's MCP server ${JSON.stringify(stubborn)}`);
}

/** Whether a server is one that `agentbridge setup` has put into the project. */
function isOurs(entry: unknown, { identity }: LaunchRequest): boolean {
  const scripts = join(dirname(identity.AGENTBRIDGE_CONFIG ?? "/"), "bin");
  const isServer = textAt(entry, "command") === join(scripts, "agentbridge") && textAt(entry, "args", "0") === "mcp";
  return isServer && !valueAt(entry, "env");
}

function rootOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : rootOf(dirname(folder));
}
