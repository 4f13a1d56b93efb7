import type { LaunchRequest, RepositorySetting } from "../launch/launcher.ts";
import { listAt } from "../launch/stream.ts";

/** A headless run that enters plan mode may leave it unasked, and is then in yolo mode. */
const ESCAPES = ["enter_plan_mode", "exit_plan_mode"];
export const SHELL = "run_shell_command";
/** Begins the reason for a denial that the person was asked about. */
export const ASKED = "Denied at the edit level, after asking:";
const PROGRAMS = [SHELL, "discovered_tool_*", "browser_agent"];
const EDITS = ["write_file", "replace"];
const WEB = ["google_web_search", "web_fetch", "browser_agent"];

/**
 * The rules that keep a run, and its subagents, to its level. All have the highest priority, among which the first
 * that matches wins, so they come before any of the user's. A command that bears `mark` has the person's consent.
 */
export function policyOf(request: LaunchRequest, mark?: string): string {
  const { level, isOffline, servers, commands } = request;
  const isEditing = level === "edit";
  return [
    ...(request.unapproved.length > 0 ? request.repositorySettings.flatMap(exclusions) : []),
    ...Object.keys(servers).map((mcpName) => rule("allow", { mcpName, toolName: "*" })),
    mark &&
      rule("allow", { toolName: SHELL, argsPattern: mark, allowRedirection: true, allowCommandSubstitution: true }),
    isEditing && commands.length > 0 && rule("allow", { toolName: SHELL, commandPrefix: commands }),
    level !== "full" && rule("deny", { toolName: [...PROGRAMS, ...(isEditing ? [] : EDITS)] }),
    rule("deny", { toolName: [...ESCAPES, ...(isOffline ? WEB : [])] }),
  ]
    .filter(Boolean)
    .join("\n");
}

/** The tools that a repository excludes stay excluded while its settings are left out. One may be `tool(command)`. */
function exclusions({ settings }: RepositorySetting): string[] {
  return listAt(settings, "tools", "exclude").flatMap((entry) => {
    const [, name, commandPrefix] = /^([\w-]+)(?:\(([ -~]+)\))?$/.exec(String(entry)) ?? [];
    const toolName = name === "ShellTool" ? SHELL : name;
    if (!toolName || (commandPrefix && toolName !== SHELL)) return [];
    return rule("deny", { toolName, ...(commandPrefix && { commandPrefix }) });
  });
}

function rule(decision: "allow" | "deny", conditions: Record<string, string | string[] | boolean>): string {
  const lines = Object.entries({ ...conditions, decision, priority: 999 }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}\n`,
  );
  return `[[rule]]\n${lines.join("")}`;
}
