import { join } from "node:path";
import { roughValue } from "../../base/jsonc.ts";
import { instructionsText, momentsOf, settingsFile, skill } from "../common/entries.ts";
import { valueAt } from "../common/host.ts";
import { hookCommands, pluginSources, STUB_HEADER } from "../common/plugin.ts";
import type { Edit, SetupInput, Wiring } from "../common/wiring.ts";
import { allowingHooks, checkInHooks } from "./hook-files.ts";
import { EVENTS } from "./host.ts";

export const copilotWiring: Wiring = {
  title: "Copilot CLI",
  testedWith: "1.0.102",
  moments: [...momentsOf(EVENTS), "wake"],
  edits(input) {
    const { project, env, home } = input;
    const folder = project ? join(project, ".github") : env.COPILOT_HOME || join(home, ".copilot");
    const servers = settingsFile(join(folder, project ? "mcp.json" : "mcp-config.json"));
    const instructions = join(folder, "instructions", "agentbridge.instructions.md");
    return [
      { purpose: "hooks", kind: "file", file: join(folder, "hooks", "agentbridge.json"), text: checkInHooks(input) },
      {
        purpose: "allow",
        kind: "file",
        file: join(folder, "hooks", "agentbridge-allow.json"),
        text: allowingHooks(input),
      },
      ...extension(join(folder, "extensions", "agentbridge"), input),
      ...(project ? [] : extensionSwitches(join(folder, "settings.json"), input)),
      servers.value("mcp", ["mcpServers", "agentbridge"], { type: "local", ...input.server, tools: ["*"] }),
      { purpose: "instructions", kind: "file", file: instructions, text: instructionsText(input) },
      skill(input, folder),
    ];
  },
  afterwards: "Restart the sessions that are open.",
  whenSilent: {
    start:
      "Open a window of Copilot CLI. It can be woken only if `enabledFeatureFlags.EXTENSIONS` is true in its settings.",
  },
  probe: ["--silent"],
};

function extension(folder: string, input: SetupInput): Edit[] {
  const stub = [
    STUB_HEADER,
    'import { joinSession } from "@github/copilot-sdk/extension";',
    'import { extend } from "./copilot.mjs";',
    "",
    `await extend(await joinSession({}), ${JSON.stringify(hookCommands(input))});\n`,
  ];
  return [
    { purpose: "hooks", kind: "file", file: join(folder, "extension.mjs"), text: stub.join("\n") },
    ...pluginSources(input, folder, "copilot.mjs"),
  ];
}

/** Extensions are experimental. This loads them, and neither turns on the other experiments nor lets the agent write any. */
function extensionSwitches(file: string, { peek }: SetupInput): Edit[] {
  if (valueAt(roughValue(peek(file)), "experimental") === true) return [];
  const unlessSet = { purpose: "hooks", file, kind: "value", format: "json", ifAbsent: true } as const;
  return [
    { ...unlessSet, path: ["enabledFeatureFlags", "EXTENSIONS"], value: true },
    { ...unlessSet, path: ["extensions", "mode"], value: "load_only" },
  ];
}
