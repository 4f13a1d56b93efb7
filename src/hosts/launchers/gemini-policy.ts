import type { LaunchRequest } from "./launcher.ts";

/** A headless run that enters plan mode may leave it unasked, and is then in yolo mode. */
const ESCAPES = ["enter_plan_mode", "exit_plan_mode"];
const PROGRAMS = ["run_shell_command", "discovered_tool_*", "browser_agent"];
const EDITS = ["write_file", "replace"];
const WEB = ["google_web_search", "web_fetch", "browser_agent"];

/**
 * The rules that keep a run, and its subagents, to its level. All have the highest priority, among which the first
 * that matches wins, so they come before any of the user's.
 */
export function policyOf({ level, isOffline, servers, commands }: LaunchRequest): string {
  const isEditing = level === "edit";
  return [
    ...Object.keys(servers).map((mcpName) => rule("allow", { mcpName, toolName: "*" })),
    isEditing && commands.length > 0 && rule("allow", { toolName: "run_shell_command", commandPrefix: commands }),
    level !== "full" && rule("deny", { toolName: [...PROGRAMS, ...(isEditing ? [] : EDITS)] }),
    rule("deny", { toolName: [...ESCAPES, ...(isOffline ? WEB : [])] }),
  ]
    .filter(Boolean)
    .join("\n");
}

function rule(decision: "allow" | "deny", conditions: Record<string, string | string[]>): string {
  const lines = Object.entries({ ...conditions, decision, priority: 999 }).map(
    ([key, value]) => `${key} = ${JSON.stringify(value)}\n`,
  );
  return `[[rule]]\n${lines.join("")}`;
}
