// The plugin that a run of Cline loads, for what its ACP leaves out. The level does not depend on it.
import { ask, passMessages } from "./channel.mjs";

/** Cline drops what a hook returns after 3 seconds, and the receipt is still to be sent. */
const PATIENCE_MS = 2000;

export function plugin({ channel }) {
  return {
    name: "agentbridge-run",
    manifest: { capabilities: ["hooks"] },
    hooks: {
      async afterModel({ snapshot, assistantMessage }) {
        await ask(channel, { type: "usage", isOwn: !snapshot.parentAgentId, ...assistantMessage.metrics });
      },

      /** The task's check is swapped for the same in a sandbox, which needs no consent. */
      async beforeTool({ toolCall, input }) {
        if (toolCall.toolName !== "run_commands") return undefined;
        const { instead } = (await ask(channel, { type: "check", input })) ?? {};
        return instead ? { input: { commands: [instead] }, policy: { autoApprove: true } } : undefined;
      },

      async afterTool({ snapshot }) {
        if (snapshot.parentAgentId) return undefined;
        const began = Date.now();
        const texts = (await ask(channel, { type: "denials" })) ?? [];
        await passMessages(channel, async (text) => Date.now() - began < PATIENCE_MS && texts.push(text) > 0);
        return { appendContext: texts.join("\n\n") };
      },
    },
  };
}
