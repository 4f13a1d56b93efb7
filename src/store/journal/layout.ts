import { digitsOf, SUM_DIGITS, sumAt, sumOf } from "./checksum.ts";

/** Items that a reader can leave on disk. The label says what it may know of them meanwhile. */
export interface Page {
  label: unknown;
  read(): unknown[];
  /** The JSON of each item, if it is at hand. */
  lines?: string[];
}

/** Pages whose labels a reader can leave on disk too. */
export interface Section {
  label: unknown;
  pages(): Page[];
}

/** More items for the list in `field`. */
export interface Paging {
  field: string;
  sections: Section[];
}

/** A file's bytes, which need not be in memory. A range may come back short. */
export interface Bytes {
  size: number;
  /** With `briefly`, the bytes hold only until the next such call. */
  read(start: number, end: number, briefly?: boolean): Buffer;
  /** Keeps a file that is open from being read as a whole later. Returns what closes it. */
  leaveOnDisk?(): () => void;
}

type SectionEntry = [label: unknown, bytes: number, sum: number, listBytes: number, listSum: number];
type PageEntry = [label: unknown, bytes: number, sum: number];

const PIECE_CHARACTERS = 48 * 1024;
const ITEM = ",\n  ";
/** Every line of a page, and every list of pages, starts with its comma. So each can be copied to any place. */
const PAGES_FIELD = '\n ],\n "pages": [\n  "The label, the length and the checksum of each page, by section"';
const SECTIONS_FIELD = '\n ],\n "sections": ';
const PARTS_FIELD = ',\n "parts": ';
const SUM_FIELD = ',\n "sum": "';
const CLOSING = '"\n}\n';
const ENDING_BYTES = SUM_FIELD.length + SUM_DIGITS + CLOSING.length;
/** Enough for the last two lines. */
const END_BYTES = 96;

/**
 * JSON with a line for each item of a list. In pieces, so that a large board is never in memory again as one string. The
 * last field is the checksum of all but the pages and their lists, which have their own, so that a reader checks only
 * what it uses. A piece holds only until the next is asked for. It throws what a damaged page does.
 */
export function* toPieces(json: Record<string, unknown>, paging?: Paging): Generator<Buffer> {
  const { field: pagedField, sections = [] } = paging?.sections.length ? paging : ({} as Partial<Paging>);
  const fields = Object.entries(json).sort(([a], [b]) => Number(a === pagedField) - Number(b === pagedField));
  const summed: Buffer[] = [];
  let piece = "";
  const cut = (): Buffer => {
    summed.push(Buffer.from(piece));
    piece = "";
    return summed.at(-1) as Buffer;
  };

  for (const [index, [field, value]] of fields.entries()) {
    piece += `${index === 0 ? "{" : ","}\n ${JSON.stringify(field)}: `;
    const isPaged = field === pagedField;
    if (!isPaged && (!Array.isArray(value) || value.length === 0)) {
      piece += JSON.stringify(value);
      continue;
    }
    piece += "[";
    for (const [at, item] of (value as unknown[]).entries()) {
      piece += ITEM.slice(at === 0 ? 1 : 0) + JSON.stringify(item);
      if (piece.length >= PIECE_CHARACTERS) yield cut();
    }
    if (!isPaged) piece += "\n ]";
    else if ((value as unknown[]).length === 0) throw new Error("A paged list starts with an item of its own.");
  }

  if (sections.length > 0) {
    yield cut();
    const start = summed.reduce((bytes, { length }) => bytes + length, 0);
    const entries: SectionEntry[] = [];
    const lists: Buffer[] = [Buffer.from(PAGES_FIELD)];
    let end = start + PAGES_FIELD.length;
    for (const section of sections) {
      const { lines, list, entry } = section instanceof StoredSection ? section.copy() : laidOut(section);
      yield lines;
      entries.push(entry);
      lists.push(list);
      end += lines.length + list.length;
    }
    yield Buffer.concat(lists);
    const listed = entries.map(toJson).join(ITEM);
    piece = `${SECTIONS_FIELD}[\n  ${listed}\n ]${PARTS_FIELD}[${start},${end}]`;
  }
  const last = cut();
  yield Buffer.concat([last, Buffer.from(SUM_FIELD + digitsOf(sumOf(Buffer.concat(summed))) + CLOSING)]);
}

