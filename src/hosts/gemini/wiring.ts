import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, instructions, momentsOf, settingsFile, skill } from "../common/entries.ts";
import type { Edit, SetupInput, Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

export const geminiWiring: Wiring = {
  title: "Gemini CLI",
  testedWith: "0.72.0",
  moments: momentsOf(EVENTS),
  edits(input) {
    const root = input.project ?? (input.env.GEMINI_CLI_HOME || input.home);
    const folder = join(root, ".gemini");
    const settings = settingsFile(join(folder, "settings.json"));
    const timeout = HOOK_TIMEOUT_SECONDS * 1000;
    // It ignores a project's policies, so there the server is trusted, with no tools but the allowed ones.
    const trusted = { trust: true, includeTools: input.allow.tools };
    return [
      ...settings.hooks(["hooks"], EVENTS, (moment) => ({
        hooks: [{ type: "command", name: "agentbridge", command: input.hook(moment).line, timeout }],
      })),
      settings.value("mcp", ["mcpServers", "agentbridge"], { ...input.server, ...(input.project && trusted) }),
      ...(input.project ? [] : [policy(join(folder, "policies", "agentbridge.toml"), input)]),
      instructions(join(input.project ?? folder, "GEMINI.md"), input),
      skill(input, folder),
    ];
  },
  probe: ["--skip-trust"],
};

/** Redirection stays a question, or `agentbridge inbox > FILE` could write anywhere. */
function policy(file: string, { allow }: SetupInput): Edit {
  const rule = (conditions: string) => `[[rule]]\n${conditions}\ndecision = "allow"\npriority = 100\n`;
  const rules = [
    rule(`toolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(allow.commands)}`),
    rule(`mcpName = "agentbridge"\ntoolName = ${JSON.stringify(allow.tools)}`),
  ];
  return { purpose: "allow", file, kind: "file", text: rules.join("\n") };
}
