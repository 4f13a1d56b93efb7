import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { until } from "../../support/scratch.js";
import { openaiResponses } from "../model/openai-responses.js";

/** A command that outlasts this is reported as still running. It is the longest wait that Codex accepts. */
const YIELD_MS = 30_000;

export const codex = {
  format: openaiResponses,
  // After setup, its first screen asks about our hooks.
  readyText: "Trust all and continue",
  args: ["exec", "--json", "-"],
  shellCall: (cmd) => toolCall("exec_command", { cmd, yield_time_ms: YIELD_MS }, "output"),
  outsideCall: (cmd) =>
    toolCall(
      "exec_command",
      { cmd, yield_time_ms: YIELD_MS, sandbox_permissions: "require_escalated", justification: "I need it" },
      "output",
    ),
  backgroundCall: (cmd) => toolCall("exec_command", { cmd, yield_time_ms: 250 }, "output"),
  mcpCall: (tool, input) => toolCall(`mcp__agentbridge__${tool}`, input, "content[0].text"),
  subagentCall: (message) => ({
    namespace: "collaboration",
    name: "spawn_agent",
    arguments: JSON.stringify({ task_name: "helper", message, fork_turns: "none" }),
  }),
  readCall: (path) => codex.shellCall(`cat ${path}`),
  writeCall: (path, content = "6") => patchCall(`Add File: ${path}`, marked("+", content)),
  /** `from` and `to` are whole lines. */
  editCall: (path, from, to) => patchCall(`Update File: ${path}`, "@@", marked("-", from), marked("+", to)),

  /** Stores what a user's "do not ask again" does. */
  allowCommand(box, program) {
    box.write(
      join(box.home, ".codex", "rules", "default.rules"),
      `prefix_rule(pattern=["${program}"], decision="allow")\n`,
    );
  },

  allowWriting(box, folder) {
    const config = readFileSync(configPath(box), "utf8");
    box.write(configPath(box), config.replace("[sandbox_workspace_write]\n", `$&writable_roots = ["${folder}"]\n`));
  },

  useModel(box, url) {
    box.env.SCRIPTED_API_KEY = "dummy";
    // Codex runs commands in a login shell, whose system profile resets PATH.
    box.write(join(box.home, ".bash_profile"), `export PATH='${box.env.PATH}'\n`);
    box.write(configPath(box), 'model_provider = "scripted"\ncheck_for_update_on_startup = false\n');
    addTable(box, "model_providers.scripted", {
      name: "scripted",
      base_url: `${url}/v1`,
      env_key: "SCRIPTED_API_KEY",
      wire_api: "responses",
    });
    // These would reach beyond loopback.
    addTable(box, "analytics", { enabled: false });
    addTable(box, "features", { plugins: false, apps: false });
    // In a trusted project the default sandbox is workspace-write.
    addTable(box, `projects.${JSON.stringify(box.project)}`, { trust_level: "trusted" });
    // The scratch home is in the temporary folder. If that were writable, a missing grant would go unnoticed.
    addTable(box, "sandbox_workspace_write", { exclude_slash_tmp: true, exclude_tmpdir_env_var: true });
  },

  /** Codex skips a hook silently until the user has approved it, which it stores like this. */
  async afterSetup(box) {
    for (const { key, currentHash } of await listHooks(box)) {
      addTable(box, `hooks.state.${JSON.stringify(key)}`, { trusted_hash: currentHash });
    }
  },

  /** Otherwise a turn starts without our tools on a busy machine. */
  waitForServer(box) {
    const config = readFileSync(configPath(box), "utf8");
    box.write(configPath(box), config.replace("[mcp_servers.agentbridge]\n", "$&required = true\n"));
  },
};

/** Codex's default model is offered one tool, which runs JavaScript that calls the others. */
function toolCall(tool, input, field) {
  return { name: "exec", input: `text((await tools.${tool}(${JSON.stringify(input)})).${field});` };
}

function patchCall(...lines) {
  return toolCall("apply_patch", `*** Begin Patch\n*** ${lines.join("\n")}\n*** End Patch`, "output");
}

function marked(sign, text) {
  return text.replace(/^/gm, sign);
}

function configPath(box) {
  return join(box.home, ".codex", "config.toml");
}

export function addTable(box, name, values) {
  const lines = Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}\n`);
  appendFileSync(configPath(box), `\n[${name}]\n${lines.join("")}`);
}

export async function listHooks(box) {
  return (await callServer(box, "hooks/list", { cwds: [box.project] })).result.data[0].hooks;
}

/** Starts an app-server for one call, and returns its reply. */
export async function callServer(box, method, params) {
  const input = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "agentbridge-tests", version: "0" } } },
    { method: "initialized" },
    { id: 2, method, params },
  ].map((message) => `${JSON.stringify(message)}\n`);
  const server = box.spawn("codex", ["app-server"], { input: input.join(""), keepStdin: true });
  const reply = () => {
    if (server.exitCode !== null) throw new Error(`codex app-server ended early: ${server.output.stderr}`);
    const lines = server.output.stdout.split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line)).find(({ id }) => id === 2);
  };
  try {
    return await until(reply, { what: `Codex's reply to ${method}` });
  } finally {
    server.stdin.end();
    await server.ended;
  }
}
