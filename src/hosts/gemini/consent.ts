// Headless, Gemini CLI asks nobody, and over ACP it runs no hooks around a tool, not even the user's guards. So a hook
// of ours asks. The policy lets through only a call that the hook has marked, so one that fails to run allows nothing.

import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { HAS_SH } from "../../platform/facts.ts";
import { textAt } from "../common/host.ts";
import { confinedCheck } from "../launch/checks.ts";
import type { LaunchContext, LaunchRequest } from "../launch/launcher.ts";
import { withChannel } from "../launch/plugin-channel.ts";
import { pluginStub } from "../launch/run-plugin.ts";
import { ASKED, SHELL } from "./policy.ts";

/** The longest that a timer can wait. The supervisor ends the wait for the person. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
/** Inside its container neither the script nor the policy exists, and the hook must not block every command there. */
const COMMAND = !HAS_SH
  ? "& $env:AGENTBRIDGE_HOOK_NODE $env:AGENTBRIDGE_HOOK_SCRIPT"
  : '[ ! -e "$AGENTBRIDGE_HOOK_SCRIPT" ] || "$AGENTBRIDGE_HOOK_NODE" "$AGENTBRIDGE_HOOK_SCRIPT"';

export interface Consent {
  /** What the policy knows an approved call by. */
  mark: string;
  /** An entry of `hooks.BeforeTool` in its settings. */
  hook: object;
}

export function withConsent(
  request: LaunchRequest,
  context: LaunchContext,
  use: (consent: Consent) => Promise<void>,
): Promise<void> {
  const mark = randomUUID();
  const reply = async (input: unknown) => {
    const command = textAt(input, "command") ?? "";
    // The model can find the mark in its session's file.
    if (isForPolicy(command, request.commands) && !JSON.stringify(input).includes(mark)) return {};
    const cwd = resolve(request.cwd, textAt(input, "dir_path") ?? ".");
    const reason = textAt(input, "description");
    const wanted = { tool: SHELL, kind: "command", subject: command, cwd, reason } as const;
    const check = confinedCheck(wanted, request);
    const answer = check ? undefined : await context.askPermission(wanted);
    if (answer && !answer.isAllowed) return { decision: "deny", reason: `${ASKED} ${answer.message}` };
    // The policy sees the folder with each part of a command, and this path leads to the same one.
    const marked = { ...(input as object), command: check ?? command, dir_path: `${cwd}/${mark}/..` };
    return { hookSpecificOutput: { tool_input: marked } };
  };
  return withChannel(reply, (channel) => {
    const script = context.file("hook.mjs", pluginStub("gemini.mjs", { channel }));
    const env = { AGENTBRIDGE_HOOK_NODE: process.execPath, AGENTBRIDGE_HOOK_SCRIPT: script };
    const hooks = [{ type: "command", name: "agentbridge-run", command: COMMAND, env, timeout: NO_TIMEOUT_MS }];
    return use({ mark, hook: { matcher: `^${SHELL}$`, hooks } });
  });
}

/** Whether the policy is left to judge a command. This allows nothing, and only spares the person a question. */
function isForPolicy(command: string, commands: string[]): boolean {
  const isListed = (part: string) => commands.some((allowed) => `${part.trim()} `.startsWith(`${allowed} `));
  // A report to the board must not wait for the person, when the agent need only word it otherwise.
  if (commands.includes(command) || (command.startsWith("agentbridge ") && isListed(command))) return true;
  const bare = command.trim().replace(/'[^']*'|"[^"$`]*"/g, (quoted) => quoted.replace(/[<>$`;&|\n]/g, "_"));
  return !/[<>`]|\$\(/.test(bare) && bare.split(/[;&|\n]+/).every(isListed);
}
