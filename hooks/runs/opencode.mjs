// The plugin for one headless run of OpenCode or Kilo. Below `full`, the run's agent has no tool until this grants it.
import { randomUUID } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { passMessages } from "./channel.mjs";
import { refusalAfterAsking } from "./limits.mjs";
import { asTable, callOf, rulesOf, withoutQuestions } from "./opencode-rules.mjs";

/** `limits` is absent at the `full` level. `outerEnv` undoes our variables for the programs that the host starts. */
export function plugin(settings) {
  const { agent, limits, banned, servers, provider, systemPrompt, images, dataFolder, outerEnv, channel } = settings;
  return async ({ client, directory, worktree }) => {
    const takeStatus = watchRequests();
    let mainSession;
    let prompt;
    let sandbox;
    let rules;

    const limitOn = (tool, args) => {
      const call = callOf(tool, args, { ...settings, rules, directory, worktree });
      if (call.isForbidden) return `Denied at the ${limits.level} level: the host's own rules forbid that.`;
      return refusalAfterAsking(call, limits, channel);
    };

    // Left to its defaults, a message would take the session to another agent or model.
    const hearMessages = () =>
      passMessages(channel, async (text) => {
        const { agent, model } = prompt;
        const body = { agent, model, variant: model.variant, noReply: true, parts: [{ type: "text", text }] };
        return !(await client.session.prompt({ path: { id: mainSession }, body })).error;
      });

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
        rules = rulesOf(config.permission, settings);
        config.agent[agent].permission = Object.fromEntries([
          ["*", "deny"],
          ...withoutQuestions(rules, limits),
          ...ours,
        ]);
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
        prompt = message;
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
        const refusal = limits && (await limitOn(tool, args));
        // A call that fails does not reach the next hook.
        if (sessionID === mainSession && !settings.isKilo) await hearMessages();
        if (refusal) throw new Error(refusal);
      },

      async "tool.execute.after"({ sessionID }, result) {
        if (sessionID !== mainSession || !result) return;
        // Kilo saves a message that comes in mid-turn, but keeps it from the model until the next turn.
        await (settings.isKilo ? passMessages(channel, async (text) => addTo(result, text)) : hearMessages());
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

/** A built-in tool has output, and an MCP tool has content. */
function addTo(result, text) {
  if (Array.isArray(result.content)) result.content.push({ type: "text", text });
  else result.output += `\n\n${text}`;
  return true;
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
