import { dirname, join } from "node:path";
import { appData, settingsFile, xdgConfig } from "../common/entries.ts";
import type { Place, Wiring } from "../common/wiring.ts";

export const vscodeWiring: Wiring = mcpOnly("VS Code", {
  userFile: (place) => join(appSettings(place), "Code", "User", "mcp.json"),
  projectFile: ".vscode/mcp.json",
  key: "servers",
  entry: { type: "stdio" },
});

export const zedWiring: Wiring = mcpOnly("Zed", {
  userFile(place) {
    if (place.platform === "win32") return join(appData(place), "Zed", "settings.json");
    return join(place.platform === "darwin" ? join(place.home, ".config") : xdgConfig(place), "zed", "settings.json");
  },
  projectFile: ".zed/settings.json",
  key: "context_servers",
});

export const windsurfWiring: Wiring = mcpOnly("Windsurf", {
  userFile: ({ home }) => join(home, ".codeium", "windsurf", "mcp_config.json"),
  key: "mcpServers",
});

export const claudeDesktopWiring: Wiring = {
  ...mcpOnly("Claude Desktop", {
    userFile: (place) => join(appSettings(place), "Claude", "claude_desktop_config.json"),
    key: "mcpServers",
  }),
  isChatApp: true,
};

interface Registration {
  userFile(place: Place): string;
  projectFile?: string;
  key: string;
  /** What its entry needs beside the command. */
  entry?: object;
}

function mcpOnly(title: string, { userFile, projectFile, key, entry }: Registration): Wiring {
  return {
    title,
    folders: (place) => [dirname(userFile(place))],
    moments: [],
    edits(input) {
      const file = input.project ? projectFile && join(input.project, projectFile) : userFile(input);
      return file ? [settingsFile(file).value("mcp", [key, "agentbridge"], { ...entry, ...input.server })] : [];
    },
    afterwards: `Restart ${title}. It has no hooks, so it looks at its agentbridge inbox before a coding job, or when you ask.`,
  };
}

function appSettings(place: Place): string {
  if (place.platform === "darwin") return join(place.home, "Library", "Application Support");
  return place.platform === "win32" ? appData(place) : xdgConfig(place);
}
