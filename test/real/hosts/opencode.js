import { join } from "node:path";
import { openaiChat } from "../model/openai-chat.js";

/** Each would reach beyond loopback. */
const SWITCHED_OFF = ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"];

export const opencode = member("opencode", {});
export const kilo = member("kilo", {
  KILO_TELEMETRY_LEVEL: "off",
  KILO_DISABLE_SESSION_INGEST: "1",
  KILO_DISABLE_PRESENCE: "1",
});

function member(name, env) {
  return {
    format: openaiChat,
    args: ["run", "--format", "json"],
    readyText: "Scripted",
    shellCall: (command) => ({ name: "bash", input: { command, description: "A command" } }),
    writeCall: (filePath) => ({ name: "write", input: { filePath, content: "6" } }),
    subagentCall: (prompt) => ({ name: "task", input: { description: "Help", prompt, subagent_type: "general" } }),
    mcpCall: (tool, input) => ({ name: `agentbridge_${tool}`, input }),

    useModel(box, url) {
      for (const feature of SWITCHED_OFF) box.env[`${name.toUpperCase()}_DISABLE_${feature}`] = "1";
      Object.assign(box.env, env);
      // Reading its own catalogue of models takes about two seconds at every start.
      box.env[`${name.toUpperCase()}_MODELS_PATH`] = box.write("no-models.json", "{}");
      const folder = join(box.home, ".config", name);
      const scripted = {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: "dummy" },
        models: { model: { name: "Scripted" } },
      };
      const config = {
        // Without this, the host writes it into the file.
        $schema: "https://opencode.ai/config.json",
        model: "scripted/model",
        enabled_providers: ["scripted"],
        provider: { scripted },
        // By default it allows everything, which would hide a missing allow-rule.
        permission: { "*": "ask", task: "allow", edit: "allow", bash: { "*": "ask", "echo *": "allow" } },
      };
      box.write(join(folder, `${name}.json`), `${JSON.stringify(config, null, 2)}\n`);
      // It installs a package of types for plugins there, unless that seems done. If it exits while it tries, it
      // leaves a lock on which its next start waits for a minute.
      const dependencies = { "@opencode-ai/plugin": "*", "@kilocode/plugin": "*" };
      box.write(join(folder, "package-lock.json"), JSON.stringify({ packages: { "": { dependencies } } }));
      box.write(join(folder, "node_modules", ".keep"), "");
      box.write(join(folder, ".npmrc"), `registry=${url}\nfetch-retries=0\n`);
    },
  };
}
