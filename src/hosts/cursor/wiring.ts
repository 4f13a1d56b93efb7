import { join, resolve } from "node:path";
import { HOOK_TIMEOUT_SECONDS, instructions, momentsOf, settingsFile, skill } from "../entries.ts";
import type { Place, Wiring } from "../wiring.ts";
import { EVENTS } from "./host.ts";

export const cursorWiring: Wiring = {
  title: "Cursor",
  folders: ({ home }) => [join(home, ".cursor")],
  moments: momentsOf(EVENTS),
  edits(kit) {
    const folder = join(kit.project ?? kit.home, ".cursor");
    const hooks = settingsFile(join(folder, "hooks.json"));
    // The CLI wants more keys than ours in this file, and writes them at its first start.
    const cliConfig = kit.project ? join(folder, "cli.json") : join(cliFolder(kit), "cli-config.json");
    const tools = kit.peek(cliConfig) ? kit.allow.tools.map((tool) => `Mcp(agentbridge:${tool})`) : [];
    return [
      { ...hooks.value("hooks", ["version"], 1), ifAbsent: true },
      ...hooks.hooks(["hooks"], EVENTS, (moment) => ({
        command: kit.hook(moment).line,
        timeout: HOOK_TIMEOUT_SECONDS,
      })),
      settingsFile(join(folder, "mcp.json")).value("mcp", ["mcpServers", "agentbridge"], kit.server),
      ...settingsFile(cliConfig).items("allow", ["permissions", "allow"], tools),
      settingsFile(join(folder, "sandbox.json")).item("sandbox", ["additionalReadwritePaths"], kit.dataFolder),
      // The user's own rules are in no file.
      ...(kit.project ? [instructions(join(kit.project, "AGENTS.md"), kit)] : []),
      skill(kit, folder),
    ];
  },
  afterwards: "The editor asks before it first uses the agentbridge tools. Add them to its allowlist then.",
};

/** These variables move the CLI's own settings, but not the hooks. */
function cliFolder({ home, env, platform }: Place): string {
  const xdg = platform !== "darwin" && platform !== "win32" && env.XDG_CONFIG_HOME;
  return resolve(env.CURSOR_CONFIG_DIR || (xdg ? join(xdg, "cursor") : join(home, ".cursor")));
}
