import type { ServerResponse } from "node:http";
import { setTimeout as delay } from "node:timers/promises";
import { noteFault } from "../../base/faults.ts";
import { SECOND } from "../../base/time.ts";
import type { Connection } from "../../context/context.ts";
import { activityJson } from "../../features/history/activity-reply.ts";
import { changesBetween, followBoard } from "../../features/history/follow-board.ts";
import { EventStream, frame } from "./event-stream.ts";
import { HttpError } from "./failure.ts";

const BEAT = 10 * SECOND;
/** Each batch is a write to every socket, so with many readers, commits in quick succession go out together. */
const PAUSE_A_READER_MS = 0.25;
const MAX_PAUSE_MS = 100;
const MAX_STREAMS = 1000;
/** A reader that has missed more does better to read the board anew. */
const MAX_REPLAY_CHARACTERS = 4 * 1024 * 1024;

/** Follows the journal once, for all of a server's event streams. */
export class Feed {
  readonly #connection: Connection;
  /** Each with what keeps it alive. */
  readonly #streams = new Map<EventStream, string>();
  readonly #readers = new Set<EventStream>();
  readonly #waiters = new Set<() => void>();
  /** The last commit that the readers have been sent. */
  #seq: number;
  #queue: Promise<unknown> = Promise.resolve();

  constructor(connection: Connection) {
    this.#connection = connection;
    this.#seq = connection.store.position.seq;
  }

  async follow(signal: AbortSignal): Promise<void> {
    const timer = setInterval(() => this.#streams.forEach((beat, stream) => void stream.beat(beat)), BEAT);
    for await (const hasMoved of followBoard(this.#connection, signal)) {
      if (hasMoved) await this.#inTurn(() => this.#publish());
      for (const look of this.#waiters) look();
      if (hasMoved) await delay(Math.min(this.#readers.size * PAUSE_A_READER_MS, MAX_PAUSE_MS));
    }
    clearInterval(timer);
    for (const stream of this.#streams.keys()) stream.end();
  }

  open(response: ServerResponse, beat = ": ping\n\n"): EventStream {
    if (this.#streams.size >= MAX_STREAMS)
      throw new HttpError(503, "FAILED", "1,000 event streams are open, which is the limit.", "Close some.");
    const stream = new EventStream(response);
    this.#streams.set(stream, beat);
    void stream.closed.then(() => [this.#streams.delete(stream), this.#readers.delete(stream)]);
    return stream;
  }

  /** Sends every commit after `lastSeen`, or from now on. */
  async subscribe(response: ServerResponse, lastSeen: number | undefined): Promise<void> {
    const stream = this.open(response, frame("ping", {}));
    await this.#inTurn(async () => {
      await this.#publish();
      const missed = await this.#framesAfter(lastSeen ?? this.#seq, this.#seq);
      stream.send(missed + frame("ready", { seq: this.#seq }, this.#seq));
      if (stream.isOpen) this.#readers.add(stream);
    });
  }

  /** Resolves once something holds of the board, or the stream has closed. */
  async until(holds: () => boolean, stream: EventStream): Promise<void> {
    let look = (): void => {};
    await new Promise<void>((resolve) => {
      look = () => holds() && resolve();
      this.#waiters.add(look);
      void stream.closed.then(resolve);
      look();
    });
    this.#waiters.delete(look);
  }

  async #publish(): Promise<void> {
    const { seq } = this.#connection.store.position;
    const frames = this.#readers.size > 0 ? await this.#framesAfter(this.#seq, seq) : "";
    this.#seq = seq;
    if (frames === "") return;
    const shared = Buffer.from(frames);
    for (const reader of this.#readers) reader.send(shared);
  }

  async #framesAfter(after: number, last: number): Promise<string> {
    const reset = frame("reset", { seq: last }, last);
    if (after >= last) return after === last ? "" : reset;
    let frames = "";
    try {
      for await (const { seq, entries, hasMore } of changesBetween(this.#connection, after, last)) {
        frames = frame("change", { seq, entries: entries.map(activityJson), more: hasMore }, seq) + frames;
        if (frames.length > MAX_REPLAY_CHARACTERS) return reset;
      }
    } catch (error) {
      noteFault("replaying changes for a stream", error);
      return reset;
    }
    return frames;
  }

  /** A new reader must come in between two batches, or it would miss one or get it twice. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#queue.then(work);
    this.#queue = done.catch(() => {});
    return done;
  }
}
