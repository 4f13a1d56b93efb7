import type { JSONRPCMessage, RequestId } from "@modelcontextprotocol/server";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { type Line, titleIn } from "./server.ts";

/** The SDK's transport on stdio, which also tells when the result of a call has been written. */
export class ReportingTransport extends StdioServerTransport {
  readonly #waiting = new Map<RequestId, () => Promise<unknown>>();
  readonly #sending = new Set<Promise<unknown>>();
  /** The SDK has a server made, with its instructions, before it hands that the client's first message. */
  client: string | undefined;

  override start(): Promise<void> {
    const receive = this.onmessage;
    this.onmessage = (message) => {
      this.client ??= titleIn(message);
      receive?.(message);
    };
    return super.start();
  }

  readonly onceWritten: Line["onceWritten"] = ({ id, signal }, work) => {
    this.#waiting.set(id, work);
    signal.addEventListener("abort", () => this.#waiting.delete(id));
  };

  override send(message: JSONRPCMessage): Promise<void> {
    const id = "method" in message ? undefined : message.id;
    const work = id === undefined ? undefined : this.#waiting.get(id);
    const sent = super.send(message);
    if (id === undefined || !work) return sent;
    this.#waiting.delete(id);
    const done = sent.then(isFlushed).then(
      (isWritten) => isWritten && "result" in message && work(),
      // The SDK gets this error through `sent`.
      () => {},
    );
    this.#sending.add(done);
    void done.then(() => this.#sending.delete(done));
    return sent;
  }

  /** A client may well hang up as soon as it has its result. */
  async finish(): Promise<void> {
    await Promise.all(this.#sending);
  }
}

/** The SDK's `send` resolves once the stream has taken the message, which may be before the pipe has. */
function isFlushed(): boolean | Promise<boolean> {
  const { stdout } = process;
  if (stdout.writableLength === 0) return !stdout.errored;
  return new Promise((resolve) => stdout.write("", (error) => resolve(!error)));
}
