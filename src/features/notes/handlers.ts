import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { dataReply } from "../../replies/reply.ts";
import type { Call } from "../../verbs/verb.ts";
import { messageJson, postJson } from "../items/post-json.ts";
import { showPost } from "../items/posts.ts";
import { eachJson } from "../items/task-json.ts";
import { forget, memory, remember } from "./memory.ts";
import { log, logEntries, type MessageRequest, message, messages } from "./messages.ts";
import { forgottenReply, notesReply, rememberedReply, storedReply } from "./replies.ts";

export async function sendMessage(context: Context, request: MessageRequest) {
  const post = await message(context, request);
  return { ...storedReply(post, context), json: () => messageJson(post, context) };
}

export async function readMessages(context: Context, request: { all?: boolean; limit?: number }) {
  const list = await messages(context, request);
  const json = async () => ({
    messages: await eachJson(list.shown, (post) => messageJson(post, context)),
    total: list.total,
  });
  return { ...(await notesReply(request.all ? "all messages" : "messages", list, context)), json };
}

export async function readPost(context: Context, { id }: { id: string }) {
  const post = await showPost(context, id);
  if (post) return dataReply(await postJson(post, context));
  throw new BridgeError("NOT_FOUND", `There is no post ${quoted(id, 40)}.`, "A task is at /api/tasks/ID.");
}

export async function useLog(context: Context, { what, limit }: { what?: string; limit?: number }) {
  if (what !== undefined) return storedReply(await log(context, what), context);
  return notesReply("log", await logEntries(context, limit), context);
}

export async function addToMemory(
  context: Context,
  { kind, text, body, why }: { kind: "convention" | "decision"; text?: string; body?: string; why?: string },
) {
  if (text !== undefined && body !== undefined)
    throw badInput("The text was given twice.", "Give it as an argument or as the body.");
  return rememberedReply(await remember(context, kind, text ?? body, why), context);
}

interface MemoryRequest {
  show?: boolean;
  add?: string;
  decision?: string;
  why?: string;
  remove?: string;
  limit?: number;
}

export async function useMemory(context: Context, request: MemoryRequest, { face }: Call): Promise<Reply> {
  // A model fills in the fields that it does not mean with empty texts.
  const [add, decision, why, remove] = [request.add, request.decision, request.why, request.remove].map((value) =>
    face === "mcp" ? value || undefined : value,
  );
  if ([add, decision, remove].filter((value) => value !== undefined).length > 1)
    throw badInput("Only one of add, decision and remove can be given at a time.", "Make a call for each.");
  if (remove !== undefined) return forgottenReply(await forget(context, remove), context);
  const kind = add === undefined ? "decision" : "convention";
  const added =
    (add ?? decision ?? why) === undefined ? undefined : await remember(context, kind, add ?? decision, why);
  return added && !request.show
    ? rememberedReply(added, context)
    : notesReply("memory", await memory(context, request.limit), context);
}
