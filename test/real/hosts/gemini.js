import { join } from "node:path";
import { GEMINI_MODEL, geminiContent } from "../model/gemini-content.js";

export const gemini = {
  format: geminiContent,
  readyText: "Type your message",
  args: ["-o", "stream-json", "--approval-mode", "auto_edit"],
  shellCall: (command) => ({ name: "run_shell_command", input: { command } }),
  writeCall: (file_path) => ({ name: "write_file", input: { file_path, content: "6" } }),
  subagentCall: (prompt) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt } }),
  subagentEnd: { name: "complete_task", input: { result: { response: "Done" } } },
  mcpCall: (tool, input) => ({ name: `mcp_agentbridge_${tool}`, input }),

  useModel(box, url) {
    Object.assign(box.env, { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" });
    const settings = {
      model: { name: GEMINI_MODEL },
      security: { auth: { selectedType: "gemini-api-key" } },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
    };
    box.write(join(box.home, ".gemini", "settings.json"), `// Mine\n${JSON.stringify(settings, null, 2)}\n`);
    box.write(join(box.home, ".gemini", "trustedFolders.json"), JSON.stringify({ [box.project]: "TRUST_FOLDER" }));
  },
};
