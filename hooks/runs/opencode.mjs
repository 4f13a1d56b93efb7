// The plugin for one headless run of OpenCode or Kilo. Below `full`, the run's agent has no tool until this grants it.
import { randomUUID } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { refusalOf } from "./limits.mjs";

/** `limits` is absent at the `full` level. `outerEnv` undoes our variables for the programs that the host starts. */
export function plugin(settings) {
  const { agent, limits, permissions, banned, servers, provider, systemPrompt, images, dataFolder, outerEnv } =
    settings;
  return async ({ directory }) => {
    const takeStatus = watchRequests();
    let mainSession;
    let sandbox;
    return {
      async config(config) {
        if (provider) addProvider(config, provider);
        sandbox = config.sandbox;
        if (sandbox && dataFolder) sandbox.writable_paths = [...(sandbox.writable_paths ?? []), dataFolder];
        config.mcp = { ...(!limits && config.mcp) };
        for (const [name, { command, args = [], env }] of Object.entries(servers)) {
          config.mcp[name] = { type: "local", command: [command, ...args], environment: { ...outerEnv, ...env } };
        }
        // The last rule that matches wins.
        const others = Object.entries(asTable(config.permission)).filter(([name]) => !banned.includes(name));
        const ours = Object.keys(servers).map((name) => [`${name.replace(/[^\w-]/g, "_")}_*`, "allow"]);
        config.permission = Object.fromEntries([...others, ...ours, ...banned.map((name) => [name, "deny"])]);
        if (!limits) return;
        const otherwise = config.permission["*"] === "deny" ? "deny" : undefined;
        const granted = permissions.map((name) => [name, narrowed(name, config.permission[name] ?? otherwise, limits)]);
        config.agent[agent].permission = Object.fromEntries([["*", "deny"], ...granted, ...ours]);
        config.agent[agent].model = config.agent[config.default_agent ?? "build"]?.model;
      },

      async "chat.message"({ sessionID }, { message, parts }) {
        if (mainSession) return;
        const objection = objectionTo(settings, directory, sandbox);
        if (objection) {
          report("refused", { message: objection });
          throw new Error(objection);
        }
        mainSession = sessionID;
        parts.push(...images.map((image, index) => ({ ...partOf(image, index), sessionID, messageID: message.id })));
        report("run_started", { sessionID, model: `${message.model.providerID}/${message.model.modelID}` });
      },

      async "experimental.chat.system.transform"({ sessionID }, { system }) {
        // Not as a message of its own: some models accept only one from the system.
        if (systemPrompt && sessionID === mainSession) system.push(`${system.pop() ?? ""}\n\n${systemPrompt}`);
      },

      async "chat.params"({ sessionID, agent: asker, model }) {
        // Titles and summaries may come from another model.
        const isSideJob = ["title", "summary", "compaction"].includes(asker);
        if (sessionID === mainSession && !isSideJob) report("model_window", { tokens: model.limit?.context });
      },

      async "shell.env"(_, { env }) {
        Object.assign(env, outerEnv);
      },

      async "tool.execute.before"({ tool, callID, sessionID }, { args }) {
        // `invalid` stands in for a tool that the model does not have.
        if (tool === "invalid") return;
        // The host's own stream shows a call only once it has ended.
        if (sessionID === mainSession) report("tool_started", { part: { tool, callID, state: { input: args } } });
        if (banned.includes(tool)) throw new Error(`Denied in an offline run: the tool ${tool} is not allowed.`);
        const command = tool === "bash" ? args.command : undefined;
        const refusal = limits && refusalOf({ name: tool, paths: pathsOf(tool, args), command }, limits);
        if (refusal) throw new Error(refusal);
      },

      async event({ event: { type, properties } }) {
        const { status, part, sessionID } = properties ?? {};
        if (status?.type === "retry" && sessionID === mainSession) {
          const delayMs = Math.max(0, Math.ceil((status.next - Date.now()) / 1000) * 1000);
          report("retrying", { message: status.message, status: takeStatus(), delayMs });
        }
        // The host may exit before it has printed this.
        if (type === "session.error" && sessionID === mainSession) report("error", { error: properties.error });
        const isSubagents = type === "message.part.updated" && mainSession && part.sessionID !== mainSession;
        if (isSubagents && part.type === "step-finish") report("subagent_step", { part });
      },
    };
  };
}

