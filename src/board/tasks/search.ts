import { badInput } from "../../base/input.ts";
import type { Text } from "../../base/text.ts";
import { type Carrier, isPost, type Post } from "../model/post.ts";
import type { Task } from "../model/task.ts";

const MAX_QUERY_CHARACTERS = 1000;
/** The words that an item has are the bits of one number. */
const MAX_WORDS = 30;
const BEFORE_MATCH = 40;
const SNIPPET_CHARACTERS = 160;

/** One pattern for each word, or one for the whole phrase. */
export function patternsOf(query: string, isPhrase: boolean): RegExp[] {
  const words = query.split(/\s+/).filter(Boolean);
  if (words.length === 0) throw badInput("There is nothing to search for.", "Give at least one word.");
  if (query.length > MAX_QUERY_CHARACTERS || (words.length > MAX_WORDS && !isPhrase)) {
    throw badInput(
      `A search may have up to ${MAX_WORDS} words and 1,000 characters.`,
      "Search for a few of the rarer words.",
    );
  }
  const sources = words.map(sourceOf);
  return (isPhrase ? [sources.join("\\s+")] : [...new Set(sources)]).map((source) => new RegExp(source, "iu"));
}

/** An accent may be part of its letter or follow it, as it does in file names from macOS. */
function sourceOf(word: string): string {
  const forms = new Set([word, word.normalize("NFC"), word.normalize("NFD")]);
  return `(?:${[...forms].map((form) => form.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")).join("|")})`;
}

/** The field that holds a manifest of files, which is JSON and has to be unpacked. */
export const MANIFEST = "changedFiles";

/** Calls `visit` with each text of an item that people wrote or would look it up by, the most telling first. */
export function eachText(item: Carrier, visit: (field: string, text: Text | undefined) => void): void {
  const each = (field: string, texts: string[] | undefined) => {
    if (texts) for (const text of texts) visit(field, text);
  };
  if (isPost(item)) {
    visit(BODY_NAMES[item.kind] ?? "body", item.body);
    visit("blocker", item.blocker);
    visit("findings", item.findings);
    visit("next", item.next);
    visit("why", item.reason);
    each("questions", item.questions);
    each("approvals", item.approvals);
    each("answers", item.answers);
    each("tags", item.tags);
  } else {
    visit("subject", item.subject);
    visit("body", item.body);
    visit("result", item.result);
    for (const { body } of item.thread ?? []) visit("thread", body);
    each("files", item.files);
    each("files", item.changedFiles);
    visit(MANIFEST, item.code?.handIn?.digest && item.code.handIn.manifest);
    visit("commit", item.code?.handIn?.commit);
    visit("skill", item.skill);
    visit("key", item.key);
  }
  if (item.origin) each("origin", [item.origin.id, ...Object.values(item.origin.details ?? {})]);
}

/** What a query's words may stand for as a whole. A part of an id or of a name would match nearly everything. */
interface Labels {
  ids: Set<string>;
  names: Set<string>;
}

/** A number among other words is an id only with its `#`. */
export function labelsIn(query: string): Labels {
  const words = query.toLowerCase().trim().split(/\s+/);
  const isId = (word: string) => (words.length === 1 ? /^#?\d+$/ : /^#\d+$/).test(word);
  return { ids: new Set(words.filter(isId).map((word) => word.replace("#", ""))), names: new Set(words) };
}

/** Calls `visit` with the item's id, and with those who have a part in it, if the query names them. */
export function eachLabel(item: Carrier, { ids, names }: Labels, visit: (field: string, text: string) => void): void {
  if (ids.has(item.id)) visit("id", `#${item.id}`);
  if (item.to && names.has(item.to)) visit("to", item.to);
  if (names.has(item.from)) visit("from", item.from);
  const reviewer = isPost(item) ? undefined : (item.reviewer ?? item.requiredReviewer);
  if (reviewer && names.has(reviewer)) visit("reviewer", reviewer);
}

/** As in each kind's JSON. */
const BODY_NAMES: Partial<Record<Post["kind"], string>> = { guidance: "directive", checkpoint: "summary", log: "what" };

export function lastChanged(item: Task | Post): string {
  return isPost(item) ? item.createdAt : item.updatedAt;
}

/** What has been found in one item so far. Its words may be spread over several of its texts. */
export class Finding {
  readonly item: Carrier;
  /** The text with the most of the words, and the part of it around the first. */
  field = "";
  snippet = "";
  readonly #patterns: RegExp[];
  #found = 0;
  #most = 0;

  constructor(item: Carrier, patterns: RegExp[]) {
    this.item = item;
    this.#patterns = patterns;
  }

  get isMatch(): boolean {
    return this.#found === 2 ** this.#patterns.length - 1;
  }

  /** No further text could make a better snippet. */
  get isSettled(): boolean {
    return this.#most === this.#patterns.length;
  }

  look(field: string, text: string): void {
    let words = 0;
    let first = text.length;
    for (let index = 0; index < this.#patterns.length; index++) {
      const at = text.search(this.#patterns[index] as RegExp);
      if (at === -1) continue;
      this.#found |= 1 << index;
      words++;
      first = Math.min(first, at);
    }
    if (words <= this.#most) return;
    this.#most = words;
    this.field = field;
    this.snippet = around(text, first);
  }
}

function around(text: string, at: number): string {
  if (text.length <= SNIPPET_CHARACTERS) return text;
  const start = Math.max(0, Math.min(at - BEFORE_MATCH, text.length - SNIPPET_CHARACTERS));
  const end = start + SNIPPET_CHARACTERS;
  const part = text.slice(start, end).replace(/^[\udc00-\udfff]|[\ud800-\udbff]$/g, "");
  return `${start > 0 ? "…" : ""}${part}${end < text.length ? "…" : ""}`;
}
