// The journal of a team. The stream puts commits in order, and the usual file is this machine's copy of it.
import { BridgeError } from "../../base/errors.ts";
import { isoTime } from "../../base/time.ts";
import { uniqueId } from "../../system/files.ts";
import { cannotWrite, mayBeStored } from "../journal/failures.ts";
import { type Commit, FORMAT, type Position, UNSUMMED_FORMAT } from "../journal/format.ts";
import type { Journal } from "../journal/journal.ts";
import { lineOf, withField, withoutSum, withSum } from "../journal/line.ts";
import { noteCurrent } from "../replica/membership.ts";
import type { Replica } from "../replica/replica.ts";
import { diverged, noQuorum } from "./failures.ts";
import { readRemoteSettings } from "./settings.ts";
import { type Label, type Message, TeamStream } from "./stream.ts";

/** The replica as its reader last saw it. */
interface Standpoint<Event> {
  position: Position;
  /** Of the file. */
  size: number;
  /** Hears of commits just before they are added. */
  onComing(commit: Commit<Event>): void;
}

const BATCH_BYTES = 2 * 1024 * 1024;
const MAX_PART_ROUNDS = 300;
/** Each is five seconds in which the server has sent nothing. */
const MAX_STALLS = 4;

export async function openRemote<Event>(file: Journal<Event>, folder: string, settingsPath: string) {
  return new RemoteJournal(file, await TeamStream.open(readRemoteSettings(settingsPath, folder)));
}

export class RemoteJournal<Event> {
  readonly stream: TeamStream;
  /** Told how many entries there are, and how many of them this machine has. */
  onProgress?: (done: number, total: number) => void;
  readonly #file: Journal<Event>;
  #last: Message | undefined;
  /** A large commit that has lost its turn need not send its events again. */
  #sent: { rest: Buffer; parts: number[] } | undefined;

  constructor(file: Journal<Event>, stream: TeamStream) {
    this.#file = file;
    this.stream = stream;
  }

