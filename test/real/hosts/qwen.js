import { join } from "node:path";
import { openaiChat } from "../model/openai-chat.js";

export const qwen = {
  format: openaiChat,
  readyText: "Type your message",
  args: ["-o", "stream-json", "--approval-mode", "auto-edit"],
  shellCall: (command) => ({ name: "run_shell_command", input: { command } }),
  writeCall: (file_path) => ({ name: "write_file", input: { file_path, content: "6" } }),
  mcpCall: (tool, input) => ({ name: `mcp__agentbridge__${tool}`, input }),

  useModel(box, url) {
    const settings = {
      $version: 4,
      env: { SCRIPTED_QWEN_KEY: "dummy" },
      modelProviders: {
        openai: ["scripted-model", "another-model"].map((id) => ({
          id,
          envKey: "SCRIPTED_QWEN_KEY",
          baseUrl: `${url}/v1`,
        })),
      },
      model: { name: "scripted-model" },
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      // Each of these would make requests of its own to the model.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
      tools: { approvalMode: "default" },
    };
    box.write(join(box.home, ".qwen", "settings.json"), `${JSON.stringify(settings, null, 2)}\n`);
  },
};
