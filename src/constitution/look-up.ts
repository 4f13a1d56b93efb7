import { leadingNumber } from "./numbers.ts";
import { outlineOf, type Section } from "./outline.ts";

interface Passage extends Section {
  /** As it stands in the file. */
  text: string;
}

export interface Found {
  by: "number" | "title" | "keyword";
  passages: Passage[];
}

/** The headings and clauses, and what a query finds: by number, else by title, else by the words under a title. */
export function lookUp(text: string, query?: string): { contents: Section[]; found?: Found } {
  const sections = outlineOf(text);
  const contents = sections.filter(({ kind }) => kind !== "item");
  return { contents, found: query === undefined ? undefined : search(query, sections, text.split("\n")) };
}

function search(query: string, sections: Section[], lines: string[]): Found | undefined {
  const found = (by: Found["by"], ...tiers: Section[][]): Found | undefined => {
    const best = tiers.find((tier) => tier.length > 0);
    const textOf = ({ start, end }: Section) => lines.slice(start, end).join("\n").trimEnd();
    return best && { by, passages: outermost(best).map((section) => ({ ...section, text: textOf(section) })) };
  };
  const contents = sections.filter(({ kind }) => kind !== "item");
  const phrase = fold(query);

  const numbered = leadingNumber(query);
  if (numbered) {
    const { number, rest, isMarked } = numbered;
    const fits = ({ name }: Section) => fold(name).includes(fold(rest));
    const byNumber = found(
      "number",
      contents.filter((section) => section.path === number && fits(section)),
      contents.filter((section) => section.number === number && fits(section)),
      sections.filter((section) => section.path === number && fits(section)),
      // A document may have 7.1 and 7.2, but no heading for 7.
      contents.filter(({ path }) => rest === "" && path?.startsWith(`${number}.`)),
    );
    // As a keyword, a section's number would find 7.10 for 7.1, and every mention of it. But 404 is no section.
    if (byNumber || (rest === "" && (isMarked || /^\d\d?(\.|$)/.test(number)))) return byNumber;
  }
  if (phrase === "") return undefined;

  const words = phrase.split(" ");
  // At the start of a word, so that "test" finds "Testing" and not "latest". Scripts without spaces have no such start.
  const has = (text: string, part: string) => text.includes(/^[a-z\d]/.test(part) ? ` ${part}` : part);
  const tiers = (texts: Map<Section, string>) => [
    [...texts].filter(([, text]) => has(text, phrase)).map(([section]) => section),
    [...texts].filter(([, text]) => words.every((word) => has(text, word))).map(([section]) => section),
  ];
  const headings = contents.filter(({ kind }) => kind === "heading");
  // The document's own title would bring all of it.
  const titled = headings.filter((section) => headings.length === 1 || !encloses(section, contents));
  const byTitle = found(
    "title",
    sections.filter(({ name, title }) => fold(name) === phrase || fold(title) === phrase),
    ...tiers(new Map(titled.map((section) => [section, ` ${fold(section.title)}`]))),
  );
  if (byTitle) return byTitle;

  const stretches = stretchesOf(contents, lines.length);
  const texts = stretches.map((part) => [part, ` ${fold(lines.slice(part.start, part.end).join(" "))}`] as const);
  const inWords = texts.filter(([, text]) => text.includes(phrase)).map(([section]) => section);
  return found("keyword", ...tiers(new Map(texts)), inWords);
}

/** The text cut at every title, so that a keyword brings its own section and not the whole chapter. */
function stretchesOf(contents: Section[], lines: number): Section[] {
  const whole: Section = { kind: "heading", title: "", name: "", depth: 0, start: 0, end: lines };
  const cuts = [...new Set([0, lines, ...contents.flatMap(({ start, end }) => [start, end])])].sort((a, b) => a - b);
  const opening = new Map(contents.map((section) => [section.start, section]));
  let open = [whole];
  return cuts.slice(0, -1).map((start, index) => {
    open = [...open.filter(({ end }) => end > start), ...[opening.get(start) ?? []].flat()];
    return { ...(open.at(-1) ?? whole), start, end: cuts[index + 1] ?? lines };
  });
}

function encloses(section: Section, contents: Section[]): boolean {
  return section === contents[0] && !section.number && section.end > (contents.at(-1)?.start ?? 0);
}

function outermost(sections: Section[]): Section[] {
  let covered = 0;
  return sections.filter(({ start, end }) => {
    if (start < covered) return false;
    covered = end;
    return true;
  });
}

/** Without letter case, accents, markup and punctuation. */
function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();
}
