import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { anthropicMessages } from "../model/anthropic-messages.js";

export const claude = {
  format: anthropicMessages,
  readyText: "Claude Code v",
  // A mode is named, since the default one may ask a second model whether a command is safe.
  args: ["-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits"],
  shellCall: (command) => ({ name: "Bash", input: { command } }),
  outsideCall: (command) => ({ name: "Bash", input: { command, dangerouslyDisableSandbox: true } }),
  backgroundCall: (command) => ({ name: "Bash", input: { command, run_in_background: true } }),
  mcpCall: (tool, input) => ({ name: `mcp__agentbridge__${tool}`, input }),
  subagentCall: (prompt) => ({
    name: "Agent",
    input: { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: true },
  }),
  readCall: (file_path) => ({ name: "Read", input: { file_path } }),
  writeCall: (file_path) => ({ name: "Write", input: { file_path, content: "6" } }),

  /** Stores what a user's "do not ask again" does. */
  allowCommand(box, program) {
    changeSettings(box, ({ permissions, ...rest }) => ({
      ...rest,
      permissions: { ...permissions, allow: [...(permissions?.allow ?? []), `Bash(${program} *)`] },
    }));
  },

  allowWriting(box, folder) {
    changeSettings(box, (own) => ({ ...own, sandbox: { filesystem: { allowWrite: [folder] } } }));
  },

  useModel(box, url) {
    const env = {
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // Its own temporary files would otherwise outlive the test.
      CLAUDE_CODE_TMPDIR: box.env.TMPDIR,
    };
    Object.assign(box.env, env, { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy" });
    // A run that Codex's MCP server has started inherits only the variables that setup forwards.
    changeSettings(box, () => ({ env }));
  },
};

export function changeSettings(box, change) {
  const file = join(box.home, ".claude", "settings.json");
  box.write(
    file,
    `${JSON.stringify(change(existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {}), null, 2)}\n`,
  );
}
