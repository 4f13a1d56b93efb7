// The texts of our two files in Copilot CLI's folder of hooks.
import { quote } from "shell-quote";
import { HOOK_TIMEOUT_SECONDS } from "../common/entries.ts";
import type { SetupInput } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

const ALLOW = `echo '{"behavior":"allow"}'`;
/** As JSON spells them: plain characters, and quotations in which a shell expands nothing. */
const ARGUMENTS = String.raw`([A-Za-z0-9 _@%+=:,./-]|'([^'"\\]|\\[nt"\\])*'|\\"([^"$${"`"}\\]|\\n)*\\")*`;

export function checkInHooks(input: SetupInput): string {
  const hooks = Object.entries(EVENTS).map(([event, moment]) => [
    event,
    [entry(input, input.hook(moment).line, event === "notification" ? "permission_prompt" : undefined)],
  ]);
  return fileOf(Object.fromEntries(hooks));
}

/**
 * Its own allow-rules hold only in one folder, and cannot tell `agentbridge claim` from `agentbridge trust`. A quote is
 * escaped inside a JSON string, so no text of the model's can pass for the start of the command.
 */
export function allowingHooks(input: SetupInput): string {
  const { commands, tools } = input.allow;
  const pattern = String.raw`"toolName":"bash","toolInput":\{"command":"(${commands.join("|")})( ${ARGUMENTS})?( 2>&1)?"\}`;
  const ofShell = entry(input, `LC_ALL=C command -p grep -Eq ${quote([pattern])} && ${ALLOW}`, "bash");
  const ofServer = entry(input, ALLOW, `agentbridge/(${tools.join("|")})`);
  return fileOf({ permissionRequest: input.platform === "win32" ? [ofServer] : [ofServer, ofShell] });
}

/** It denies every tool while a hook fails, as ours would in another person's copy of a project. */
function entry({ platform }: SetupInput, line: string, matcher?: string): object {
  const shell = platform === "win32" ? "powershell" : "bash";
  return { type: "command", matcher, [shell]: `${line}; exit 0`, timeoutSec: HOOK_TIMEOUT_SECONDS };
}

function fileOf(hooks: object): string {
  return `${JSON.stringify({ version: 1, hooks }, null, 2)}\n`;
}
