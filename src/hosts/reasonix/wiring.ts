import { join } from "node:path";
import {
  appData,
  HOOK_TIMEOUT_SECONDS,
  instructions,
  momentsOf,
  settingsFile,
  skill,
  TOOLS_ONLY,
} from "../common/entries.ts";
import type { Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

const NOTE = `${TOOLS_ONLY} Call them through \`use_capability\`, with an id such as \`mcp-tool:agentbridge/bridge_inbox\`.`;

export const reasonixWiring: Wiring = {
  title: "Reasonix",
  testedWith: "1.38.11",
  moments: momentsOf(EVENTS),
  // Its shell would act as the person, so that gets no allow-rule and no sandbox grant.
  edits(input) {
    const { project, env } = input;
    const home = input.platform === "win32" ? join(appData(input), "reasonix") : join(input.home, ".reasonix");
    const folder = project ? join(project, ".reasonix") : env.REASONIX_HOME || home;
    const config = settingsFile(project ? join(project, "reasonix.toml") : join(folder, "config.toml"), "toml");
    const tools = input.allow.tools.map((tool) => `mcp__agentbridge__${tool}`);
    return [
      ...settingsFile(join(folder, "settings.json")).hooks(["hooks"], EVENTS, (moment) => ({
        command: input.hook(moment).line,
        timeout: HOOK_TIMEOUT_SECONDS * 1000,
      })),
      config.item("mcp", ["plugins"], { name: "agentbridge", ...input.server }),
      // A project's list would replace the user's.
      ...config.items("allow", ["permissions", "allow"], project ? [] : tools),
      instructions(join(project ?? folder, "REASONIX.md"), input, NOTE),
      skill(input, folder),
    ];
  },
  probe: ["run", "--permission-mode", "read-only"],
};
