import { type HookCall, type HookReply, textAt, valueAt } from "./host.ts";

const PATH_ARGUMENTS = ["file_path", "filePath", "notebook_path", "path"];
const PATCH_ARGUMENTS = ["command", "patchText", "input"];
const FILE_IN_PATCH = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;

/** The paths that a call of one of `tools` changes, as the model gave them. Undefined for any other call. */
export function editedPaths(input: Record<string, unknown>, tools: string[]): string[] | undefined {
  if (!tools.includes(textAt(input, "tool_name") ?? textAt(input, "toolName") ?? "")) return undefined;
  return pathsIn(input.tool_input ?? input.toolArgs);
}

/** The paths in the arguments of a tool that edits. */
export function pathsIn(args: unknown): string[] {
  // How Codex's stream gives a patch.
  const changes = valueAt(args, "changes");
  const patch = typeof args === "string" ? args : PATCH_ARGUMENTS.map((name) => textAt(args, name) ?? "").join("\n");
  return [
    ...PATH_ARGUMENTS.flatMap((name) => textAt(args, name) ?? []),
    ...(Array.isArray(changes) ? changes.flatMap((change) => textAt(change, "path") ?? []) : []),
    ...[...patch.matchAll(FILE_IN_PATCH)].map(([, path = ""]) => path.trim()),
  ];
}

export function denyPermission({ event }: HookCall, reason: string): HookReply {
  const denial = { hookEventName: event, permissionDecision: "deny", permissionDecisionReason: reason };
  return { stdout: { hookSpecificOutput: denial } };
}
