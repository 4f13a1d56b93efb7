import { isTooDeep } from "./nesting.ts";
import { parseExactly } from "./parse-exactly.ts";

/** More starts than this are no answer with a few words before it. */
const MAX_STARTS = 20;

/**
 * The JSON in an answer: all of it, or else its last fenced block, or else what reaches from its first bracket, or from
 * one that opens a line, to its last. What a reasoning model thinks aloud beforehand is no part of it.
 */
export function jsonIn(answer: string): { value: unknown; source: string } | undefined {
  const said = answer.trimStart().startsWith("<think>")
    ? answer.slice(answer.indexOf("</think>") + "</think>".length)
    : answer;
  const fenced = said.split(/^```\w*[ \t]*\r?$/m).at(-2);
  const starts = [
    said.search(/[[{]/),
    ...Array.from(said.matchAll(/^[[{]/gm), ({ index }) => index).slice(0, MAX_STARTS),
  ];
  const bracketed = starts.map((start) => said.slice(start, said.lastIndexOf(said[start] === "[" ? "]" : "}") + 1));
  for (const source of [said, fenced, ...bracketed]) {
    try {
      if (!source) continue;
      const value: unknown = JSON.parse(source);
      return isTooDeep(value) ? undefined : { value, source: source.trim() };
    } catch {
      // The next one may be it.
    }
  }
  return undefined;
}

/** The same value for passing on, with every digit of its numbers. Null if there is none. */
export function exactValueIn(answer: string): unknown {
  return parseExactly(jsonIn(answer)?.source ?? "null");
}
