import { basename, resolve } from "node:path";
import { isEditable, isListed, targetOf } from "../launch/bounds.ts";
import type { LaunchRequest, PermissionRequest } from "../launch/launcher.ts";

/** What an agent has said so far of one tool call. */
export interface Call {
  kind?: string;
  title?: string;
  command?: string;
  /** All that the tool is given, as JSON. */
  input?: string;
  /** Where the command would run. */
  folder?: string;
  /** The MCP server whose tool it is, if the agent says so. */
  server?: string;
  paths: string[];
}

const READS = ["read", "search", "think", "fetch"];
export const WRITES = ["edit", "delete", "move"];

/** Whatever cannot be shown to lie within the level is beyond it. */
export function isAllowed(call: Call, request: LaunchRequest): boolean {
  const { kind = "other", command = "", paths } = call;
  const { level, cwd, commands, servers } = request;
  if (level === "full") return true;
  if (READS.includes(kind)) return !namesSecret(call, request);
  if (kind === "other") return Object.keys(servers).some((server) => isToolOf(server, call));
  if (level !== "edit") return false;
  if (WRITES.includes(kind)) return paths.length > 0 && paths.every((path) => isEditable(path, cwd));
  return kind === "execute" && isListed(command, commands);
}

/** Each agent has its own fields for paths, so every text in the input counts as one. */
function namesSecret({ paths, input = "null" }: Call, { cwd, secretFiles = [] }: LaunchRequest): boolean {
  const texts = [...paths];
  JSON.parse(input, (_, value) => (typeof value === "string" ? texts.push(value) : value));
  return texts.some((text) => {
    const target = targetOf(text.trim(), cwd);
    return secretFiles.some((secret) => (target ? target === secret : basename(text.trim()) === basename(secret)));
  });
}

/** What the person would be shown. There is nothing if the agent has not said exactly what one consent would allow. */
export function requestOf(call: Call, { level, cwd }: LaunchRequest): PermissionRequest | undefined {
  const { kind = "other", title, command, input, folder = ".", paths } = call;
  // Another mode would last beyond the call.
  if (level !== "edit" || kind === "switch_mode") return undefined;
  const reason = title === command ? undefined : title;
  if (kind === "execute" && command)
    return { tool: kind, kind: "command", subject: command, cwd: resolve(cwd, folder), reason };
  const targets = paths.map((path) => targetOf(path, cwd));
  if (WRITES.includes(kind) && paths.length > 0) {
    return targets.includes(undefined) ? undefined : { tool: kind, kind: "path", subject: targets.join("\n"), reason };
  }
  // The title of a command or an edit may be the model's own words.
  const subject = input ?? (kind === "other" ? title : undefined);
  return subject ? { tool: title ?? kind, kind: "other", subject } : undefined;
}

/** ACP has no field for whose a tool is, but most agents put the server into the title. */
function isToolOf(name: string, { server, title = "" }: Call): boolean {
  if (server) return server === name;
  return /^[\w.-]+$/.test(title) && [`mcp__${name}__`, `${name}_`].some((prefix) => title.startsWith(prefix));
}
