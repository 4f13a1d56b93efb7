import { badInput } from "../board/input.ts";
import { forget, memory, remember } from "../operations/memory.ts";
import { log, logEntries, type MessageRequest, message, messages } from "../operations/messages.ts";
import { forgottenReply, notesReply, rememberedReply, storedReply } from "../present/notes.ts";
import type { Call } from "./command.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { readText, type TextOptions } from "./text-option.ts";

export type MessageOptions = MessageRequest & TextOptions;
export type MemoryOptions = ListOptions & TextOptions & { why?: string };
export type ContextOptions = ListOptions & { add?: string; show?: boolean };

export async function runMessage({ options, answer }: Call<MessageOptions>): Promise<void> {
  const body = await readText(options, "body");
  await answer(async (bridge) => storedReply(await message(bridge, { ...options, body }), bridge));
}

export function runMessages({ options, answer }: Call<ListOptions>): Promise<void> {
  const request = { all: options.all, limit: limitOf(options) };
  return answer(async (bridge) =>
    notesReply(options.all ? "all messages" : "messages", await messages(bridge, request), bridge),
  );
}

export async function runLog({ options, answer }: Call<ListOptions & TextOptions>): Promise<void> {
  const what = await readText(options, "what");
  await answer(async (bridge) =>
    what === undefined
      ? notesReply("log", await logEntries(bridge, limitOf(options)), bridge)
      : storedReply(await log(bridge, what), bridge),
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
  await answer(async (bridge) => {
    if (action === "list") return notesReply("memory", await memory(bridge, limitOf(options)), bridge);
    if (action === "remove") return forgottenReply(await forget(bridge, word), bridge);
    return rememberedReply(
      await remember(bridge, action === "add" ? "convention" : "decision", word ?? body, options.why),
      bridge,
    );
  });
}

export function runContext({ options, answer }: Call<ContextOptions>): Promise<void> {
  return answer(async (bridge) => {
    const added = options.add === undefined ? undefined : await remember(bridge, "convention", options.add);
    return added && !options.show
      ? rememberedReply(added, bridge)
      : notesReply("memory", await memory(bridge, limitOf(options)), bridge);
  });
}
