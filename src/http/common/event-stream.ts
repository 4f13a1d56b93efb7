import type { ServerResponse } from "node:http";
import { exactJson } from "../../base/exact-json.ts";

/** What may pile up behind a write that the reader has not taken. */
const MAX_BACKLOG_BYTES = 512 * 1024;

export function frame(event: string, data: unknown, id?: number): string {
  return `${id === undefined ? "" : `id: ${id}\n`}event: ${event}\ndata: ${exactJson(data)}\n\n`;
}

/** Server-sent events, straight onto the socket, so that its buffer is the only one. A reader that stalls is dropped. */
export class EventStream {
  readonly closed: Promise<void>;
  readonly #response: ServerResponse;
  #backlog = 0;
  #wasFull = false;
  #onRoom = (): void => {};

  constructor(response: ServerResponse) {
    this.#response = response;
    this.closed = new Promise((resolve) => (response.closed ? resolve() : response.once("close", resolve)));
    void this.closed.then(() => this.#onRoom());
    response.on("drain", () => {
      this.#backlog = 0;
      this.#wasFull = false;
      this.#onRoom();
    });
    // The second header keeps nginx from collecting the events.
    response.writeHead(200, { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" }).flushHeaders();
  }

  get isOpen(): boolean {
    return this.#response.socket?.destroyed === false && !this.#response.writableEnded;
  }

  send(frames: string | Buffer): void {
    if (this.#backlog > MAX_BACKLOG_BYTES) this.drop();
    if (!this.isOpen) return;
    if (this.#response.writableNeedDrain) this.#backlog += frames.length;
    this.#response.write(frames);
  }

  /** For a writer that can wait. */
  async room(): Promise<void> {
    if (!this.isOpen || !this.#response.writableNeedDrain) return;
    await new Promise<void>((resolve) => {
      this.#onRoom = resolve;
    });
  }

  /** Keeps proxies from closing it. A reader that has taken nothing since the last time is dropped. */
  beat(frames: string): void {
    if (this.#wasFull) this.drop();
    this.send(frames);
    this.#wasFull = this.#response.writableNeedDrain;
  }

  end(): void {
    this.#response.end();
  }

  /** With a reset, or the system would go on holding what was sent. The reader resumes from its last event. */
  drop(): void {
    if (this.isOpen) this.#response.socket?.resetAndDestroy();
  }
}
