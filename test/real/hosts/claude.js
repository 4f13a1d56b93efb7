import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "../../support/scratch.js";
import { anthropicMessages } from "../model/anthropic-messages.js";

export const claude = {
  format: anthropicMessages,
  // A mode is named, since the default one may ask a second model whether a command is safe.
  args: ["-p", "--output-format", "stream-json", "--verbose", "--permission-mode", "acceptEdits"],
  shellCall: (command) => ({ name: "Bash", input: { command } }),
  mcpCall: (tool, input) => ({ name: `mcp__agentbridge__${tool}`, input }),
  readCall: (file_path) => ({ name: "Read", input: { file_path } }),
  writeCall: (file_path) => ({ name: "Write", input: { file_path, content: "6" } }),

  /** Stores what a user's "do not ask again" does. */
  allowCommand(box, program) {
    const permissions = { allow: [`Bash(${program} *)`] };
    box.write(join(box.home, ".claude", "settings.json"), JSON.stringify({ permissions }));
  },

  useModel(box, url) {
    Object.assign(box.env, {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "dummy",
      DISABLE_AUTOUPDATER: "1",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // Its own temporary files would otherwise outlive the test.
      CLAUDE_CODE_TMPDIR: box.env.TMPDIR,
    });
  },

  wire(box, { mcp }) {
    const { hooks } = JSON.parse(readFileSync(join(CHECKOUT, "hooks", "claude.json"), "utf8"));
    const permissions = { allow: ["Bash(agentbridge *)", "mcp__agentbridge"] };
    box.write(join(box.home, ".claude", "settings.json"), JSON.stringify({ hooks, permissions }));
    if (!mcp) return;
    const agentbridge = { type: "stdio", command: process.execPath, args: [box.program, "mcp"] };
    box.write(join(box.home, ".claude.json"), JSON.stringify({ mcpServers: { agentbridge } }));
  },
};
