// Hosts that have no hook commands load a plugin of ours from hooks/plugins, which runs the hook for them.
import { join } from "node:path";
import { denyPermission } from "./edits.ts";
import { instructionsText } from "./entries.ts";
import { addedContext, parseHookInput } from "./hook-format.ts";
import { type HookDialect, MOMENTS } from "./host.ts";
import type { Edit, SetupInput } from "./wiring.ts";

export const pluginDialect: HookDialect = {
  parse(input) {
    const call = parseHookInput(input);
    // No turn is under way as a session starts. The prompt or the wake that begins one tells the news.
    return call?.moment === "start" ? { ...call, isMuted: true } : call;
  },
  reply: addedContext,
  edits: { tools: ["write", "edit", "multiedit", "apply_patch"], warnsAt: "tool", refuse: denyPermission },
};

export const STUB_HEADER = "// Written by `agentbridge setup`, and removed by `agentbridge uninstall`.";

/** The host loads `folder/agentbridge.js`, and not the subfolder. Copies keep it working once our package is gone. */
export function pluginEdits(input: SetupInput, folder: string, source: string, settings: object): Edit[] {
  const all = { ...settings, hooks: hookCommands(input) };
  const stub = [
    STUB_HEADER,
    `import { plugin } from "./agentbridge/${source}";`,
    "",
    `export default plugin({\n${Object.entries(all)
      .map(([key, value]) => `  ${key}: ${JSON.stringify(value)},\n`)
      .join("")}});\n`,
  ];
  const instructions = join(folder, "agentbridge", "instructions.md");
  return [
    { purpose: "hooks", file: join(folder, "agentbridge.js"), kind: "file", text: stub.join("\n") },
    ...pluginSources(input, join(folder, "agentbridge"), source),
    // A new AGENTS.md would keep these hosts from reading the user's CLAUDE.md.
    { purpose: "instructions", file: instructions, kind: "file", text: instructionsText(input) },
  ];
}

/** For each moment, the program and its arguments. */
export function hookCommands(input: SetupInput): Record<string, string[]> {
  return Object.fromEntries(
    MOMENTS.map((moment) => {
      const { command, args } = input.hook(moment);
      return [moment, [command, ...args]];
    }),
  );
}

export function pluginSources(input: SetupInput, folder: string, source: string): Edit[] {
  return [source, "session.mjs"].map((name) => ({
    purpose: "hooks",
    file: join(folder, name),
    kind: "file",
    text: input.template(`hooks/plugins/${name}`),
  }));
}
