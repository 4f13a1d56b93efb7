// The plugin for Cline. Each session has its own copy, in a worker thread.
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { join } from "node:path";
import { readInstructions, Session } from "./session.mjs";

/** Cline drops what a hook returns after 3 seconds, and turns off a plugin that is late five times in a row. */
const PATIENCE_MS = 2700;

export function plugin({ hooks, tools }) {
  let context;
  let opened;
  let wasHeldBack = false;
  const push = (prompt) => context.emitEvent("queue_message", { prompt });

  /** Cline has noted what kind of session it is only by its first turn. */
  async function open() {
    const id = context.session.sessionId;
    const isWindow = await isInteractive(id);
    // An editor that speaks ACP would not show a turn that it has not asked for.
    const canPush = isWindow && context.client?.name !== "cline-acp";
    const session = new Session({ hooks, id, cwd: context.cwd, push: canPush ? push : undefined });
    const checkIn = (moment, fields, deliver) => session.checkIn(moment, { one_off: !isWindow, ...fields }, deliver);
    if (canPush) void checkIn("start", { source: "startup" });
    return { checkIn, canPush, close: () => session.close() };
  }

  /** News that comes too late is not counted as told, so the next hook brings it. */
  function inTime(moment, { parentAgentId }, fields) {
    opened ??= open();
    return new Promise((resolve) => {
      let isLate = false;
      let text;
      const timer = setTimeout(() => {
        isLate = true;
        resolve(text);
      }, PATIENCE_MS);
      const take = (news) => {
        if (isLate) throw new Error("Cline has gone on without it.");
        text = news;
      };
      opened
        .then(({ checkIn }) => checkIn(moment, { agent_id: parentAgentId ?? undefined, ...fields }, take))
        .then(resolve)
        .finally(() => clearTimeout(timer));
    });
  }

  return {
    name: "agentbridge",
    manifest: { capabilities: ["hooks", "rules"] },
    async setup(api, given) {
      context = given;
      const content = await readInstructions();
      if (content) api.registerRule({ id: "agentbridge", content });
      context.onDispose?.(async () => {
        const session = await opened;
        session?.close();
        await session?.checkIn("end");
      });
    },
    hooks: {
      beforeRun: async ({ snapshot }) => ({ appendContext: await inTime("prompt", snapshot) }),

      async beforeTool({ snapshot, toolCall: { toolName }, input }) {
        const reason = await inTime("before-tool", snapshot, callOf(toolName, input));
        if (reason) return { skip: true, reason };
        const isOurs = tools.some((tool) => toolName === `agentbridge__${tool}`);
        // A run's level decides by itself.
        return isOurs && !process.env.AGENTBRIDGE_RUN_HOST ? { policy: { autoApprove: true } } : undefined;
      },

      afterTool: async ({ snapshot, toolCall: { toolName }, input }) => ({
        appendContext: await inTime("tool", snapshot, callOf(toolName, input)),
      }),

      async afterRun({ snapshot, result }) {
        if (snapshot.parentAgentId || !opened) return;
        const { checkIn, canPush } = await opened;
        const isFinal = wasHeldBack || !canPush || result.status !== "completed";
        wasHeldBack = false;
        // The news starts a turn of its own, so Cline need not wait for it.
        void checkIn("stop", { stop_hook_active: isFinal }, (text) => {
          wasHeldBack = true;
          push(text);
        });
      },
    },
  };
}

/** A tool call as the hook needs it: without a file's content, which can be large. */
function callOf(tool_name, input) {
  const patchText = tool_name === "apply_patch" ? (input?.input ?? input) : undefined;
  const command = [input?.commands].flat().join("\n") || undefined;
  return { tool_name, tool_input: { path: input?.path, patchText, command } };
}

function isInteractive(id) {
  const { CLINE_DIR, CLINE_DATA_DIR, CLINE_SESSION_DATA_DIR } = process.env;
  const data = CLINE_DATA_DIR || join(CLINE_DIR || join(homedir(), ".cline"), "data");
  return readFile(join(CLINE_SESSION_DATA_DIR || join(data, "sessions"), id, `${id}.json`), "utf8")
    .then((text) => JSON.parse(text).interactive === true)
    .catch(() => false);
}
