// Apps that get our MCP server and no hook. They are names on the board all the same: a task waits in their inbox.
import { dirname, join } from "node:path";
import { appData, settingsFile, xdgConfig } from "./entries.ts";
import type { Host } from "./host.ts";
import type { Place, Wiring } from "./wiring.ts";

export const vscode: Host = {
  name: "vscode",
  client: /^Visual Studio Code/,
  wiring: mcpOnly("VS Code", ["code"], {
    userFile: (place) => join(appSettings(place), "Code", "User", "mcp.json"),
    projectFile: ".vscode/mcp.json",
    key: "servers",
    entry: { type: "stdio" },
  }),
};

export const zed: Host = {
  name: "zed",
  client: /^Zed$/,
  // A `zed` on PATH may be ZFS's event daemon.
  wiring: mcpOnly("Zed", ["zeditor"], {
    userFile(place) {
      if (place.platform === "win32") return join(appData(place), "Zed", "settings.json");
      return join(place.platform === "darwin" ? join(place.home, ".config") : xdgConfig(place), "zed", "settings.json");
    },
    projectFile: ".zed/settings.json",
    key: "context_servers",
  }),
};

export const windsurf: Host = {
  name: "windsurf",
  client: /^windsurf(-client)?$/i,
  wiring: mcpOnly("Windsurf", ["windsurf"], {
    userFile: ({ home }) => join(home, ".codeium", "windsurf", "mcp_config.json"),
    key: "mcpServers",
  }),
};

export const claudeDesktop: Host = {
  name: "claude-desktop",
  client: /^claude-ai$/,
  wiring: {
    ...mcpOnly("Claude Desktop", ["claude-desktop"], {
      userFile: (place) => join(appSettings(place), "Claude", "claude_desktop_config.json"),
      key: "mcpServers",
    }),
    isChatApp: true,
  },
};

interface Registration {
  userFile(place: Place): string;
  projectFile?: string;
  key: string;
  /** What its entry needs beside the command. */
  entry?: object;
}

function mcpOnly(title: string, programs: string[], { userFile, projectFile, key, entry }: Registration): Wiring {
  return {
    title,
    programs,
    folders: (place) => [dirname(userFile(place))],
    moments: [],
    edits(kit) {
      const file = kit.project ? projectFile && join(kit.project, projectFile) : userFile(kit);
      return file ? [settingsFile(file).value("mcp", [key, "agentbridge"], { ...entry, ...kit.server })] : [];
    },
    afterwards: `Restart ${title}. It has no hooks, so ask it to check its agentbridge inbox.`,
  };
}

function appSettings(place: Place): string {
  if (place.platform === "darwin") return join(place.home, "Library", "Application Support");
  return place.platform === "win32" ? appData(place) : xdgConfig(place);
}
