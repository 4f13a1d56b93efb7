// Text on its way to the screen. All of it passes through `clip`, which is what keeps escapes and overlong lines out.
import stringWidth from "string-width";
import wrap from "wrap-ansi";
import { printable, shorten } from "../../base/text.ts";
import { duration, MINUTE } from "../../base/time.ts";
import type { Tone } from "../../replies/reply.ts";

export interface Span {
  text: string;
  tone?: Tone | "accent" | "keyword";
  isBold?: boolean;
  isDim?: boolean;
}

export type Line = Span[];

/** Text that is wrapped to its pane, with `margin` before each of its lines. A `Line` is cut instead. */
export interface Paragraph extends Span {
  margin?: Span;
}

export type Block = Line | Paragraph;

export const plain = (text: string): Span => ({ text });
export const quiet = (text: string): Span => ({ text, tone: "quiet" });
export const bold = (text: string, tone?: Span["tone"]): Span => ({ text, tone, isBold: true });

/** Not in seconds, which would have to be redrawn all the time. */
export function ago(time: string | number): string {
  const ms = Date.now() - new Date(time).getTime();
  return ms < MINUTE ? "now" : Number.isNaN(ms) ? "" : duration(ms);
}

export function since(time: string | number): string {
  return ago(time) === "now" ? "just now" : `${ago(time)} ago`;
}

/** Those that are there, with dots between them. */
export function facts(...all: (Span | string | false | undefined)[]): Line {
  const spans = all.flatMap((fact) => (fact ? (typeof fact === "string" ? plain(fact) : fact) : []));
  return spans.flatMap((span, index) => (index > 0 ? [quiet(" · "), span] : span));
}

/** ASCII and our own symbols, which need no measuring. */
const NARROW = /^[ -~·…→←↑↓›│┃─━╭╮●○]*$/;
let segmenter: Intl.Segmenter | undefined;

export function graphemes(text: string): string[] {
  if (NARROW.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return Array.from(segmenter.segment(text), ({ segment }) => segment);
}

export function widthOf(text: string): number {
  return NARROW.test(text) ? text.length : stringWidth(text);
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + widthOf(text), 0);
}

/** The line made safe, and no wider than this. */
export function clip(line: Line, width: number): Line {
  let room = width;
  return line.flatMap((span) => {
    if (room <= 0) return [];
    const whole = visible(span.text, room);
    const isCut = widthOf(whole) > room;
    const text = isCut ? cut(whole, room) : whole;
    room = isCut ? 0 : room - widthOf(text);
    return { ...span, text };
  });
}

export function padded(span: Span, width: number): Line {
  const line = clip([span], width);
  return [...line, plain(" ".repeat(Math.max(0, width - lineWidth(line))))];
}

/** `right` at the right edge, if there is room for it. */
export function spread(left: Line, right: Line, width: number): Line {
  const gap = width - lineWidth(left) - lineWidth(right);
  return gap < 2 ? left : [...left, plain(" ".repeat(gap)), ...right];
}

/** Even a family emoji has fewer code units for each of its columns. */
const UNITS_A_COLUMN = 8;

function visible(text: string, width: number): string {
  const safe = printable(shorten(String(text), width * UNITS_A_COLUMN).replace(/[\t\n]/g, " "));
  if (NARROW.test(safe)) return safe;
  // ink would give a column to a character that has none, and the border would move.
  return graphemes(safe)
    .filter((one) => widthOf(one) > 0)
    .join("");
}

function cut(text: string, width: number): string {
  let room = width - 1;
  const kept = graphemes(text).filter((one) => {
    room -= widthOf(one);
    return room >= 0;
  });
  return `${kept.join("")}…`;
}

export function flow(blocks: Block[], width: number): Line[] {
  return blocks.flatMap((block) => {
    if (Array.isArray(block)) return [block];
    const { margin = plain(""), text, ...style } = block;
    const room = Math.max(2, width - widthOf(margin.text));
    return text
      .split(/\r?\n/)
      .flatMap((line) => wrapped(printable(line.replaceAll("\t", "  ")), room))
      .map((line) => [margin, { ...style, text: line }]);
  });
}

/** Wrapping is slow, and a page is laid out again for every key. */
const wraps = new Map<string, string[]>();
const MAX_WRAPS = 2000;

function wrapped(line: string, width: number): string[] {
  if (line.length <= width && widthOf(line) <= width) return [line];
  if (wraps.size >= MAX_WRAPS) wraps.clear();
  const key = `${width} ${line}`;
  const indent = (/^ */.exec(line)?.[0] ?? "").slice(0, width >> 1);
  const lines =
    wraps.get(key) ??
    wrap(line, width - indent.length, { hard: true })
      .split("\n")
      .map((part) => indent + part);
  wraps.set(key, lines);
  return lines;
}
