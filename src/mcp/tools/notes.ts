import * as z from "zod";
import { badInput } from "../../base/input.ts";
import { PRIORITIES } from "../../board/model/task.ts";
import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import { forget, memory, remember } from "../../features/notes/memory.ts";
import { log, logEntries, message, messages } from "../../features/notes/messages.ts";
import { forgottenReply, notesReply, rememberedReply, storedReply } from "../../features/notes/replies.ts";
import { flag, id, limit, type Tool, text, tool } from "../tool.ts";

export const NOTE_TOOLS: Record<string, Tool> = {
  send_message: tool({
    description: "Tell one agent, or all (the default), something that needs no reply.",
    input: { to: text, body: z.string(), priority: z.enum(PRIORITIES).optional(), project: text, no_wake: flag },
    run: async (args, context) => storedReply(await message(context, { ...args, wake: !args.no_wake }), context),
  }),
  check_messages: tool({
    description: "Read the messages that you have not seen. `all` adds those you have seen or sent.",
    input: { all: flag, limit, project: text },
    isReadOnly: true,
    run: async ({ all, limit = LIST_LENGTH }, context) =>
      notesReply(all ? "all messages" : "messages", await messages(context, { all, limit }), context),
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
    async run({ add, decision, why, remove, limit = LIST_LENGTH }, context) {
      if ([add, decision, remove].filter(Boolean).length > 1) {
        throw badInput("Only one of add, decision and remove can be given at a time.", "Make a call for each.");
      }
      if (remove) return forgottenReply(await forget(context, remove), context);
      if (!add && !decision && !why) return notesReply("memory", await memory(context, limit), context);
      return rememberedReply(await remember(context, add ? "convention" : "decision", add || decision, why), context);
    },
  }),
  bridge_log: tool({
    description: "Put a line into the history, which tells nobody. Without `what`, lists those lines.",
    input: { what: text, limit, project: text },
    run: async ({ what, limit = LIST_LENGTH }, context) =>
      what === undefined
        ? notesReply("log", await logEntries(context, limit), context)
        : storedReply(await log(context, what), context),
  }),
};
