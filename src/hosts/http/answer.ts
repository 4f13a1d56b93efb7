import { createParser } from "eventsource-parser";
import { messageOf } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { Usage } from "../../board/model/usage.ts";
import { textAt, valueAt } from "../common/host.ts";
import type { AgentEvent, LaunchContext } from "../launch/launcher.ts";
import { contextOf, numberAt, troubleOf } from "../launch/stream.ts";
import type { Api } from "./api.ts";

const MAX_EVENT_CHARACTERS = 4 * 1024 * 1024;
export const MAX_COMPLAINT_CHARACTERS = 64 * 1024;

/** Emits an answer's pieces as they come, and returns how it ended. */
export async function readAnswer(
  body: AsyncIterable<string>,
  api: Api,
  { emit, log }: LaunchContext,
): Promise<AgentEvent> {
  let outcome: AgentEvent | undefined;
  let model: string | undefined;
  const usage: Usage = {};
  let end: string | undefined;
  /** What has come, for as long as none of it is an event. */
  let other: string | undefined = "";

  const ending = (): AgentEvent =>
    end && api.badEnds.includes(end)
      ? failure(`The model stopped before it had answered in full (${end}).`)
      : { type: "answer" };
  const take = (data: string): AgentEvent | undefined => {
    other = undefined;
    if (data.trim() === "[DONE]") return ending();
    const event = parsed(data);
    if (valueAt(event, "error")) return errorIn(data);
    const piece = api.read(event);
    if (piece.model && !model) emit({ type: "session", model: piece.model });
    if (piece.thinking) emit({ type: "thinking", text: piece.thinking });
    if (piece.text) emit({ type: "text", text: piece.text });
    const figures = Object.entries(piece.usage ?? {}).filter(([, amount]) => amount !== undefined);
    if (figures.length > 0) {
      emit({ type: "usage", usage: Object.fromEntries(figures) });
      contextOf(Object.assign(usage, Object.fromEntries(figures))).forEach(emit);
    }
    model ??= piece.model;
    if (!end || !api.badEnds.includes(end)) end = piece.end ?? end;
    return piece.isLast ? ending() : undefined;
  };
  const parser = createParser({
    maxBufferSize: MAX_EVENT_CHARACTERS,
    onEvent({ event, data }) {
      outcome ??= event === "error" ? errorIn(data) : take(data);
    },
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") outcome ??= failure("The server sent an event over the limit of 4 MiB.");
    },
  });

  let cause = "";
  try {
    for await (const chunk of body) {
      log(chunk);
      if (other !== undefined && other.length < MAX_COMPLAINT_CHARACTERS) other += chunk;
      parser.feed(chunk);
      if (outcome) return outcome;
    }
    // Some servers leave out the empty line after the last event.
    parser.feed("\n\n");
  } catch (error) {
    cause = ` (${messageOf(error)})`;
  }
  if (outcome || end) return outcome ?? ending();
  if (!other?.trim()) return failure(`The server's stream ended before the answer did${cause}. Try again.`);
  if (valueAt(parsed(other), "error")) return errorIn(other);
  return failure(`The server sent no event stream, but ${quoted(other, 200)}. Check the address and the style of API.`);
}

/** The words of an error, in whichever of the usual shapes it comes. */
export function complaintIn(body: string): string {
  const value = parsed(body);
  const words = [["error", "message"], ["error"], ["message"], ["detail"]].map((path) => textAt(value, ...path));
  return quoted(words.find(Boolean) ?? body, 500);
}

function errorIn(body: string): AgentEvent {
  const error = valueAt(parsed(body), "error");
  const kind = textAt(error, "code") ?? textAt(error, "type");
  const message = `The server reported an error${kind ? ` of the kind ${quoted(kind, 60)}` : ""}: ${complaintIn(body)}.`;
  return { type: "error", ...troubleOf(message, numberAt(error, "code")) };
}

function failure(message: string): AgentEvent {
  return { type: "error", code: "AGENT_FAILED", message };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // Servers also send plain text, such as an error page.
    return undefined;
  }
}
