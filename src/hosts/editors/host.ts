// Apps that get our MCP server and no hook. They are names on the board all the same: a task waits in their inbox.
import type { Host } from "../common/host.ts";

export const vscode: Host = { name: "vscode", programs: ["code"], client: /^Visual Studio Code/ };
// A `zed` on PATH may be ZFS's event daemon.
export const zed: Host = { name: "zed", programs: ["zeditor"], client: /^Zed$/ };
export const windsurf: Host = { name: "windsurf", client: /^windsurf(-client)?$/i };
export const claudeDesktop: Host = { name: "claude-desktop", client: /^claude-ai$/ };
