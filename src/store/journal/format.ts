import { BridgeError } from "../../base/errors.ts";
import type { Actor } from "../../board/model/task.ts";
import type { Section } from "./layout.ts";

/** Raise this with any change that an older release could misread, a new kind of event included. */
export const FORMAT = 2;
/** The first format, which had no checksums. */
export const UNSUMMED_FORMAT = 1;

/** One line of the journal. */
export interface Commit<Event> {
  v: number;
  seq: number;
  id: string;
  prev: string | null;
  at: string;
  /** The model's `mark` before this commit. It outlives the loss of the commits that raised it. */
  mark?: number;
  actor: Actor;
  events: Event[];
  /** Restates the whole state after damage, so that the journal is enough again. */
  recovery?: { reason: string; state: Record<string, unknown> };
  /** Archived records copied back into the journal after damage. */
  rescued?: ArchiveRecord[];
  /** A text has been erased from the lines before it. In a team this says where, and otherwise it is empty. */
  erased?: Erased[];
  /** Of a note that has waited: the last commit that its writer had seen. */
  asOf?: number;
  /** Added to a replica's line if another machine made it: which one, and when it came by this one's clock. */
  elsewhere?: { machine: string; at: string };
}

/** Bytes of one commit's line, counted from its `"events":`. */
export interface Erased {
  id: string;
  ranges: [start: number, end: number][];
}

/** A commit, and where its line starts and ends. */
export interface Position {
  seq: number;
  id: string | null;
  start: number;
  offset: number;
  /** The `seq` from which no commit may be of format 1. Absent until the journal has left that format. */
  since?: number;
  /** The last commit with `erased`. Whatever was worked out before it may still hold that text. */
  erasedAt?: number;
}

/** Without this, taking its checksum off a line would get any change through. */
export function isOutdated({ v, seq }: Commit<unknown>, { since }: Position): boolean {
  return v === UNSUMMED_FORMAT && since !== undefined && seq >= since;
}

export const BEGINNING: Position = { seq: 0, id: null, start: 0, offset: 0 };

export interface ArchiveRecord {
  /** The file that it belongs in. */
  /** Its shard, by the name that this field has in the journal. */
  shelf: string;
  key: string;
  value: unknown;
  /** It makes the board no smaller, so it may stay in the journal for as long as `board.json` may lag. */
  mayWait?: true;
}

export function shardByHash(family: string, shards: number, key: string): string {
  let hash = 0;
  for (let index = 0; index < key.length; index++) hash = (hash * 31 + key.charCodeAt(index)) % 1_000_003;
  return `${family}-${hash % shards}`;
}

/** What events mean. The store knows no more of them than this. */
export interface Model<State, Event> {
  empty(): State;
  /** Takes out of a commit, as it was parsed, what is unknown or of the wrong type. Returns whether the rest is one. */
  readCommit(commit: Pick<Commit<unknown>, "actor" | "events">): boolean;
  /** Applies a commit whose line starts at `offset`, and returns what that moved to the archive. */
  apply(state: State, commit: Commit<Event>, offset: number): ArchiveRecord[];
  /** Tells those who do not watch the journal that this commit is coming, or has come. Never throws. */
  announce(commit: Commit<Event>, state: State, folder: string): void;
  /** For a write whose outcome may never be heard: its events in a form that is safe to repeat, and how to do that. */
  repeatable(events: Event[], key: string): { events: Event[]; advice: string };
  /** Whether its writer makes many such commits in a row, and saves the derived files after each batch of them. */
  isOfSeries(events: Event[]): boolean;
  export(state: State): Record<string, unknown>;
  /** Throws if `json` did not come from `export`. */
  import(json: Record<string, unknown>, sections?: Section[]): State;
  /** Brings the content of a derived file of format 1 up to date, in place. `shard` is absent for `board.json`. */
  upgrade(content: Record<string, unknown>, shard?: string): void;
  /** The list in an export that not every command needs to parse. */
  pagedField: string;
  /** An export with most of that list in sections. It reads no more of them than it must, and throws if one is spoilt. */
  paginate(state: State): { json: Record<string, unknown>; sections: Section[] };
  /** How far ids have been handed out. It only grows, and one commit may raise it by any amount. */
  mark(state: State): number;
  /** Makes sure that no id is used again which unreadable commits may have handed out. */
  skipIds(state: State, lostCommits: number, highestMark: number): void;
}

export function refuseNewerFormat(format: unknown, path: string): void {
  if (typeof format !== "number" || format <= FORMAT) return;
  throw new BridgeError(
    "NEWER_FORMAT",
    `${path} has format ${format}, but this version of agentbridge reads up to format ${FORMAT}. Nothing was changed.`,
    "Upgrade agentbridge, then restart any agent that is still running the old version.",
  );
}

export function isPosition(value: unknown): value is Position {
  const { seq, id, start, offset } = (value ?? {}) as Partial<Position>;
  return typeof id === "string" && [seq, start, offset].every((n) => Number.isSafeInteger(n) && Number(n) >= 0);
}
