import { badInput } from "../base/input.ts";
import { forget, memory, remember } from "../features/notes/memory.ts";
import { log, logEntries, type MessageRequest, message, messages } from "../features/notes/messages.ts";
import { forgottenReply, notesReply, rememberedReply, storedReply } from "../features/notes/replies.ts";
import type { Call } from "./command.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { readText, type TextOptions } from "./text-option.ts";

export type MessageOptions = MessageRequest & TextOptions;
export type MemoryOptions = ListOptions & TextOptions & { why?: string };
export type ContextOptions = ListOptions & { add?: string; show?: boolean };

export async function runMessage({ options, answer }: Call<MessageOptions>): Promise<void> {
  const body = await readText(options, "body");
  await answer(async (context) => storedReply(await message(context, { ...options, body }), context));
}

export function runMessages({ options, answer }: Call<ListOptions>): Promise<void> {
  const request = { all: options.all, limit: limitOf(options) };
  return answer(async (context) =>
    notesReply(options.all ? "all messages" : "messages", await messages(context, request), context),
  );
}

export async function runLog({ options, answer }: Call<ListOptions & TextOptions>): Promise<void> {
  const what = await readText(options, "what");
  await answer(async (context) =>
    what === undefined
      ? notesReply("log", await logEntries(context, limitOf(options)), context)
      : storedReply(await log(context, what), context),
  );
}

export async function runMemory({
  args: [action = "list", word],
  options,
  answer,
}: Call<MemoryOptions>): Promise<void> {
  const body = await readText(options, "body");
  if (word !== undefined && body !== undefined)
    throw badInput("The text was given twice.", "Give it as an argument or as the body.");
  if (action === "list" && (word ?? body) !== undefined) {
    throw badInput("memory list takes no text.", "Run `agentbridge memory add '…'` to store it.");
  }
  await answer(async (context) => {
    if (action === "list") return notesReply("memory", await memory(context, limitOf(options)), context);
    if (action === "remove") return forgottenReply(await forget(context, word), context);
    return rememberedReply(
      await remember(context, action === "add" ? "convention" : "decision", word ?? body, options.why),
      context,
    );
  });
}

export function runContext({ options, answer }: Call<ContextOptions>): Promise<void> {
  return answer(async (context) => {
    const added = options.add === undefined ? undefined : await remember(context, "convention", options.add);
    return added && !options.show
      ? rememberedReply(added, context)
      : notesReply("memory", await memory(context, limitOf(options)), context);
  });
}
