import { join } from "node:path";
import { openaiChat } from "../model/openai-chat.js";

const PROVIDER = "openai-compatible";

export const cline = {
  format: openaiChat,
  readyText: "scripted-model",
  // It reads no prompt from the kind of pipe that Node gives it.
  args: ["--act", "Follow the board."],
  shellCall: (command) => ({ name: "run_commands", input: { commands: [command] } }),
  writeCall: (path) => ({ name: "editor", input: { path, new_text: "6" } }),
  mcpCall: (tool, input) => ({ name: `agentbridge__${tool}`, input }),

  useModel(box, url) {
    Object.assign(box.env, {
      CLINE_TELEMETRY_DISABLED: "1",
      CLINE_NO_AUTO_UPDATE: "1",
      CLINE_DISABLE_CLINE_PASS_NOTICE: "1",
      // Its daemon would outlast the test.
      CLINE_SESSION_BACKEND_MODE: "local",
    });
    const settings = { provider: PROVIDER, apiKey: "dummy", model: "scripted-model", baseUrl: `${url}/v1` };
    const providers = { [PROVIDER]: { settings, updatedAt: "2026-01-01T00:00:00.000Z", tokenSource: "manual" } };
    const saved = JSON.stringify({ version: 1, lastUsedProvider: PROVIDER, providers });
    box.write(join(box.home, ".cline", "data", "settings", "providers.json"), saved);
  },
};
