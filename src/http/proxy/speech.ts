import { MAX_TEXT_BYTES } from "../../base/input.ts";
import type { RunProgress } from "../../features/runs/follow-run.ts";
import type { Chat, Reply } from "./chat.ts";
import { Cutter } from "./cutter.ts";
import { CALL_STARTS, readAnswer } from "./form.ts";

/** No agent takes a limit on its answer, and we lack their tokenizers. This is about right for prose and code. */
const BYTES_A_TOKEN = 4;
/** So that an agent that prints nothing but blanks fills no memory. */
const MAX_HELD_BLANKS = 1000;

/** Makes a reply of what an agent says. Each piece of text is given out once: by `hear`, or else by `finish`. */
export class Speech {
  readonly #chat: Chat;
  readonly #limit: Cutter;
  /** Keeps the calls out of the text. It is new for each of the agent's messages. */
  #beforeCalls: Cutter;
  /** Goes out only if more text follows. */
  #blanks = "";
  #hasSpoken = false;
  #isInMessage = false;

  constructor(chat: Chat) {
    this.#chat = chat;
    this.#limit = new Cutter(chat.stops, Math.min((chat.maxTokens ?? MAX_TEXT_BYTES) * BYTES_A_TOKEN, MAX_TEXT_BYTES));
    this.#beforeCalls = this.#newMessage();
  }

  /** The text that a stream may send for this event. */
  hear(event: RunProgress): string {
    // Such a reply may yet be sent back for repair, and what has been streamed cannot be taken back.
    if (this.#chat.schema || this.#chat.mustCall) return "";
    if (event.type === "text") return this.#say(this.#beforeCalls.take(event.text));
    if (event.type !== "tool" && event.type !== "repair") return "";
    const rest = this.#say(this.#beforeCalls.take("", true));
    this.#beforeCalls = this.#newMessage();
    return rest;
  }

  finish(answer: string, isCut: boolean): Omit<Reply, "usage"> {
    const { text, calls } = readAnswer(answer, this.#chat);
    if (this.#chat.schema) return { text, calls, ending: isCut ? "length" : calls.length > 0 ? "calls" : "done" };
    // Some hosts give their answer only at the end.
    const rest = this.#say(this.#isInMessage ? this.#beforeCalls.take("", true) : text) + this.#limit.take("", true);
    if (calls.length > 0) return { text: rest, calls, ending: "calls" };
    return { text: rest, calls, ...(this.#limit.cut ?? { ending: isCut ? "length" : "done" }) };
  }

  #newMessage(): Cutter {
    this.#isInMessage = false;
    this.#blanks = this.#hasSpoken ? "\n\n" : "";
    return new Cutter(this.#chat.tools.length > 0 ? CALL_STARTS : []);
  }

  #say(piece: string): string {
    const text = this.#blanks + piece;
    const words = text.trimEnd();
    this.#blanks = text.slice(words.length, words.length + MAX_HELD_BLANKS);
    if (words === "") return "";
    this.#hasSpoken = true;
    this.#isInMessage = true;
    return this.#limit.take(words);
  }
}
