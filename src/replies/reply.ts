import { exactJson } from "../base/exact-json.ts";
import { printable } from "../base/text.ts";

/** An operation's result, ready for any reader. */
export interface Reply {
  parts: (string | Table)[];
  /** Our own sentence on how to see what was left out. Commands in it stand in backticks. */
  more?: string;
  /** The command to run next. Absent when there is nothing to do. */
  next?: string;
  /** It reports that the work has failed, although the call itself has not. */
  isFailure?: boolean;
  json(): unknown;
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

/** Restates one of our commands for the reader: with the flags that it needs, or as an MCP tool call. */
export type Dialect = (command: string) => string;

export function plainText(reply: Reply, dialect: Dialect, render = ({ plain }: Table) => plain.map(printable)): string {
  const { parts, more, next } = reply;
  return [
    ...parts.flatMap((part) => (typeof part === "string" ? printable(part) : render(part))),
    ...(more ? [printable(inDialect(more, dialect))] : []),
    ...(next ? [printable(`Next: ${dialect(next)}`)] : []),
  ].join("\n");
}

export function errorText({ message, next }: { message: string; next: string }, dialect: Dialect): string {
  return printable(`${message}\n${inDialect(next, dialect)}`);
}

/** Only for our own sentences: a command inside a user's text must stay as it was written. */
export function inDialect(sentence: string, dialect: Dialect): string {
  return sentence.replace(/`(agentbridge [^`]+)`/g, (_, command: string) => `\`${dialect(command)}\``);
}

/** `JSON.stringify` leaves some control characters raw. Escaped, they are the same value and cannot drive a terminal. */
export function jsonText(value: unknown): string {
  return printable(exactJson(value));
}

/** The dialect of a shell in which these flags were needed. */
export function withFlags({ as, project }: { as?: string; project?: string }): Dialect {
  const flags = `${as ? ` --as ${as}` : ""}${project ? ` --project ${project}` : ""}`;
  return (command) => command + flags;
}
