// Reads a Markdown checklist. The parser says where each item begins and ends, and its text is taken as it was typed.

import { basename } from "node:path";
import MarkdownIt, { type Token } from "markdown-it";
import { badInput } from "../base/input.ts";
import { shorten } from "../base/text.ts";
import { type Backlog, type Entry, type Unread, wordsOf } from "./backlog.ts";
import type { TextFile } from "./files.ts";

const MAX_BYTES = 8 * 1024 * 1024;
const MAX_DETAIL_CHARACTERS = 200;

const ITEM = /^(\s*(?:[-*+]|\d+[.)])\s+)\[\s*(?:([xX])\s*)?\](?![(:])(.*)$/s;
/** Also what was meant as one, such as `-[ ] a` or `[?] a`. */
const BOX = /^[\s>#]*(?:(?:[-*+•–—]|\d+[.)])\s*)*(?:\[\s*(?:\S\s*)?\](?![(:])|[☐☑☒])/u;
const LEAD = /^\s*(?:(?:[-*+#]+|\d+[.)])\s+)?/;
const OPEN_BOX = /^\s*(?:[-*+]|\d+[.)])\s*\[\s*\]/;

// With HTML on, an item inside a comment is none. Nothing is ever rendered.
const markdown = new MarkdownIt({ html: true }).disable("inline");

export function readChecklist({ name, text }: TextFile): Backlog {
  if (Buffer.byteLength(text) > MAX_BYTES)
    throw badInput(`${name} is over the limit of 8 MiB for a checklist.`, "Import it in smaller parts.");
  // What is copied from a web page has no-break spaces, with which Markdown sees no list.
  const lines = text.split(/\r\n?|\n/).map((line) => line.replace(LEAD, (lead) => lead.replaceAll("\u00a0", " ")));
  const entries: Entry[] = [];
  /** For each line that has been read, nothing. For one that looks like work and is no task, the reason. */
  const verdicts = new Map<number, string | undefined>();
  let section: string | undefined;
  let readUpTo = 0;

  const tokens = markdown.parse(lines.join("\n"), {});
  for (const [index, { type, map }] of tokens.entries()) {
    if (!map || map[0] < readUpTo) continue;
    const [start, end] = map;
    if (type === "heading_open" || type === "hr") {
      if (type !== "hr") section = shorten((tokens[index + 1] as Token).content, MAX_DETAIL_CHARACTERS);
      for (let at = start; at < end; at++) if (!BOX.test(lines[at] ?? "")) verdicts.set(at, undefined);
    }
    const [, marker, tick, title = ""] = (type === "list_item_open" && ITEM.exec(lines[start] ?? "")) || [];
    if (marker === undefined || title.trim() === "") continue;
    readUpTo = end;
    verdicts.set(start, undefined);
    const body: string[] = [];
    for (let at = start + 1; at < end; at++) {
      const line = lines[at] ?? "";
      // Markdown takes what is not indented, such as a mistyped item, for more of the text before it.
      const least = BOX.test(line) ? widthOf(marker) : widthOf(indentOf(marker)) + 1;
      if (line.trim() !== "" && widthOf(indentOf(line)) < least) continue;
      verdicts.set(at, tick && OPEN_BOX.test(line) ? "it is part of a ticked item" : undefined);
      body.push(line);
    }
    entries.push({
      label: `line ${start + 1}`,
      id: `${shorten(basename(name), 100)}:${start + 1}`,
      ...wordsOf(title.trim(), dedent(body)),
      isDone: tick !== undefined,
      details: section ? { section } : {},
    });
  }
  return { format: "checklist", name, entries, unread: unreadAmong(lines, verdicts), notes: [] };
}

/** Prose that follows prose is one stretch. */
function unreadAmong(lines: string[], verdicts: Map<number, string | undefined>): Unread[] {
  const unread: Unread[] = [];
  for (const [at, line] of lines.entries()) {
    const problem = verdicts.has(at) ? verdicts.get(at) : problemOf(line);
    if (line.trim() === "" || (verdicts.has(at) && !problem)) continue;
    const last = unread.at(-1);
    if (last?.lastLine === at && !last.problem && !problem) last.lastLine++;
    else unread.push({ line: at + 1, lastLine: at + 1, text: shorten(line.trim(), MAX_DETAIL_CHARACTERS), problem });
  }
  return unread;
}

function problemOf(line: string): string | undefined {
  if (!BOX.test(line)) return /^\s*(?:[-*+•]|\d+[.)])\s/.test(line) ? "it has no box" : undefined;
  const title = ITEM.exec(line)?.[3];
  if (title === undefined) return "an item begins with `- [ ]` or `- [x]`";
  return title.trim() === "" ? "it has no text" : "Markdown reads it as no item of a list";
}

/** Takes off the indentation that all the lines share. */
function dedent(lines: string[]): string {
  const margin = lines.reduce(
    (least, line) => (line.trim() === "" ? least : Math.min(least, widthOf(indentOf(line)))),
    Number.POSITIVE_INFINITY,
  );
  const withoutMargin = (line: string) => {
    let [at, width] = [0, 0];
    while (width < margin && at < line.length) width = columnAfter(width, line.charAt(at++));
    return " ".repeat(Math.max(0, width - margin)) + line.slice(at);
  };
  return lines.map(withoutMargin).join("\n").trimEnd().replace(/^\n+/, "");
}

function indentOf(line: string): string {
  return line.slice(0, line.length - line.trimStart().length);
}

function widthOf(text: string): number {
  return [...text].reduce(columnAfter, 0);
}

function columnAfter(column: number, character: string): number {
  return character === "\t" ? column + 4 - (column % 4) : column + 1;
}
