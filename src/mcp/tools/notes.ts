import * as z from "zod";
import { badInput } from "../../board/input.ts";
import { PRIORITIES } from "../../board/task.ts";
import { forget, memory, remember } from "../../operations/memory.ts";
import { log, logEntries, message, messages } from "../../operations/messages.ts";
import { LIST_LENGTH } from "../../present/lists.ts";
import { forgottenReply, notesReply, rememberedReply, storedReply } from "../../present/notes.ts";
import { flag, id, limit, type Tool, text, tool } from "../tool.ts";

export const NOTE_TOOLS: Record<string, Tool> = {
  send_message: tool({
    description: "Tell one agent, or all (the default), something that needs no reply.",
    input: { to: text, body: z.string(), priority: z.enum(PRIORITIES).optional(), project: text, no_wake: flag },
    run: async (args, bridge) => storedReply(await message(bridge, { ...args, wake: !args.no_wake }), bridge),
  }),
  check_messages: tool({
    description: "Read the messages that you have not seen. `all` adds those you have seen or sent.",
    input: { all: flag, limit, project: text },
    isReadOnly: true,
    run: async ({ all, limit = LIST_LENGTH }, bridge) =>
      notesReply(all ? "all messages" : "messages", await messages(bridge, { all, limit }), bridge),
  }),
  bridge_context: tool({
    description: "The project's memory, which each new session is given. With no argument, lists it.",
    input: {
      add: text.describe("A convention"),
      decision: text,
      why: text,
      remove: id.optional(),
      limit,
      project: text,
    },
    async run({ add, decision, why, remove, limit = LIST_LENGTH }, bridge) {
      if ([add, decision, remove].filter(Boolean).length > 1) {
        throw badInput("Only one of add, decision and remove can be given at a time.", "Make a call for each.");
      }
      if (remove) return forgottenReply(await forget(bridge, remove), bridge);
      if (!add && !decision && !why) return notesReply("memory", await memory(bridge, limit), bridge);
      return rememberedReply(await remember(bridge, add ? "convention" : "decision", add || decision, why), bridge);
    },
  }),
  bridge_log: tool({
    description: "Put a line into the history, which tells nobody. Without `what`, lists those lines.",
    input: { what: text, limit, project: text },
    run: async ({ what, limit = LIST_LENGTH }, bridge) =>
      what === undefined
        ? notesReply("log", await logEntries(bridge, limit), bridge)
        : storedReply(await log(bridge, what), bridge),
  }),
};
