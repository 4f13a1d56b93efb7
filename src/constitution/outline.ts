import MarkdownIt, { type Token } from "markdown-it";
import { leadingNumber } from "./numbers.ts";

/** A heading, a numbered clause or an item of a numbered list, with all that belongs under it. */
export interface Section {
  kind: "heading" | "clause" | "item";
  /** As it is written, number and all, without markup. */
  title: string;
  /** The title after its number. */
  name: string;
  number?: string;
  /** Its number together with those above it, such as 1.2 for Section 2 of Article I. */
  path?: string;
  depth: number;
  /** Its first line and the one after its last, from zero. */
  start: number;
  end: number;
}

/** What the parser can tell of a section before it knows its neighbours. */
interface Opening extends Pick<Section, "kind" | "title" | "start"> {
  /** Headings have 1 to 6. */
  rank: number;
  /** Where the list item that holds it ends. */
  end?: number;
  number?: string;
  name: string;
  /** It is a clause only if its number continues that of a section around it: a sentence may start with "2.5 MB". */
  isDoubtful?: boolean;
}

const CLAUSE_RANK = 10;
const ITEM_RANK = 100;
const FRONT_MATTER = /^(---|\+\+\+)[ \t]*\n(?=[^\n])(?:[^\n]*\n)*?(?:\1|\.\.\.)[ \t]*(?=\n|$)/;

// With HTML on, a heading inside a comment is none. Nothing is ever rendered.
const markdown = new MarkdownIt({ html: true });

export function outlineOf(text: string): Section[] {
  const body = text.replace(FRONT_MATTER, (matter) =>
    /^[\w-]+\s*[:=]/m.test(matter) ? matter.replace(/[^\n]/g, "") : matter,
  );
  const lines = text.split("\n").length;
  const sections: Section[] = [];
  let open: { section: Section; rank: number }[] = [];
  for (const { rank, isDoubtful, end = lines, ...opening } of openingsIn(markdown.parse(body, {}))) {
    const { number, start } = opening;
    open = open.filter(({ section }) => section.end > start);
    const above = open.filter((outer) => outer.rank < rank);
    const parent = above.findLast(({ section }) => section.path)?.section;
    const isContinued = above.some(({ section }) => number?.startsWith(`${section.path}.`));
    if (isDoubtful && !isContinued && (parent || !/^[^a-z]/.test(opening.name))) continue;

    for (const { section } of open.slice(above.length)) section.end = start;
    const path = number && parent && !number.includes(".") ? `${parent.path}.${number}` : number;
    const section = { ...opening, path, depth: above.length, end };
    sections.push(section);
    open = [...above, { section, rank }];
  }
  return sections;
}

function* openingsIn(tokens: Token[]): Generator<Opening> {
  const items: { end: number; rank: number }[] = [];
  // Markdown counts on from a list's first number, whatever the others say.
  const counters: number[] = [];
  for (const [index, token] of tokens.entries()) {
    const [start = 0, end = 0] = token.map ?? [];
    if (token.type === "ordered_list_open") counters.push(Number(token.attrGet("start") ?? 1));
    if (token.type === "ordered_list_close") counters.pop();
    if (token.type === "list_item_close") items.pop();
    if (token.type === "list_item_open") {
      const rank = ITEM_RANK * (items.length + 1);
      items.push({ end, rank });
      if (!token.info) continue;
      const number = counters.pop() ?? 1;
      counters.push(number + 1);
      const name = linesOf(tokens[index + 2])[0]?.lead ?? "";
      yield { kind: "item", title: `${number}. ${name}`, number: String(number), name, rank, start, end };
    }
    if (token.type === "heading_open" && token.level === 0) {
      const title = linesOf(tokens[index + 1])
        .map(({ text }) => text)
        .join(" ")
        .replace(/\s*\{#[\w-]+\}$/, "");
      const { number, rest: name = title } = leadingNumber(title) ?? {};
      yield { kind: "heading", title, number, name, rank: Number(token.tag.slice(1)), start };
    }
    if (token.type === "paragraph_open") yield* clausesIn(tokens[index + 1], start, items.at(-1));
  }
}

function* clausesIn(
  paragraph: Token | undefined,
  start: number,
  item?: { end: number; rank: number },
): Generator<Opening> {
  // From the source, since a code span may hide a line break from the tokens.
  for (const [offset, source] of (paragraph?.content ?? "").split("\n").entries()) {
    if (!/^.{0,24}\p{N}|^(\*\*|__|\P{ASCII})/u.test(source)) continue;
    const [line] = linesOf(markdown.parseInline(source, {})[0]);
    const numbered = line && leadingNumber(line.text);
    // A table of contents links to sections, and is none.
    if (!line || !numbered || source.startsWith("[")) continue;
    const { number, isMarked } = numbered;
    const isDotted = number.includes(".");
    // A sentence, or a line of one, may well start with "§7.7 says".
    const isSure = line.isBold
      ? isMarked || isDotted || /^\w+[.):]/.test(line.text)
      : isMarked && offset === 0 && !/^[a-z]/.test(numbered.rest);
    if (!isSure && (!isDotted || (offset > 0 && /^[a-z]/.test(numbered.rest)))) continue;
    const title = leadingNumber(line.lead)?.rest ? line.lead : line.text;
    const rank = (item?.rank ?? 0) + CLAUSE_RANK + number.split(".").length;
    const name = leadingNumber(title)?.rest ?? "";
    yield { kind: "clause", title, number, name, rank, start: start + offset, end: item?.end, isDoubtful: !isSure };
  }
}

/** Each line's words without markup. `lead` is its opening in bold, or else all of it. */
function linesOf(inline: Token | undefined): { text: string; lead: string; isBold: boolean }[] {
  const lines = [{ text: "", bold: "" }];
  for (const { type, content } of inline?.children ?? []) {
    const line = lines.at(-1) ?? { text: "", bold: "" };
    if (type.endsWith("break")) lines.push({ text: "", bold: "" });
    else if (type === "strong_close") line.bold ||= line.text;
    else if (type !== "html_inline") line.text += content;
  }
  const isBold = /^(\*\*|__)/.test(inline?.content ?? "");
  return lines.map(({ text, bold }) => ({ text: text.trim(), lead: ((isBold && bold) || text).trim(), isBold }));
}
