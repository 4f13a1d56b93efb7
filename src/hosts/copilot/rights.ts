// What a run's level says to one thing that Copilot CLI is about to do.
import { existsSync } from "node:fs";
import { join, sep } from "node:path";
import { pathsIn } from "../common/edits.ts";
import { textAt, valueAt } from "../common/host.ts";
import { isEditable, isForBoard, isListed, targetOf } from "../launch/bounds.ts";
import type { LaunchRequest, PermissionRequest } from "../launch/launcher.ts";
import { EDIT_TOOLS } from "./host.ts";

export const SHELLS = ["bash", "powershell"];
export const SHELL_CONTROLS = SHELLS.flatMap((shell) => ["read", "stop", "list"].map((verb) => `${verb}_${shell}`));
export const WEB_TOOLS = ["web_fetch", "web_search", "fetch_copilot_cli_documentation"];
const SEARCHES = ["grep", "rg"];
/** These touch only the session. What a subagent does is judged call by call. */
const INNER_TOOLS = [
  ...["glob", "skill", "sql", "report_intent", "update_todo", "tool_search_tool", "task_complete"],
  ...["task", "read_agent", "list_agents", "write_agent", ...SHELL_CONTROLS],
];
/** A hook written there could run while the run is still at work. */
const OWN_SETTINGS = /[/\\]\.(github[/\\](hooks|copilot)[/\\]|claude[/\\]settings)/i;

export type Action = { tool: string; input: unknown } & (
  | { kind: "command"; command: string; reason?: string }
  /** A search reads all that lies below its paths. */
  | { kind: "write" | "read" | "search"; paths: string[] }
  | { kind: "mcp"; server?: string }
  | { kind: "inner" | "web" | "other" }
);

/** `beyond` is for the person to decide, at `edit`. */
export type Verdict = "within" | "beyond" | { refusal: string };

export function actionOfCall(call: unknown, { servers }: LaunchRequest): Action {
  const [tool, input] = [textAt(call, "toolName") ?? "", valueAt(call, "toolArgs")];
  const command = SHELLS.includes(tool) && textAt(input, "command");
  if (command) return { tool, input, kind: "command", command, reason: textAt(input, "description") };
  if (EDIT_TOOLS.includes(tool)) return { tool, input, kind: "write", paths: pathsIn(input) };
  if (tool === "view") return { tool, input, kind: "read", paths: pathsIn(input) };
  if (SEARCHES.includes(tool)) {
    const paths = [valueAt(input, "paths") ?? valueAt(input, "path") ?? "."].flat().map(String);
    return { tool, input, kind: "search", paths };
  }
  const server = Object.keys(servers).find((name) => tool.startsWith(`${name}-`));
  if (server) return { tool, input, kind: "mcp", server };
  return { tool, input, kind: INNER_TOOLS.includes(tool) ? "inner" : WEB_TOOLS.includes(tool) ? "web" : "other" };
}

export function actionOfRequest(input: unknown, request: LaunchRequest): Action {
  const tool = textAt(input, "kind") ?? "";
  const [command, path] = [textAt(input, "fullCommandText"), textAt(input, "fileName") ?? textAt(input, "path")];
  if (tool === "hook") return actionOfCall(input, request);
  if (tool === "shell" && command) {
    const shell = textAt(input, "shellType") ?? tool;
    return { tool: shell, input, kind: "command", command, reason: textAt(input, "intention") };
  }
  if ((tool === "write" || tool === "read") && path) return { tool, input, kind: tool, paths: [path] };
  if (tool === "mcp") return { tool, input, kind: "mcp", server: textAt(input, "serverName") };
  return { tool, input, kind: tool === "url" ? "web" : "other" };
}

export function verdictOn(action: Action, request: LaunchRequest): Verdict {
  const { level, cwd, commands } = request;
  if (action.kind === "web") return request.isOffline ? { refusal: "This run is offline." } : "within";
  if (level === "full" || action.kind === "inner") return "within";
  if (action.kind === "mcp" && Object.hasOwn(request.servers, action.server ?? "")) return "within";
  const refuse = (reason: string) => ({ refusal: `Denied at the ${level} level: ${reason}` });
  const targets = "paths" in action ? action.paths.map((path) => targetOf(path, cwd)) : [];
  if (targets.includes(undefined)) return refuse("give the absolute path, without `..` or `~`.");
  if (action.kind === "read" || action.kind === "search") {
    const shows =
      (secret: string) =>
      (target = "") =>
        target === secret || (action.kind === "search" && secret.startsWith(join(target, sep)) && existsSync(secret));
    return request.secretFiles.some((secret) => targets.some(shows(secret)))
      ? refuse("that would show agentbridge's own token.")
      : "within";
  }
  if (level !== "edit") return refuse("this run only reads.");
  if (action.kind === "write") {
    const isFree = (target = "") => isEditable(target, cwd) && !OWN_SETTINGS.test(target);
    return targets.length > 0 && targets.every(isFree) ? "within" : "beyond";
  }
  if (action.kind !== "command") return "beyond";
  const command = action.command.trim();
  // PowerShell ends a quotation at a typographic mark too.
  if (isListed(command, commands) && !(action.tool === "powershell" && /[\u2018-\u201e]/.test(command)))
    return "within";
  return isForBoard(command, commands)
    ? refuse("a command of the board must stand alone, with plain or single-quoted arguments.")
    : "beyond";
}

/** What the person is shown. */
export function questionAbout(action: Action, { cwd }: LaunchRequest): PermissionRequest {
  const { tool, input } = action;
  if (action.kind === "command") return { tool, kind: "command", subject: action.command, cwd, reason: action.reason };
  if ("paths" in action && action.paths.length > 0)
    return { tool, kind: "path", subject: action.paths.map((path) => targetOf(path, cwd) ?? path).join("\n") };
  return { tool, kind: "other", subject: JSON.stringify(input ?? {}) };
}
