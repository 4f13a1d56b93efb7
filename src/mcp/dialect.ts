import { BOARD_TOOLS, UPDATE_ACTIONS } from "./tools/board.ts";

/** Restates one of our commands as a tool call, since a model with MCP may have no shell. */
export function asToolCall(command: string): string {
  const [, verb = "", id, flags = ""] = /^agentbridge (\w+)(?: (\d+|ID))?( --.*)?$/.exec(command) ?? [];
  const isUpdate = UPDATE_ACTIONS.some((action) => action === verb);
  const name = isUpdate ? "bridge_update" : `bridge_${verb}`;
  if (!Object.hasOwn(BOARD_TOOLS, name)) return command;

  const args: Record<string, unknown> = { action: isUpdate ? verb : undefined, task_id: id };
  for (const [, flag = "", value] of flags.matchAll(/--(\w+)(?: "?([^\s"-][^\s"]*))?/g)) {
    args[flag] = flag === "limit" ? Number(value) : (value ?? true);
  }
  const json = JSON.stringify(args);
  return json === "{}" ? name : `${name} ${json}`;
}
