// A request that comes again with its `Idempotency-Key` gets the first answer, and is not carried out twice.
import { createHash } from "node:crypto";
import { HOUR } from "../../base/time.ts";
import { HttpError } from "./failure.ts";
import type { Exchange } from "./site.ts";

type Handler = (c: Exchange) => Promise<Response>;

interface Seen {
  content: string;
  at: number;
  answer: Promise<{ body: string; status: number; headers: Headers }>;
}

const MAX_KEY_CHARACTERS = 200;
/** Each holds an answer in memory. */
const MAX_KEPT = 200;
const KEPT_FOR = 24 * HOUR;

export class Repeats {
  readonly #seen = new Map<string, Seen>();

  guard(handler: Handler): Handler {
    return async (c) => {
      const key = c.req.header("idempotency-key");
      if (!key) return handler(c);
      if (key.length > MAX_KEY_CHARACTERS)
        throw new HttpError(
          400,
          "BAD_INPUT",
          `The Idempotency-Key is over ${MAX_KEY_CHARACTERS} characters.`,
          "Shorten it.",
        );
      const bytes = new Uint8Array(await c.req.arrayBuffer());
      const content = createHash("sha256").update(`${c.req.url}\n`).update(bytes).digest("hex");
      const seen = this.#recall(key) ?? this.#begin(key, content, handler(c));
      if (seen.content !== content) {
        const message = "That Idempotency-Key was used for another request. Nothing was stored.";
        throw new HttpError(409, "CONFLICT", message, "Give each request a key of its own.");
      }
      const { body, ...rest } = await seen.answer;
      return new Response(body, rest);
    };
  }

  #recall(key: string): Seen | undefined {
    for (const [old, { at }] of this.#seen) {
      if (this.#seen.size <= MAX_KEPT && Date.now() - at < KEPT_FOR) break;
      this.#seen.delete(old);
    }
    return this.#seen.get(key);
  }

  #begin(key: string, content: string, pending: Promise<Response>): Seen {
    const answer = pending.then(async (response) => {
      const { status, headers } = response;
      return { status, headers: new Headers(headers), body: await response.text() };
    });
    // What was refused may be tried again.
    answer.catch(() => this.#seen.delete(key));
    const seen = { content, at: Date.now(), answer };
    this.#seen.set(key, seen);
    return seen;
  }
}
