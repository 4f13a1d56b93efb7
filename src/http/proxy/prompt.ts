// Turns a conversation into the one prompt that a run takes.

import { exactJson } from "../../base/exact-json.ts";
import { MAX_TEXT_BYTES } from "../../base/input.ts";
import { type Form, MAX_ATTACHMENTS } from "../../features/endpoints/proxy.ts";
import type { AskRequest } from "../../features/runs/ask-request.ts";
import type { Provider } from "../../features/team/providers.ts";
import type { Image } from "../../hosts/launch/launcher.ts";
import type { Chat, Turn } from "./chat.ts";
import { badRequest } from "./failure.ts";
import { catalogOf } from "./form.ts";

const OPENING = "This is a conversation between you, the assistant, and a user. Each line is one message, as JSON.";
const CLOSING = "Write the assistant's next message. Give only what it says, not a line like those above.";

type Wording = Pick<AskRequest, "prompt" | "systemPrompt" | "subject" | "images">;

export function promptOf(chat: Chat, form: Form | undefined, { features }: Provider, mark: string): Wording {
  const turns = chat.turns.filter(({ role }) => role !== "system");
  checkTurns(turns);
  const images = turns.flatMap(imagesIn);
  if (images.length > MAX_ATTACHMENTS) throw badRequest(`The limit is ${MAX_ATTACHMENTS} images.`, "messages");
  const system = chat.turns.filter(({ role }) => role === "system");
  if (system.flatMap(imagesIn).length > 0) throw badRequest("A system message cannot hold an image.", "messages");

  const instructions = [...system.map(textIn), catalogOf(chat)];
  const request = [conversationOf(turns, images), form?.wording];
  const subject = turns
    .filter(({ role }) => role === "user")
    .map(textIn)
    .findLast((text) => text.trim());
  if (!features.includes("system-prompt")) return { subject, images, prompt: joined([...instructions, ...request]) };
  const systemPrompt = joined([...instructions, `Your reply goes to a client program, by way of ${mark}.`]);
  return { subject, images, systemPrompt, prompt: joined(request) };
}

/** Whether a host has sent what `promptOf` gave it. Replies and tools' results may quote the mark, and do not count. */
export function hasMark({ turns }: Chat, mark: string): boolean {
  return turns.some((turn) => (turn.role === "system" || turn.role === "user") && textIn(turn).includes(mark));
}

function checkTurns(turns: Turn[]): void {
  const last = turns.at(-1);
  if (last?.role === "assistant") {
    throw badRequest(
      "The last message is the assistant's, but an agent cannot go on from a prefilled reply.",
      "messages",
    );
  }
  if (!last || (last.role === "user" && textIn(last).trim() === "" && imagesIn(last).length === 0)) {
    throw badRequest("The user's last message is missing or empty.", "messages");
  }
}

/** A lone message goes as it is. Several go as JSON, so that no text can pass for another's message. */
function conversationOf(turns: Turn[], images: Image[]): string {
  const [first] = turns;
  if (turns.length === 1 && first?.role === "user" && !first.name && textIn(first).trim()) return textIn(first);
  const lines = turns.map((turn) => {
    const { role, name, calls, resultOf, isError } = turn;
    const numbers = imagesIn(turn).map((image) => images.indexOf(image) + 1);
    return exactJson({
      ...{ role, name, result_of: resultOf, is_error: isError, content: textIn(turn) },
      attached_images: numbers.length > 0 ? numbers : undefined,
      client_tool_calls: calls?.length ? calls : undefined,
    });
  });
  return `${OPENING}\n\n${lines.join("\n")}\n\n${CLOSING}`;
}

function joined(texts: (string | undefined)[]): string {
  const text = texts.filter(Boolean).join("\n\n");
  if (Buffer.byteLength(text) <= MAX_TEXT_BYTES) return text;
  const message =
    "The prompt is too long. The limit is 512 KiB for the messages, and as much for the system prompt with the tools.";
  throw badRequest(message, "messages", "context_length_exceeded");
}

function textIn({ parts }: Turn): string {
  return parts.filter((part) => typeof part === "string").join("\n\n");
}

function imagesIn({ parts }: Turn): Image[] {
  return parts.filter((part) => typeof part !== "string");
}
