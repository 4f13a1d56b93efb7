// The team's JetStream stream. Every message is appended on the sequence that its writer expects, and names the last
// commit, so that the newest message alone says where the board stands.
import { JetStreamApiError, type JetStreamManager, jetstreamManager, type StreamInfo } from "@nats-io/jetstream";
import { headers, type MsgHdrs, type NatsConnection } from "@nats-io/transport-node";
import { BridgeError, isBridgeError, messageOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { sleep } from "../../system/files.ts";
import { connectTo } from "./connection.ts";
import { isRefusal, noQuorum, PATIENCE_SECONDS, refused, streamGone, unconfirmed } from "./failures.ts";
import type { RemoteSettings } from "./settings.ts";

export interface Label {
  /** Of this message, by which its writer knows it again. */
  id: string;
  /** The last commit, which is this message itself unless it is a part. */
  head: { seq: number; id: string | null };
  isPart?: boolean;
  /** Of a commit: the one before it in the stream, who made it, and the messages that hold the rest of its line. */
  follows?: string | null;
  machine?: string;
  parts?: number[];
  /** Of a commit in parts: its checksum, which differs with each try, while the parts stay the same. */
  sum?: string;
  /** While a local board is being published: the `seq` at which that is done. */
  upTo?: number;
}

export interface Message extends Label {
  sequence: number;
  data: Uint8Array;
}

const HEADER = "Agentbridge";
const LEAST_PAYLOAD = 64_000;
const REQUEST_MS = 2500;
const WRONG_LAST_SEQUENCE = 10_071;
const STREAM_NOT_FOUND = 10_059;
/** Fewer messages than this are fetched one by one, which needs no consumer on the server. */
const FEW = 16;
const NO_BOARD: Message = { sequence: 0, id: "", head: { seq: 0, id: null }, data: new Uint8Array() };

export class TeamStream {
  readonly settings: RemoteSettings;
  readonly #nats: NatsConnection;
  readonly #manager: JetStreamManager;
  readonly #name: string;
  readonly #subject: string;
  readonly #news: string;

  static async open(settings: RemoteSettings): Promise<TeamStream> {
    const nats = await connectTo(settings);
    if ((nats.info?.max_payload ?? 0) < LEAST_PAYLOAD) {
      await nats.close();
      throw new BridgeError("BAD_CONFIG", "The NATS server takes no message of 64 kB.", "Raise its max_payload.");
    }
    return new TeamStream(settings, nats, await jetstreamManager(nats, { checkAPI: false, timeout: REQUEST_MS }));
  }

  constructor(settings: RemoteSettings, nats: NatsConnection, manager: JetStreamManager) {
    this.settings = settings;
    this.#nats = nats;
    this.#manager = manager;
    this.#name = `agentbridge-${settings.team}`;
    this.#subject = `agentbridge.${settings.team}.journal`;
    this.#news = `agentbridge.${settings.team}.news`;
  }

  /** What one message may hold beside its label. */
  get room(): number {
    return Math.min(this.#nats.info?.max_payload ?? Number.POSITIVE_INFINITY, 1024 * 1024) - 8192;
  }

  get isClustered(): boolean {
    return Boolean(this.#nats.info?.cluster);
  }

  get isClosed(): boolean {
    return this.#nats.isClosed();
  }

  /** Makes the stream unless it is there. By default a cluster keeps three copies. */
  ensure(replicas = this.isClustered ? 3 : 1): Promise<StreamInfo> {
    return this.patiently(() =>
      this.#manager.streams.info(this.#name).catch((error) => {
        if (!hasCode(error, STREAM_NOT_FOUND)) throw error;
        return this.#manager.streams.add({
          ...{ name: this.#name, subjects: [this.#subject], num_replicas: replicas },
          ...{ discard: "new", deny_delete: true, deny_purge: true },
          republish: { src: this.#subject, dest: this.#news, headers_only: true },
        });
      }),
    );
  }

  /** Asks only once. */
  info(): Promise<StreamInfo> {
    return this.#manager.streams.info(this.#name).catch((error) => {
      throw hasCode(error, STREAM_NOT_FOUND) ? streamGone(this.settings) : error;
    });
  }

  /** Hears of each message once it is stored, unless the connection is down just then. */
  onNews(listener: () => void): void {
    this.#nats.subscribe(this.#news, { callback: listener });
  }

  /** For a follower. */
  answerRollCalls(): void {
    this.#nats.subscribe(`${this.#news}.who`, {
      // It is also called, with no message, if the user may not subscribe.
      callback: (error, call) => void (error ?? call.respond(this.settings.machine)),
    });
  }

  /** The machines whose followers are connected just now. It waits no longer once `expected` have answered. */
  async rollCall(expected: string[]): Promise<string[]> {
    const names = new Set<string>();
    try {
      for await (const answer of await this.#nats.requestMany(`${this.#news}.who`, "", { maxWait: 1000 })) {
        names.add(answer.string());
        if (expected.every((name) => names.has(name))) break;
      }
    } catch (error) {
      if (!/no responders/i.test(messageOf(error))) noteFault("asking which followers are connected", error);
    }
    return [...names];
  }

  last(): Promise<Message> {
    return this.patiently(async () => (await this.#fetch({ last_by_subj: this.#subject })) ?? NO_BOARD);
  }

  at(sequence: number): Promise<Message> {
    return this.patiently(async () => (await this.#fetch({ seq: sequence })) ?? missing(sequence));
  }

  /** The messages from one sequence to another, both included. A server that falls silent ends them early. */
  async *between(first: number, last: number): AsyncGenerator<Message> {
    if (last - first < FEW) {
      yield* await Promise.all(Array.from({ length: last - first + 1 }, (_, index) => this.at(first + index)));
      return;
    }
    const client = this.#manager.jetstream();
    const messages = await this.patiently(async () =>
      (await client.consumers.get(this.#name, { opt_start_seq: first })).consume({ max_bytes: 16 * 1024 * 1024 }),
    );
    const silence = setTimeout(() => messages.stop(), 2 * REQUEST_MS);
    try {
      for await (const { seq, headers, data } of messages) {
        silence.refresh();
        yield messageFrom(seq, headers, data);
        if (seq >= last) return;
      }
    } finally {
      clearTimeout(silence);
      messages.stop();
    }
  }

  /** Appends after exactly that sequence, and returns whether it has. `advice` is for when that cannot be found out. */
  async put(after: number, label: Label, data: Uint8Array, advice?: string): Promise<boolean> {
    let mayHaveArrived = false;
    const attempt = async () => {
      try {
        await this.send(after, label, data);
        return true;
      } catch (error) {
        if (!hasCode(error, WRONG_LAST_SEQUENCE)) {
          const isUnheard = /no responders|not enabled/i.test(messageOf(error));
          mayHaveArrived ||= !isRefusal(error) && !isUnheard;
          // Nobody listens during an election either, so only this tells whether the stream has gone.
          if (isUnheard) await this.#manager.streams.info(this.#name);
          throw error;
        }
        // An earlier try may be what has taken the place.
        return mayHaveArrived && ((await this.#fetch({ seq: after + 1 })) ?? missing(after + 1)).id === label.id;
      }
    };
    return this.patiently(attempt, (error) =>
      mayHaveArrived && advice ? unconfirmed(this.settings, error, advice) : this.#failure(error),
    );
  }

  /**
   * One try, which many may be waiting for at once. It has no `msgID`: the sequence keeps a repeat out, and some
   * clusters note that id before they store the message, and then call the repeat of a lost one a duplicate.
   */
  send(after: number, label: Label, data: Uint8Array): Promise<unknown> {
    const own = headers();
    own.set(HEADER, JSON.stringify(label));
    // A slow line gets a second for each 100 kB.
    const options = { timeout: REQUEST_MS + data.length / 100, headers: own };
    return this.#manager.jetstream().publish(this.#subject, data, { ...options, expect: { lastSequence: after } });
  }

  async patiently<T>(work: () => Promise<T>, giveUp = (error: unknown) => this.#failure(error)): Promise<T> {
    for (const startedAt = performance.now(); ; await sleep(100 + Math.random() * 200)) {
      try {
        return await work();
      } catch (error) {
        if (isBridgeError(error)) throw error;
        // The last try has to fit in too.
        const isOver = performance.now() - startedAt > PATIENCE_SECONDS * 1000 - REQUEST_MS;
        if (isOver || this.isClosed || isRefusal(error) || hasCode(error, STREAM_NOT_FOUND)) throw giveUp(error);
      }
    }
  }

  close(): Promise<void> {
    return this.#nats.close();
  }

  #failure(error: unknown): BridgeError {
    if (hasCode(error, STREAM_NOT_FOUND)) return streamGone(this.settings);
    return (isRefusal(error) ? refused : noQuorum)(this.settings, error);
  }

  async #fetch(query: { seq: number } | { last_by_subj: string }): Promise<Message | undefined> {
    const stored = await this.#manager.streams.getMessage(this.#name, query);
    return stored ? messageFrom(stored.seq, stored.header, stored.data) : undefined;
  }
}

function hasCode(error: unknown, code: number): boolean {
  return error instanceof JetStreamApiError && error.code === code;
}

function missing(sequence: number): never {
  throw new Error(`its stream has no message ${sequence}`);
}

function messageFrom(sequence: number, own: MsgHdrs | undefined, data: Uint8Array): Message {
  const label: Label | undefined = own?.has(HEADER) ? JSON.parse(own.get(HEADER)) : undefined;
  if (!Number.isSafeInteger(label?.head?.seq)) throw new Error(`message ${sequence} of its stream is not ours`);
  return { ...(label as Label), sequence, data };
}
