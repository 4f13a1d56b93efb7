// The plugin for OpenCode and Kilo. A window is one session on the board, whichever conversation it shows.
import { randomUUID } from "node:crypto";
import { callOf, readInstructions, Session } from "./session.mjs";

/** `opencode run` exits as its turn ends, before the model would see anything pushed. */
const IS_ONE_TURN = process.argv.slice(2).includes("run");

export function plugin({ hooks, sessionVariable, allow }) {
  return async ({ client, directory }) => {
    const instructions = await readInstructions();
    let session;
    /** The last message from the user: news goes to its conversation, and never to a subagent's. */
    let prompt;
    let isBusy = false;
    let isStopFinal = false;

    // Left to its defaults, a push would take the session out of plan mode or to another model.
    const push = async (text) => {
      const reply = await client.session.promptAsync({
        path: { id: prompt.sessionID },
        body: {
          agent: prompt.agent,
          model: prompt.model,
          variant: prompt.model?.variant,
          parts: [{ type: "text", text }],
        },
      });
      // The client returns a refusal, and does not throw it.
      if (reply?.error) throw new Error("The host has refused the message.");
    };

    const enter = async (id) => {
      const source = session ? "clear" : "startup";
      session ??= new Session({ hooks, id, cwd: directory, push: IS_ONE_TURN ? undefined : push });
      await session.checkIn("start", { source });
    };

    const isSubagent = (id) =>
      client.session.get({ path: { id } }).then(
        ({ data }) => Boolean(data?.parentID),
        () => true,
      );

    const atTool = (moment, { sessionID: id, tool }, args) =>
      session?.checkIn(moment, { agent_id: id === prompt.sessionID ? undefined : id, ...callOf(tool, args) });

    const atIdle = async () => {
      // It announces one stop several times.
      if (!isBusy) return;
      isBusy = false;
      const fields = { stop_hook_active: IS_ONE_TURN || isStopFinal };
      isStopFinal = false;
      await session.checkIn("stop", fields, async (text) => {
        await push(text);
        isStopFinal = true;
      });
    };

    return {
      async config(config) {
        config.permission = withBoard(config.permission, allow);
      },

      async "experimental.chat.system.transform"({ sessionID }, { system }) {
        // Not as a message of its own: some models accept only one from the system.
        if (instructions && session && sessionID === prompt.sessionID)
          system.push(`${system.pop() ?? ""}\n\n${instructions}`);
      },

      async "chat.message"({ sessionID }, { message, parts }) {
        const isNew = sessionID !== prompt?.sessionID;
        if (isNew && (await isSubagent(sessionID))) return;
        prompt = message;
        isBusy = true;
        if (isNew) await enter(sessionID);
        const text = await session.checkIn("prompt");
        // Parts are shown to the model in the order of their ids.
        const id = `prt_z${randomUUID()}`;
        if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", text, synthetic: true });
      },

      async "shell.env"(_, { env }) {
        if (session) env[sessionVariable] = session.id;
      },

      async "tool.execute.before"(call, { args }) {
        const refusal = await atTool("before-tool", call, args);
        if (refusal) throw new Error(refusal);
      },

      async "tool.execute.after"(call, result) {
        const text = result && (await atTool("tool", call, call.args));
        if (!text) return;
        // A built-in tool has output, and an MCP tool has content.
        if (Array.isArray(result.content)) result.content.push({ type: "text", text });
        else result.output += `\n\n${text}`;
      },

      async event({ event: { type, properties } }) {
        // The second is only a sign of life, which shows that the prompt has gone.
        if (type === "permission.asked") await session?.checkIn("start", { hook_event_name: "PermissionRequest" });
        if (type === "permission.replied") await session?.checkIn("start", { hook_event_name: "Notification" });
        if (!session || properties?.sessionID !== prompt.sessionID) return;
        // A turn that has failed or was interrupted is not continued.
        if (type === "session.error") isStopFinal = true;
        if (type === "session.compacted") await session.checkIn("start", { source: "compact" });
        if (type === "session.idle") await atIdle();
      },

      async dispose() {
        session?.close();
        await session?.checkIn("end");
      },
    };
  };
}

/** Allows the board's commands and tools, unless the user denies them or has a rule for just that one. */
function withBoard(permission, { commands, tools }) {
  const rules = asTable(permission);
  const bash = asTable(rules.bash);
  const toolRule = rules["agentbridge_*"] ?? rules["*"];
  const commandRule = bash["agentbridge *"] ?? bash["*"] ?? rules["*"];
  // The last rule that matches wins.
  if (commandRule !== "deny") {
    for (const command of commands) bash[`${command} *`] ??= "allow";
    rules.bash = bash;
  }
  if (toolRule !== "deny") for (const tool of tools) rules[`agentbridge_${tool}`] ??= "allow";
  return rules;
}

function asTable(rule) {
  return typeof rule === "string" ? { "*": rule } : { ...rule };
}
