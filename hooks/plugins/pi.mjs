// The extension for pi.
import { callOf, readInstructions, Session } from "./session.mjs";

/** As the hook calls them. After any other reason, the model has not heard what it was told. */
const SOURCES = { startup: "startup", reload: "resume" };

export function plugin({ hooks, pidVariable }) {
  return async (pi) => {
    const instructions = await readInstructions();
    let session;
    let wasHeldBack = false;
    const message = (content) => ({ customType: "agentbridge", content, display: true });
    const push = (text) => pi.sendMessage(message(text), { triggerTurn: true, deliverAs: "followUp" });
    process.env[pidVariable] = String(process.pid);

    pi.on("session_start", async ({ reason }, { sessionManager, cwd, hasUI }) => {
      // Without a UI it exits after one turn.
      session = new Session({ hooks, id: sessionManager.getSessionId(), cwd, push: hasUI ? push : undefined });
      await session.checkIn("start", { source: SOURCES[reason] ?? "clear" });
    });

    pi.on("session_compact", async () => {
      await session.checkIn("start", { source: "compact" });
    });

    pi.on("before_agent_start", async ({ systemPromptOptions }) => {
      if (instructions && systemPromptOptions?.sections) systemPromptOptions.sections.agentbridge = instructions;
      wasHeldBack = false;
      const text = await session.checkIn("prompt");
      return text ? { message: message(text) } : undefined;
    });

    pi.on("tool_call", async ({ toolName, input }) => {
      const reason = await session.checkIn("before-tool", callOf(toolName, input));
      return reason ? { block: true, reason } : undefined;
    });

    pi.on("tool_result", async ({ toolName, input, content, structuredContent, parentToolCallId }) => {
      // The result of a call that another tool made goes to that tool, not to the model.
      const text = await session.checkIn("tool", { agent_id: parentToolCallId, ...callOf(toolName, input) });
      return text ? { content: [...content, { type: "text", text }], structuredContent } : undefined;
    });

    pi.on("agent_before_settle", async ({ entries, outcome }) => {
      if (wasHeldBack || outcome !== "completed") return undefined;
      const text = await session.checkIn("stop");
      if (!text) return undefined;
      wasHeldBack = true;
      return { entries: [...entries, { type: "custom_message", ...message(text) }], continue: true };
    });

    // Every turn ends here, also one that has failed or was interrupted.
    pi.on("agent_settled", async () => {
      await session.checkIn("stop", { stop_hook_active: true });
    });

    pi.on("session_shutdown", async ({ reason }) => {
      session?.close();
      if (reason === "quit") await session?.checkIn("end");
    });
  };
}
