import { exactJson } from "../base/exact-json.ts";
import { commandOf, inShort, type Suggestion } from "../base/suggestion.ts";
import { printable } from "../base/text.ts";

/** A verb's result, ready for any reader. */
export interface Reply<Json = unknown> {
  parts: (string | Table)[];
  /** Our own sentence on how to see what was left out. Commands in it stand in backticks. */
  more?: string;
  /** Absent when there is nothing to do. */
  next?: Suggestion;
  /** It reports that the work has failed, although the call itself has not. */
  isFailure?: boolean;
  json(): Json | Promise<Json>;
}

export interface Table {
  /** Absent for a list of fields. */
  header?: string[];
  rows: Cell[][];
  /** The same for an agent. */
  plain: string[];
  /** Is told the rows whose last cell a terminal has no room for, and may give a line to print below. */
  onCut?(rows: number[]): string | undefined;
}

export type Cell = string | { text: string; tone: Tone };
export type Tone = "quiet" | "good" | "busy" | "attention" | "bad";

/** How a face words what to do next: with the flags that its reader needs, or as a tool call. */
export interface Dialect {
  word(suggestion: Suggestion): string;
  /** The same for a command that stands in one of our sentences. */
  restate(command: string): string;
}

/** For a reader that takes only the JSON. */
export function dataReply<Json>(json: Json): Reply<Json> {
  return { parts: [], json: () => json };
}

export function plainText(reply: Reply, dialect: Dialect, render = ({ plain }: Table) => plain.map(printable)): string {
  const { parts, more, next } = reply;
  return [
    ...parts.flatMap((part) => (typeof part === "string" ? printable(part) : render(part))),
    ...(more ? [printable(inDialect(more, dialect))] : []),
    ...(next ? [printable(`Next: ${dialect.word(next)}`)] : []),
  ].join("\n");
}

export function errorText({ message, next }: { message: string; next: string }, dialect: Dialect): string {
  return printable(`${message}\n${inDialect(next, dialect)}`);
}

/** Only for our own sentences: a command inside a user's text must stay as it was written. */
export function inDialect(sentence: string, dialect: Dialect): string {
  return sentence.replace(/`(agentbridge [^`]+)`/g, (_, command: string) => `\`${dialect.restate(command)}\``);
}

/** `JSON.stringify` leaves some control characters raw. Escaped, they are the same value and cannot drive a terminal. */
export function jsonText(value: unknown): string {
  return printable(exactJson(value));
}

/** The dialect of a shell in which these flags were needed. */
export function withFlags({ as, project }: { as?: string; project?: string }, isShort = false): Dialect {
  const restate = (command: string) =>
    `${isShort ? inShort(command) : command}${as ? ` --as ${as}` : ""}${project ? ` --project ${project}` : ""}`;
  return { word: (suggestion) => restate(commandOf(suggestion)), restate };
}