/** What shows only once the host has read its settings and found the session. */
function objectionTo({ cwd, servers, dataFolder }, directory, sandbox) {
  // It would work in the folder in which the session began, whichever the run has been given.
  if (realpathSync.native(directory) !== realpathSync.native(cwd))
    return `That session goes on only in ${directory}. Give it as --cwd.`;
  // With the data folder granted, the shell reaches the board as well as our server would.
  const isServerNeeded = Object.keys(servers).some((name) => name !== "agentbridge" || !dataFolder);
  if (!isServerNeeded || !sandbox?.enabled || sandbox.network === "allow") return undefined;
  return 'Kilo\'s sandbox hides the MCP tools that this run needs. Set "sandbox": {"network": "allow"} in kilo.json.';
}

/** Adds a line to the host's own stream. */
function report(type, fields) {
  process.stdout.write(`${JSON.stringify({ ...fields, type })}\n`);
}

/** Of a request that it will repeat, the host's events and logs give only the provider's words, and not the status. */
function watchRequests() {
  let status;
  globalThis.fetch = new Proxy(fetch, {
    async apply(original, self, args) {
      const response = await Reflect.apply(original, self, args);
      if (args[1]?.method === "POST") status = response.ok ? undefined : response.status;
      return response;
    },
  });
  return () => {
    const last = status;
    status = undefined;
    return last;
  };
}

function partOf({ name, mediaType, path }, index) {
  // Parts are shown to the model in the order of their ids.
  const id = `prt_y${String(index).padStart(4, "0")}${randomUUID()}`;
  return {
    id,
    type: "file",
    filename: name,
    mime: mediaType,
    url: `data:${mediaType};base64,${readFileSync(path, "base64")}`,
  };
}

function addProvider(config, { name, keyVariable, options, ...provider }) {
  const apiKey = (keyVariable && process.env[keyVariable]) || "unused";
  config.provider = { ...config.provider, [name]: { ...provider, options: { ...options, apiKey } } };
  // Side jobs must not take the conversation to another provider.
  config.enabled_providers = [name];
  config.small_model = undefined;
}

/** Grants a permission, but for what the user has denied or wants to be asked about in particular. */
function narrowed(name, usersRule, { commands }) {
  const { "*": general, ...particular } = asTable(usersRule);
  // The limits check each command, which the host's patterns cannot: they let redirections through.
  if (name === "bash") {
    const denied = Object.entries(particular).filter(([, action]) => action === "deny");
    return Object.fromEntries([["*", "deny"], ...commands.map((command) => [`${command} *`, "allow"]), ...denied]);
  }
  const isOpen = name === "external_directory" ? general === "allow" : general !== "deny";
  const secrets = name === "read" && !general ? { "*.env": "ask", "*.env.*": "ask", "*.env.example": "allow" } : {};
  const rules = Object.entries({ "*": isOpen ? "allow" : "deny", ...secrets, ...particular });
  // Some permissions may not be a table.
  if (rules.length === 1) return rules[0][1];
  // Nobody could be asked, and an unanswered question fails the whole run.
  return Object.fromEntries(rules.map(([pattern, action]) => [pattern, action === "allow" ? action : "deny"]));
}

function pathsOf(tool, { filePath, patchText }) {
  if (tool === "edit" || tool === "write") return [filePath];
  if (tool !== "apply_patch") return [];
  return patchText.split("\n").flatMap((line) => /^\s*\*\*\* (?:\w+ File|Move to):(.*)/s.exec(line)?.[1].trim() ?? []);
}

function asTable(rule) {
  return typeof rule === "string" ? { "*": rule } : { ...rule };
}
