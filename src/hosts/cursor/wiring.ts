import { join, resolve } from "node:path";
import { HOOK_TIMEOUT_SECONDS, instructions, momentsOf, settingsFile, skill } from "../common/entries.ts";
import type { Place, Wiring } from "../common/wiring.ts";
import { EVENTS } from "./host.ts";

export const cursorWiring: Wiring = {
  title: "Cursor",
  folders: ({ home }) => [join(home, ".cursor")],
  moments: momentsOf(EVENTS),
  edits(input) {
    const folder = join(input.project ?? input.home, ".cursor");
    const hooks = settingsFile(join(folder, "hooks.json"));
    // The CLI wants more keys than ours in this file, and writes them at its first start.
    const cliConfig = input.project ? join(folder, "cli.json") : join(cliFolder(input), "cli-config.json");
    const tools = input.peek(cliConfig) ? input.allow.tools.map((tool) => `Mcp(agentbridge:${tool})`) : [];
    return [
      { ...hooks.value("hooks", ["version"], 1), ifAbsent: true },
      ...hooks.hooks(["hooks"], EVENTS, (moment) => ({
        command: input.hook(moment).line,
        timeout: HOOK_TIMEOUT_SECONDS,
      })),
      settingsFile(join(folder, "mcp.json")).value("mcp", ["mcpServers", "agentbridge"], input.server),
      ...settingsFile(cliConfig).items("allow", ["permissions", "allow"], tools),
      settingsFile(join(folder, "sandbox.json")).item("sandbox", ["additionalReadwritePaths"], input.dataFolder),
      // The user's own rules are in no file.
      ...(input.project ? [instructions(join(input.project, "AGENTS.md"), input)] : []),
      skill(input, folder),
    ];
  },
  afterwards: "The editor asks before it first uses the agentbridge tools. Add them to its allowlist then.",
};

/** These variables move the CLI's own settings, but not the hooks. */
function cliFolder({ home, env, platform }: Place): string {
  const xdg = platform !== "darwin" && platform !== "win32" && env.XDG_CONFIG_HOME;
  return resolve(env.CURSOR_CONFIG_DIR || (xdg ? join(xdg, "cursor") : join(home, ".cursor")));
}
