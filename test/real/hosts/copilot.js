import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { CHECKOUT } from "../../support/scratch.js";
import { openaiChat } from "../model/openai-chat.js";

/** At its first start it unpacks 235 MB, which the tests share. */
const UNPACKED = join(CHECKOUT, ".hosts", "copilot", "unpacked");
const QUIET = { COPILOT_OFFLINE: "true", COPILOT_AUTO_UPDATE: "false", COPILOT_PKG_CACHE_HOME: UNPACKED };

export const copilot = {
  format: openaiChat,
  args: ["--allow-tool=write"],
  readyText: "? help",
  shellCall: (command) => ({ name: "bash", input: { command, description: "Run it" } }),
  writeCall: (path) => ({ name: "create", input: { path, file_text: "6" } }),
  subagentCall: (prompt) => ({
    name: "task",
    input: { name: "helper", description: "Help", prompt, agent_type: "general-purpose", mode: "sync" },
  }),
  mcpCall: (tool, input) => ({ name: `agentbridge-${tool}`, input }),

  afterInstall(program, version) {
    if (existsSync(join(UNPACKED, "pkg", `${process.platform}-${process.arch}`, version))) return;
    const HOME = mkdtempSync(join(tmpdir(), "copilot-"));
    execFileSync(program, ["--help"], { env: { ...QUIET, HOME, PATH: dirname(process.execPath) } });
    rmSync(HOME, { recursive: true });
  },

  useModel(box, url) {
    Object.assign(box.env, QUIET, {
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: "dummy",
      COPILOT_MODEL: "scripted-model",
    });
    box.write(join(box.home, ".copilot", "settings.json"), '// Mine\n{\n  "banner": "never"\n}\n');
  },

  /** What it stores when the person trusts a folder. */
  trust(box, folder = box.project) {
    box.write(join(box.home, ".copilot", "config.json"), JSON.stringify({ trustedFolders: [folder] }));
  },
};