function laidOut(section: Section): { lines: Buffer; list: Buffer; entry: SectionEntry } {
  const entries: PageEntry[] = [];
  const pages = section.pages().map((page) => {
    const bytes = page instanceof StoredPage ? page.bytes() : bytesOf(page.lines ?? page.read().map(toJson));
    entries.push([page.label, bytes.length, page instanceof StoredPage ? page.sum : sumOf(bytes)]);
    return bytes;
  });
  const [lines, list] = [Buffer.concat(pages), bytesOf([toJson(entries)])];
  return { lines, list, entry: [section.label, lines.length, sumOf(lines), list.length, sumOf(list)] };
}

const toJson = (item: unknown) => JSON.stringify(item);
const bytesOf = (lines: string[]) => Buffer.from(ITEM + lines.join(ITEM));

/**
 * Checks and parses all but the pages, or throws. `onDamage` gives the error for one that turns out to be spoilt.
 * Undefined for a file that has no checksum.
 */
export function fromPieces(file: Bytes, onDamage: () => Error): { json: unknown; sections: Section[] } | undefined {
  const ending = file.read(Math.max(0, file.size - END_BYTES), file.size);
  const text = ending.toString("latin1");
  if (!text.startsWith(SUM_FIELD, text.length - ENDING_BYTES) || !text.endsWith(CLOSING)) return undefined;
  const check = (summed: Buffer) => {
    if (sumOf(summed) !== sumAt(ending, ending.length - ENDING_BYTES + SUM_FIELD.length))
      throw new Error("its checksum is wrong");
  };
  const bodyEnd = file.size - ENDING_BYTES;
  const partsAt = text.lastIndexOf(PARTS_FIELD);
  if (partsAt === -1) {
    const body = file.read(0, bodyEnd);
    check(body);
    return { json: JSON.parse(`${body.toString()}}`), sections: [] };
  }

  const [start, end] = JSON.parse(text.slice(partsAt + PARTS_FIELD.length, -ENDING_BYTES)) as [number, number];
  if (!(start >= 0 && start <= end && end <= bodyEnd)) throw new Error("its parts are not in it");
  const [head, tail] = [file.read(0, start), file.read(end, bodyEnd)];
  check(Buffer.concat([head, tail]));
  const listed = tail.toString("utf8", SECTIONS_FIELD.length, tail.length - (text.length - ENDING_BYTES - partsAt));
  const entries = JSON.parse(listed) as SectionEntry[];
  const checked: Checked = (at, length, sum, briefly) => {
    const bytes = at + length <= file.size ? file.read(at, at + length, briefly) : undefined;
    if (!bytes || sumOf(bytes) !== sum) throw onDamage();
    return bytes;
  };
  let [linesAt, listAt] = [start, end];
  for (const entry of entries) listAt -= entry[3];
  const sections = entries.map((entry) => {
    const section = new StoredSection(entry, linesAt, listAt, checked);
    linesAt += entry[1];
    listAt += entry[3];
    return section;
  });
  return { json: JSON.parse(`${head.toString()}]}`), sections };
}

type Checked = (at: number, length: number, sum: number, briefly?: boolean) => Buffer;

class StoredSection implements Section {
  readonly label: unknown;
  readonly #entry: SectionEntry;
  readonly #linesAt: number;
  readonly #listAt: number;
  readonly #checked: Checked;

  constructor(entry: SectionEntry, linesAt: number, listAt: number, checked: Checked) {
    this.label = entry[0];
    this.#entry = entry;
    this.#linesAt = linesAt;
    this.#listAt = listAt;
    this.#checked = checked;
  }

  pages(): Page[] {
    let at = this.#linesAt;
    return (JSON.parse(this.#list().toString("utf8", 1)) as PageEntry[]).map((entry) => {
      const page = new StoredPage(entry, at, this.#checked);
      at += entry[1];
      return page;
    });
  }

  /** It is checked, or damage would stay until the journal is damaged too. */
  copy(): ReturnType<typeof laidOut> {
    const entry = this.#entry;
    return { lines: this.#checked(this.#linesAt, entry[1], entry[2], true), list: this.#list(), entry };
  }

  #list(): Buffer {
    return this.#checked(this.#listAt, this.#entry[3], this.#entry[4]);
  }
}

class StoredPage implements Page {
  readonly label: unknown;
  readonly sum: number;
  readonly bytes: () => Buffer;

  constructor(entry: PageEntry, at: number, checked: Checked) {
    this.label = entry[0];
    this.sum = entry[2];
    this.bytes = () => checked(at, entry[1], entry[2]);
  }

  read(): unknown[] {
    return JSON.parse(`[${this.bytes().toString("utf8", 1)}]`);
  }
}
