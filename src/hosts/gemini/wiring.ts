import { join } from "node:path";
import { HOOK_TIMEOUT_SECONDS, instructions, momentsOf, settingsFile, skill } from "../entries.ts";
import type { Edit, Kit, Wiring } from "../wiring.ts";
import { EVENTS } from "./host.ts";

export const geminiWiring: Wiring = {
  title: "Gemini CLI",
  testedWith: "0.72.0",
  moments: momentsOf(EVENTS),
  edits(kit) {
    const root = kit.project ?? (kit.env.GEMINI_CLI_HOME || kit.home);
    const folder = join(root, ".gemini");
    const settings = settingsFile(join(folder, "settings.json"));
    const timeout = HOOK_TIMEOUT_SECONDS * 1000;
    // It ignores a project's policies, so there the server is trusted, with no tools but the allowed ones.
    const trusted = { trust: true, includeTools: kit.allow.tools };
    return [
      ...settings.hooks(["hooks"], EVENTS, (moment) => ({
        hooks: [{ type: "command", name: "agentbridge", command: kit.hook(moment).line, timeout }],
      })),
      settings.value("mcp", ["mcpServers", "agentbridge"], { ...kit.server, ...(kit.project && trusted) }),
      ...(kit.project ? [] : [policy(join(folder, "policies", "agentbridge.toml"), kit)]),
      instructions(join(kit.project ?? folder, "GEMINI.md"), kit),
      skill(kit, folder),
    ];
  },
  probe: ["--skip-trust"],
};

/** Redirection stays a question, or `agentbridge inbox > FILE` could write anywhere. */
function policy(file: string, { allow }: Kit): Edit {
  const rule = (conditions: string) => `[[rule]]\n${conditions}\ndecision = "allow"\npriority = 100\n`;
  const rules = [
    rule(`toolName = "run_shell_command"\ncommandPrefix = ${JSON.stringify(allow.commands)}`),
    rule(`mcpName = "agentbridge"\ntoolName = ${JSON.stringify(allow.tools)}`),
  ];
  return { purpose: "allow", file, kind: "file", text: rules.join("\n") };
}
