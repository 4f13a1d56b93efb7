// People leave `@` and `/` unescaped in a password, and a path may have an `@` too. So its end has to be guessed.
import type { Range } from "./needle.ts";

/** Looks ahead by a bounded stretch, which keeps the time linear. After the first `@`, another URL ends the stretch. */
const LOGIN = /:\/\/[^\s:/@"'\\[]{0,256}:(?![$<{])(?=([^\s@"\\]{0,256}@(?:(?!:\/\/)[^\s"\\]){0,512}))/g;
/** The path of such a URL is the name of a database or a queue, which has no `@`. */
const DATABASE = /(postgres|postgresql|mysql|mariadb|mssql|mongodb|rediss?|amqps?|nats)(\+\w+)?$/i;
const MAX_SCHEME_CHARACTERS = 32;
const PORT = /^\d{1,5}\//;
const PORT_AND_QUERY = /^\d{1,5}\/[^@]*\?/;
/** A query may have an `@` of its own, and so may the next item of a list. */
const AFTER_URL = /\?\w+=|'[,)\]}]/;
/** No piece of a password is likely to look like this. */
const PLAIN_HOST = /^(?:(?:[a-z\d-]+\.)+[a-z]{2,}|localhost|\d+(?:\.\d+){3}|[\w.-]+:\d{2,5})\//;
const VERSION = /^[v^~]?\d+\.\d+\.\d+(?!\.\d)/;

/** Where the passwords of a text's URLs are, in order. */
export function urlPasswordsIn(text: string): Range[] {
  const ranges: Range[] = [];
  for (const { index, 0: user, 1: rest = "" } of text.matchAll(LOGIN)) {
    if (index < (ranges.at(-1)?.[1] ?? 0)) continue;
    const isDatabase = DATABASE.test(text.slice(Math.max(0, index - MAX_SCHEME_CHARACTERS), index));
    if ((isDatabase ? PORT_AND_QUERY : PORT).test(rest)) continue;
    const [start, length] = [index + user.length, passwordLength(rest, isDatabase)];
    if (length > 0) ranges.push([start, start + length]);
  }
  return ranges;
}

/** Up to the last `@` that is not clearly in the path. In doubt, it takes too much. */
function passwordLength(rest: string, isDatabase: boolean): number {
  let end = rest.indexOf("@");
  const pieces = rest.slice(end + 1).split("@");
  for (const [index, next] of pieces.slice(1).entries()) {
    const piece = pieces[index] ?? "";
    const hasPath = !isDatabase && (PLAIN_HOST.test(piece) || (piece.includes("/") && isInPath(piece, next)));
    if (hasPath || AFTER_URL.test(piece)) break;
    end += piece.length + 1;
  }
  return end;
}

/** Whether the `@` between these starts a scope or a version. */
function isInPath(before: string, after: string): boolean {
  return before.endsWith("/") || VERSION.test(after);
}
