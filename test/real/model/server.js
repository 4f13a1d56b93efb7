import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

/**
 * A model on loopback that decides nothing: it holds each request open until the test answers it.
 *
 * A wire format has a `path`, a `read(body, headers)` that gives `{ conversation, hasTools, messages }` with each
 * message as `{ role, text, call? }`, and an `events(reply, body)` that streams `{ id, text }` or `{ id, call }`.
 */
export class ModelServer {
  /** The requests that no test has taken yet, oldest first. */
  waiting = [];
  #unanswered = new Set();
  #isDismissing = false;
  #replies = 0;
  #format;
  #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  constructor(format) {
    this.#format = format;
  }

  /** Returns the base URL. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  /** Ends every turn from now on, so that hosts exit by themselves. */
  dismiss() {
    this.#isDismissing = true;
    for (const answer of this.#unanswered) answer({ text: "Goodbye." });
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request, response) {
    if (request.url.split("?")[0] !== this.#format.path) {
      response.writeHead(404).end();
      return;
    }
    const body = await json(request);
    const answer = (reply) => {
      const id = `call_${++this.#replies}`;
      if (!this.#unanswered.delete(answer)) return id;
      const events = this.#format.events({ id, ...reply }, body);
      response.writeHead(200, { "content-type": "text/event-stream" });
      response.end(events.map(frameOf).join(""));
      return id;
    };
    const { hasTools, ...asked } = this.#format.read(body, request.headers);
    this.#unanswered.add(answer);
    // A request without tools is a side job, such as naming the conversation.
    if (!hasTools || this.#isDismissing) answer({ text: "Goodbye." });
    else this.waiting.push({ ...asked, answer });
  }
}

function frameOf(event) {
  const data = typeof event === "string" ? event : JSON.stringify(event);
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`;
}