  /** Brings a replica up to what the team has. One that is damaged must not restate the team's board from its own. */
  async catchUp(replica: Replica<unknown, Event>, announce: (commit: Commit<Event>) => void): Promise<void> {
    for (let round = 0, stalls = 0, isCurrent = false; stalls < MAX_STALLS; round++) {
      const { size } = this.#file.stat();
      replica.catchUp(round > 0 ? announce : undefined);
      const { damage, position } = replica.chain;
      if (damage) throw diverged(`is damaged: ${damage.description}`);
      if (isCurrent) return;
      isCurrent = await this.#pull({ position, size, onComing: announce });
      if (!isCurrent && this.#file.stat().size === size) stalls++;
    }
    throw noQuorum(this.stream.settings, "it sends none of its messages");
  }

  /** Adds to the file what the team has beyond it. Returns false if the file has to be read again first. */
  async #pull(from: Standpoint<Event>): Promise<boolean> {
    const { position } = from;
    const last = await this.#lastFrom(position);
    this.#last = last;
    if (last.head.id !== position.id && !(await this.#copy(from, last))) return false;
    noteCurrent(this.stream.settings.data);
    return true;
  }

  /** Whether nothing has come since the last `catchUp`. It asks only once, and for little. */
  async isCurrent({ id }: Position): Promise<boolean> {
    const { state } = await this.stream.info();
    const isCurrent = state.last_seq === this.#last?.sequence && this.#last.head.id === id;
    if (isCurrent) noteCurrent(this.stream.settings.data);
    return isCurrent;
  }

  /** After `catchUp`. Returns whether the commit has won its place, and then it is in the file too. */
  async append(commit: Commit<Event>, advice: string): Promise<boolean> {
    if (this.#last?.head.id !== commit.prev) return false;
    const { label, data } = await this.pack(commit, commit.prev);
    if (this.#last.head.id !== commit.prev || !(await this.stream.put(this.#last.sequence, label, data, advice)))
      return false;
    try {
      await this.#eraseFor(commit);
      this.#file.appendWhole([lineOf(commit)]);
      return true;
    } catch (error) {
      throw mayBeStored(error);
    }
  }

  /** A commit as a message. What that has no room for is sent ahead in parts, which mean nothing without it. */
  async pack(commit: Commit<Event>, follows: string | null, upTo?: number): Promise<{ label: Label; data: Buffer }> {
    const { elsewhere, ...own } = commit;
    const { id, seq } = commit;
    const label = { id, head: { seq, id }, follows, machine: elsewhere?.machine ?? this.stream.settings.machine, upTo };
    const line = lineOf(own);
    if (line.length <= this.stream.room) return { label, data: line };
    const { json, sum } = withoutSum(line);
    const cut = json.indexOf('"events":');
    const rest = json.subarray(cut);
    if (!this.#sent?.rest.equals(rest)) this.#sent = { rest, parts: await this.#sendParts(rest) };
    return { label: { ...label, parts: this.#sent.parts, sum }, data: json.subarray(0, cut) };
  }

  async #sendParts(bytes: Buffer): Promise<number[]> {
    const { stream } = this;
    const parts: number[] = [];
    for (let lost = 0; parts.length * stream.room < bytes.length; ) {
      const { sequence, head, upTo } = await stream.last();
      const data = bytes.subarray(parts.length * stream.room, (parts.length + 1) * stream.room);
      const label = { id: uniqueId(), head, upTo, isPart: true };
      if (await stream.put(sequence, label, data)) {
        parts.push(sequence + 1);
        this.#last = { ...label, sequence: sequence + 1, data };
      } else if (++lost > MAX_PART_ROUNDS) throw noQuorum(stream.settings, "others keep writing first");
    }
    return parts;
  }

  /** A leader that has just been deposed or elected may give an old answer, so being ahead of it takes time to believe. */
  async #lastFrom({ seq, id }: Position): Promise<Message> {
    const { stream } = this;
    const look = async () => {
      const last = await stream.last();
      if (last.head.seq < (last.upTo ?? 0)) throw stillPublishing(last);
      const ahead = `has entries up to ${seq}, but the team's end at ${last.head.seq}`;
      if (last.head.seq < seq) throw stream.isClustered ? new Error(ahead) : diverged(ahead);
      if (last.head.seq === seq && last.head.id !== id) throw diverged(`has another entry ${seq} than the team`);
      return last;
    };
    return stream.patiently(look, (error) => diverged((error as Error).message));
  }

  async #copy({ position, size, onComing }: Standpoint<Event>, last: Message): Promise<boolean> {
    let { seq, id } = position;
    let format = position.since === undefined ? UNSUMMED_FORMAT : FORMAT;
    let expectedSize = size;
    let lines: Buffer[] = [];
    let bytes = 0;
    const write = () => {
      // Another process of this machine is copying too. A line twice would do no harm, but takes room.
      if (this.#file.stat().size !== expectedSize) return false;
      try {
        this.#file.appendWhole(lines);
      } catch (error) {
        throw cannotWrite(this.stream.settings.data, error);
      }
      [lines, bytes, expectedSize] = [[], 0, this.#file.stat().size];
      this.onProgress?.(seq, last.head.seq);
      return true;
    };
    const messages =
      last.follows === id ? [last] : this.stream.between(await this.#startFor(position, last), last.sequence);
    for await (const message of messages) {
      if (message.isPart || message.head.seq <= seq) continue;
      if (message.follows !== id) throw diverged(`has another entry ${seq} than the team`);
      const { commit, line } = await this.#unpack(message);
      if (commit.v < format) throw diverged(`cannot read message ${message.sequence} of the team's stream`);
      format = commit.v;
      if (commit.erased && lines.length > 0 && !write()) return false;
      await this.#eraseFor(commit).catch((error) => {
        throw cannotWrite(this.stream.settings.data, error);
      });
      onComing(commit);
      ({ seq, id } = commit);
      lines.push(line);
      bytes += line.length;
      if (bytes > BATCH_BYTES && !write()) return false;
    }
    return (lines.length === 0 || write()) && id === last.head.id;
  }

  /** Before the commit is added, so that an erasing which is cut short is begun again. */
  async #eraseFor({ erased }: Commit<Event>): Promise<void> {
    if (erased) (await import("../erase/team.ts")).eraseAsTold(this.#file, erased);
  }

  /** A sequence from which the stream has all that comes after a position. Parts make the two numbers drift apart. */
  async #startFor({ seq }: Position, last: Message): Promise<number> {
    let before = last.sequence - (last.head.seq - seq);
    for (let step = 1; seq > 0 && before > 0; step *= 2) {
      if ((await this.stream.at(before)).head.seq <= seq) return before + 1;
      before -= step;
    }
    return 1;
  }

  async #unpack({ sequence, id, data, parts = [], sum, machine }: Message) {
    const pieces = [data];
    for (const part of parts) pieces.push((await this.stream.at(part)).data);
    const line = sum === undefined ? Buffer.concat(pieces) : withSum(Buffer.concat(pieces), sum);
    const commit = line.includes("\n") ? undefined : this.#file.parse(line);
    if (commit?.id !== id || !machine) throw diverged(`cannot read message ${sequence} of the team's stream`);
    const elsewhere = machine === this.stream.settings.machine ? undefined : { machine, at: isoTime(Date.now()) };
    return { commit: { ...commit, elsewhere }, line: withField(line, { elsewhere }) };
  }
}

export function stillPublishing({ head, upTo, machine = "Another machine" }: Message): BridgeError {
  return new BridgeError(
    "STORE_UNAVAILABLE",
    `${machine} has published only ${head.seq} of its ${upTo} entries to the team. Nothing was stored.`,
    "Wait for it. If it was interrupted, run `agentbridge remote connect` there again.",
  );
}
