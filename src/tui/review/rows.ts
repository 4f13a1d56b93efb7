// The pages of a review, as rows that fit a width. Nothing is cut off, since the reader answers for all of it.
import { count, oneLine } from "../../base/text.ts";
import type { Line as Place } from "../../board/model/task.ts";
import { ROLE_WORDS } from "../../features/landing/diff.ts";
import type { Shape } from "../../results/named.ts";
import { type Block, bold, flow, graphemes, type Line, plain, quiet, type Span, widthOf } from "../parts/lines.ts";
import type { CodeLine, FilePatch, Hunk } from "./patch.ts";

export type DiffFile = Shape<"Diff">["files"][number];

export interface Comment {
  by: string;
  body: string;
  line: Place;
}

export interface Row {
  /** Called only for the rows that show. */
  line(): Line;
  /** What a comment here is about. */
  code?: CodeLine;
  /** The page that Enter leads to. */
  page?: number;
  /** The first row of a hunk's changes. */
  isStop?: boolean;
}

/** Highlighted at once, when one of them first shows. */
const LINES_A_PIECE = 200;

let highlight: ((lines: string[], path: string) => Line[]) | undefined;

/** Code has no colours of its own until then. Returns whether they are new. */
export async function loadGrammars(): Promise<boolean> {
  if (highlight) return false;
  ({ highlight } = await import("./highlight.ts"));
  return true;
}

export function textRows(blocks: Block[], width: number): Row[] {
  return flow(blocks, width).map((line) => ({ line: () => line }));
}

export function commentBlocks({ by, body, line }: Comment, isApart: boolean): Block[] {
  const { path, side, number, round, code } = line;
  const where = ` on ${path}, ${side ? "former line" : "line"} ${number}${round ? ` of round ${round}` : ""}: ${code}`;
  const margin: Span = { text: "┃ ", tone: "attention" };
  return [
    { text: oneLine(by + (isApart ? where : "")), isBold: true, margin },
    { text: body, margin },
  ];
}

export function fileFacts({ change, from, added, removed, role, isTooLarge }: DiffFile): Line {
  const notes = [change === "modified" ? [] : from === null ? change : `was ${from}`, isTooLarge ? "too large" : []];
  return [
    ...(added === null ? [quiet("binary")] : [{ text: `+${added}`, tone: "good" } as const]),
    ...(removed === null ? [] : [{ text: ` -${removed}`, tone: "bad" } as const]),
    ...(role ? [quiet(" · "), role === "generated" ? quiet(role) : bold(ROLE_WORDS[role], "attention")] : []),
    ...notes.flat().map((note) => quiet(` · ${note}`)),
  ];
}

/** A comment stands under its line for as long as that reads the same, and else at the top. */
export function fileRows(file: DiffFile, { hunks, modes }: FilePatch, comments: Comment[], width: number): Row[] {
  const digits = String(hunks.at(-1)?.lines.reduce((most, { number }) => Math.max(most, number), 0) ?? 0).length;
  const unplaced = new Set(comments);
  const rows = hunks.flatMap((hunk, index): Row[] => {
    const colours = coloursOf(hunk, file.path);
    const firstChange = hunk.lines.find(({ sign }) => sign !== " ");
    const lines = hunk.lines.flatMap((code, place) => {
      const here = comments.filter((comment) => isAbout(comment.line, code) && unplaced.delete(comment));
      const remarks = textRows(
        here.flatMap((comment) => commentBlocks(comment, false)),
        width,
      );
      const own = codeRows(code, () => colours(place), digits, width);
      if (own[0] && code === firstChange) own[0].isStop = true;
      return [...own, ...remarks.map((row) => ({ ...row, code }))];
    });
    const ending = hunk.endsUnevenly ? [[quiet("One side has no line break at its end.")]] : [];
    return [...textRows(index > 0 ? [[quiet("…".padStart(digits))]] : [], width), ...lines, ...textRows(ending, width)];
  });
  const head: Block[] = [
    bold(oneLine(file.path)),
    fileFacts(file),
    ...modes.map((mode) => bold(mode, "attention")),
    ...(hunks.length === 0 ? [quiet(whyNoLines(file))] : []),
    ...[...unplaced].flatMap((comment) => commentBlocks(comment, true)),
  ];
  return [...textRows(head, width), ...rows];
}

function whyNoLines({ isTooLarge, added, removed }: DiffFile): string {
  if (isTooLarge) return "It is too large to be shown here. `agentbridge diff` prints all of it.";
  if (added === null) return "It is a binary file.";
  const changed = added + (removed ?? 0);
  return changed > 0
    ? `Its text is not UTF-8, so its ${count(changed, "changed line")} cannot be shown.`
    : "No line has changed.";
}

function isAbout({ number, side, code }: Place, line: CodeLine): boolean {
  if (number !== line.number || (side === "old") !== (line.sign === "-")) return false;
  const bare = (text: string) => text.replace(/\s+/g, "");
  return code.endsWith("…") ? bare(line.text).startsWith(bare(code.slice(0, -1))) : bare(line.text) === bare(code);
}

/** A removed line is all red, so only the new side is highlighted. */
function coloursOf({ lines }: Hunk, path: string): (place: number) => Line {
  const pieces = new Map<number, Line[]>();
  return (place) => {
    const start = place - (place % LINES_A_PIECE);
    const { sign, text } = lines[place] as CodeLine;
    if (sign === "-") return [{ text, tone: "bad" }];
    const texts = () => lines.slice(start, start + LINES_A_PIECE).map((line) => (line.sign === "-" ? "" : line.text));
    const piece = pieces.get(start) ?? highlight?.(texts(), path);
    if (piece) pieces.set(start, piece);
    const spans: Line = piece?.[place - start] ?? [{ text }];
    return spans.map((span) => (sign === "+" ? { ...span, tone: span.tone ?? "good" } : { ...span, isDim: true }));
  };
}

function codeRows(code: CodeLine, spans: () => Line, digits: number, width: number): Row[] {
  const { sign, number, text } = code;
  const tone = sign === "+" ? "good" : sign === "-" ? "bad" : "quiet";
  const starts = breaksIn(text, Math.max(2, width - digits - 3));
  return starts.map((start, index) => ({
    code,
    line: () => [
      { text: `${(index === 0 ? String(number) : "").padStart(digits)} ${sign}`, tone, isBold: sign !== " " },
      plain(" "),
      ...between(spans(), start, starts[index + 1] ?? text.length),
    ],
  }));
}

/** Where each of a line's rows begins. */
function breaksIn(text: string, width: number): number[] {
  if (2 * text.length <= width) return [0];
  if (/^[ -~]*$/.test(text)) return Array.from({ length: Math.ceil(text.length / width) }, (_, row) => row * width);
  const starts = [0];
  let [offset, used] = [0, 0];
  // Splitting a long text into graphemes at once takes time by the square of its length.
  for (const piece of text.match(/.{1,500}/gsu) ?? []) {
    for (const one of graphemes(piece)) {
      const own = widthOf(one);
      if (used + own > width) starts.push(offset);
      used = used + own > width ? own : used + own;
      offset += one.length;
    }
  }
  return starts;
}

function between(spans: Line, start: number, end: number): Line {
  let offset = 0;
  return spans.flatMap((span) => {
    const text = span.text.slice(Math.max(0, start - offset), Math.max(0, end - offset));
    offset += span.text.length;
    return text === "" ? [] : { ...span, text };
  });
}
