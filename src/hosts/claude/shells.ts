// Claude Code has two shell tools, and a rule for one says nothing of the other.
import { textAt } from "../common/host.ts";
import type { Place } from "../common/wiring.ts";
import { listAt } from "../launch/stream.ts";

export const SHELLS = ["Bash", "PowerShell"];

const SWITCH = "CLAUDE_CODE_USE_POWERSHELL_TOOL";

type Machine = Pick<Place, "env" | "platform">;

/** The rules that let these commands run, with any further arguments. `settings` are those that apply beside them. */
export function allowRules(commands: string[], settings: unknown[], machine: Machine): string[] {
  const shells = withholdsPowerShell(settings, machine) ? ["Bash"] : SHELLS;
  return shells.flatMap((shell) => commands.map((command) => `${shell}(${command} *)`));
}

/**
 * On Windows it takes PowerShell away from a person who has denied commands in Bash alone, since that would get round
 * their rules. Any rule that names PowerShell, also one of ours, would bring it back.
 */
function withholdsPowerShell(settings: unknown[], { env, platform }: Machine): boolean {
  if (platform !== "win32" || env[SWITCH] || settings.some((one) => textAt(one, "env", SWITCH))) return false;
  const rules = (...kinds: string[]) =>
    settings.flatMap((one) => kinds.flatMap((kind) => listAt(one, "permissions", kind))).map(String);
  const isChosen = rules("allow", "ask", "deny").some((rule) => /^PowerShell($|\((?!agentbridge ))/.test(rule));
  return !isChosen && rules("deny").some((rule) => /^Bash($|\()/.test(rule));
}
