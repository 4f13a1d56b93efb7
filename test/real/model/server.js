import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";

const GOODBYE = { text: "Goodbye." };

/**
 * A model on loopback that decides nothing: it holds each request open until the test answers it.
 *
 * A wire format has a `path` pattern, a `read(body, headers)` that gives `{ conversation, hasTools, messages }` with
 * each message as `{ role, text, call? }`, an `events(reply, body)` that streams `{ id, text }` or `{ id, call }`, and
 * the `errors` that it sends with each HTTP status.
 */
export class ModelServer {
  /**
   * The requests that no test has taken yet, oldest first. Each has what `read` gives, its `url`, `headers` and `body`,
   * `hasHungUp`, and an `answer` that takes `{ text }`, `{ call }` or `{ status, retryAfter?, error? }`. Any reply may
   * have `headers`, and `tokens` for the size of the request.
   */
  waiting = [];
  /** What it serves as JSON at other paths. */
  pages = {};
  /** The URL and the last message of every request, side jobs included. */
  log = [];
  /** How many requests have been given an error status. */
  refusals = 0;
  #unanswered = new Set();
  #standingReply;
  #isPlainChat;
  #replies = 0;
  #format;
  #server = createServer((request, response) => {
    this.#serve(request, response).catch((error) => response.writeHead(400).end(String(error)));
  });

  /** With `isPlainChat`, a request without tools waits for the test too. */
  constructor(format, { isPlainChat = false } = {}) {
    this.#format = format;
    this.#isPlainChat = isPlainChat;
  }

  /** Returns the base URL. */
  async listen() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    return this.url;
  }

  get url() {
    return `http://127.0.0.1:${this.#server.address().port}`;
  }

  /** Ends every turn from now on, so that hosts exit by themselves. */
  dismiss() {
    this.answerAll(GOODBYE);
  }

  /** Gives this reply to every open request, and to every later one. Without a reply, requests wait again. */
  answerAll(reply) {
    this.#standingReply = reply;
    if (reply) for (const answer of this.#unanswered) answer(reply);
  }

  close() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  async #serve(request, response) {
    if (!this.#format.path.test(request.url.split("?")[0])) {
      this.log.push(request.url);
      const page = this.pages[request.url.split("?")[0]];
      response.writeHead(page ? 200 : 404).end(JSON.stringify(page));
      return;
    }
    const body = await json(request);
    const answer = (reply) => {
      const id = `call_${++this.#replies}`;
      if (!this.#unanswered.delete(answer)) return id;
      if (reply.status) this.#refuse(response, reply);
      else {
        const events = this.#format.events({ id, ...reply }, body);
        response
          .writeHead(200, { "content-type": "text/event-stream", ...reply.headers })
          .end(events.map(frameOf).join(""));
      }
      return id;
    };
    const { url, headers } = request;
    const { hasTools, ...read } = this.#format.read(body, headers);
    const asked = { ...read, url, headers, body, answer, hasHungUp: false };
    this.log.push(`${url} ${read.messages.at(-1)?.text}`);
    this.#unanswered.add(answer);
    response.on("close", () => {
      asked.hasHungUp = this.#unanswered.delete(answer);
    });
    if (this.#standingReply) answer(this.#standingReply);
    else if (hasTools || this.#isPlainChat) this.waiting.push(asked);
    // A host's request without tools is a side job, such as naming the conversation.
    else answer(GOODBYE);
  }

  #refuse(response, { status, retryAfter, headers: more, error = this.#format.errors[status] }) {
    this.refusals++;
    const headers = { "content-type": "application/json", ...(retryAfter && { "retry-after": retryAfter }) };
    response.writeHead(status, { ...headers, ...more }).end(JSON.stringify(error));
  }
}

function frameOf(event) {
  const data = typeof event === "string" ? event : JSON.stringify(event);
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${data}\n\n`;
}
