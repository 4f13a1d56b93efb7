import { join } from "node:path";
import { openaiChat } from "../model/openai-chat.js";

export const pi = {
  format: openaiChat,
  args: ["-p", "--mode", "json"],
  readyText: "scripted-model",
  shellCall: (command) => ({ name: "bash", input: { command } }),
  writeCall: (path) => ({ name: "write", input: { path, content: "6" } }),
  mcpCall: (tool, input) => ({ name: `mcp__agentbridge__${tool}`, input }),

  useModel(box, url) {
    Object.assign(box.env, { PI_OFFLINE: "1", PI_TELEMETRY: "0" });
    const write = (name, value) => box.write(join(box.home, ".pi", "agent", name), JSON.stringify(value, null, 2));
    const scripted = {
      baseUrl: `${url}/v1`,
      api: "openai-completions",
      apiKey: "dummy",
      models: [{ id: "scripted-model" }],
    };
    write("models.json", { providers: { scripted } });
    write("settings.json", { defaultProvider: "scripted", defaultModel: "scripted-model", shellPath: box.env.SHELL });
  },
};
