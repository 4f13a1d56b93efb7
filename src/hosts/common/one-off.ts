// A one-off is a host that was started for one answer, as by `claude -p` in a script.
import { isRedirected } from "../../platform/ancestors.ts";
import { starterOfHook } from "./ancestors.ts";
import { type Env, type Host, textAt, valueAt } from "./host.ts";

type HookInput = Record<string, unknown>;

/** Whether a hook's call comes from a one-off. Where nothing tells, it comes from a window. */
export function isOneOff(host: Host, input: HookInput, env: Env): boolean {
  // A plugin of ours runs inside the host, and knows.
  if (typeof input.one_off === "boolean") return input.one_off;
  const { flags, commands, needsTerminal, says } = host.oneOff ?? {};
  const starter = flags || commands ? starterOfHook(host) : undefined;
  if (!starter) return says?.(input, env) ?? false;
  const { pid, args } = starter;
  const names = args.map((arg) => arg.split("=")[0] ?? "");
  if (names.some((name) => flags?.includes(name))) return true;
  // A subcommand follows nothing but options and their values.
  const isOption = (index: number) => args[index]?.startsWith("-");
  const firstWord = args.findIndex((_, index) => !isOption(index) && !isOption(index - 1));
  if (args.slice(0, firstWord + 1 || undefined).some((arg) => commands?.includes(arg))) return true;
  return needsTerminal !== undefined && !names.some((name) => needsTerminal.unless.includes(name)) && isRedirected(pid);
}

/** Whether the hook is about a call to the board that would not itself say which session has made it. */
export function callsTheBoard(host: Host, input: HookInput): boolean {
  const args = valueAt(input, "tool_input") ?? valueAt(input, "toolArgs");
  const tool = textAt(args, "capability_id") ?? textAt(input, "tool_name") ?? textAt(input, "toolName") ?? "";
  if (tool.includes("agentbridge")) return true;
  return !host.sessionVariable && /(^|[;&|(\n])\s*agentbridge\s/.test(textAt(args, "command") ?? "");
}
