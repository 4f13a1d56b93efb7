import { join } from "node:path";
import { openaiChat } from "../model/openai-chat.js";

export const reasonix = {
  format: openaiChat,
  args: ["run", "--output-format", "stream-json"],
  shellCall: (command) => ({ name: "bash", input: { command } }),
  writeCall: (path) => ({ name: "write_file", input: { path, content: "6" } }),
  mcpCall: (tool, input) => ({
    name: "use_capability",
    input: { action: "call", capability_id: `mcp-tool:agentbridge/${tool}`, arguments: input },
  }),

  useModel(box, url) {
    box.env.REASONIX_TELEMETRY = "off";
    // Without a version, it rewrites the file at its first start.
    const config = `config_version = 10
default_model = "scripted"

[[providers]]
name = "scripted"
kind = "openai"
base_url = "${url}/v1"
model = "scripted"
api_key_env = "SCRIPTED_API_KEY"
`;
    box.write(join(box.home, ".reasonix", "config.toml"), config);
    box.write(join(box.home, ".reasonix", ".env"), "SCRIPTED_API_KEY=dummy\n", 0o600);
  },
};
