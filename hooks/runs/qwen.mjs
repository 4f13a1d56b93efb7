// The hook that a run of Qwen Code calls where it would ask a person, and after each round of tool calls. If it fails,
// Qwen Code asks the supervisor, which denies.
import { json } from "node:stream/consumers";
import { passMessages } from "./channel.mjs";
import { refusalAfterAsking } from "./limits.mjs";

const EDITS = ["edit", "write_file", "notebook_edit"];

export async function plugin({ limits, channel }) {
  const { hook_event_name: hookEventName, tool_name: name, tool_input: input, agent_id } = await json(process.stdin);
  const reply = (fields) => console.log(JSON.stringify({ hookSpecificOutput: { hookEventName, ...fields } }));
  if (hookEventName === "PermissionRequest") {
    const message = limits && (await refusalAfterAsking(callOf(name, input), limits, channel));
    reply({ decision: message ? { behavior: "deny", message } : { behavior: "allow", updatedInput: input } });
  } else if (!agent_id) {
    await passMessages(channel, async (additionalContext) => {
      reply({ additionalContext });
      return true;
    });
  }
}

export function callOf(name, input) {
  if (name === "run_shell_command") {
    const command = String(input.command);
    // To cmd.exe, which runs its commands on Windows, these quote nothing or name a variable.
    const needsConsent = process.platform === "win32" && /['%]/.test(command);
    return { name, input, command, needsConsent, folder: input.directory || undefined, reason: input.description };
  }
  const path = String(input.file_path ?? input.notebook_path ?? input.path ?? ".");
  if (EDITS.includes(name)) return { name, paths: [path] };
  // It asks about reading only outside the working folder, or by a rule of the user's.
  return /^(web_|mcp__)/.test(name) ? { name } : { name, reads: [path], needsConsent: true };
}
