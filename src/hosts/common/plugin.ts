// Hosts that have no hook commands load a plugin of ours from hooks/plugins, which runs the hook for them.
import { join } from "node:path";
import { denyPermission } from "./edits.ts";
import { instructionsText } from "./entries.ts";
import { addedContext, parseHookInput } from "./hook-format.ts";
import { type HookDialect, type Host, MOMENTS } from "./host.ts";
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

export const pluginOneOff: Host["oneOff"] = { says: (input) => input.one_off === true };

/** The host loads `folder/agentbridge.js`, and not the subfolder. Copies keep it working once our package is gone. */
export function pluginEdits(input: SetupInput, folder: string, source: string, settings: object): Edit[] {
  const hooks = MOMENTS.map((moment) => {
    const { command, args } = input.hook(moment);
    return [moment, [command, ...args]];
  });
  const all = { ...settings, hooks: Object.fromEntries(hooks) };
  const stub = [
    "// Written by `agentbridge setup`, and removed by `agentbridge uninstall`.",
    `import { plugin } from "./agentbridge/${source}";`,
    "",
    `export default plugin({\n${Object.entries(all)
      .map(([key, value]) => `  ${key}: ${JSON.stringify(value)},\n`)
      .join("")}});\n`,
  ];
  const own = (name: string) => join(folder, "agentbridge", name);
  return [
    { purpose: "hooks", file: join(folder, "agentbridge.js"), kind: "file", text: stub.join("\n") },
    ...[source, "session.mjs"].map(
      (name): Edit => ({
        purpose: "hooks",
        file: own(name),
        kind: "file",
        text: input.template(`hooks/plugins/${name}`),
      }),
    ),
    // A new AGENTS.md would keep these hosts from reading the user's CLAUDE.md.
    { purpose: "instructions", file: own("instructions.md"), kind: "file", text: instructionsText(input) },
  ];
}
