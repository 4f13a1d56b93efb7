import { join } from "node:path";
import { settingsFile, skill, xdgConfig } from "../common/entries.ts";
import { MOMENTS } from "../common/host.ts";
import { pluginEdits } from "../common/plugin.ts";

import type { Wiring } from "../common/wiring.ts";
import { variablesOf } from "./host.ts";

export const opencodeWiring = wiringOf("opencode", "OpenCode", "1.19.5");
export const kiloWiring = wiringOf("kilo", "Kilo", "7.7.7", ["sandbox", "writable_paths"]);

function wiringOf(name: string, title: string, testedWith: string, sandboxGrant?: string[]): Wiring {
  const { sessionVariable, variable } = variablesOf(name);
  return {
    title,
    testedWith,
    moments: [...MOMENTS],
    edits(input) {
      const { project, server, allow } = input;
      const folder = project ? join(project, `.${name}`) : input.env[variable] || join(xdgConfig(input), name);
      // A .jsonc file beside it is loaded as well.
      const config = settingsFile(join(folder, `${name}.json`));
      return [
        // A permission may be one word or a table, so the plugin adds ours to whichever the user has.
        ...pluginEdits(input, join(folder, "plugins"), "opencode.mjs", { sessionVariable, allow }),
        config.value("mcp", ["mcp", "agentbridge"], { type: "local", command: [server.command, ...server.args] }),
        // A project may not widen the sandbox.
        ...(sandboxGrant && !project ? [config.item("sandbox", sandboxGrant, input.dataFolder)] : []),
        skill(input, folder),
      ];
    },
    probe: ["run"],
  };
}
