import { existsSync, writeSync } from "node:fs";
import { isBridgeError, messageOf } from "../base/errors.ts";
import { oneLine, printable, shorten } from "../base/text.ts";
import { isoTime, MINUTE } from "../base/time.ts";
import { redacted } from "../secrets/redactor.ts";
import { type Env, pathsOf } from "../settings/paths.ts";
import { appendEntry, type LogEntry } from "./log-file.ts";
import { framesOf } from "./stack.ts";

const MAX_MESSAGE_CHARACTERS = 1000;
const MAX_FRAMES = 8;

/** What this process has logged in the last minute. A loop that keeps failing must not push all else out of the log. */
const recent = new Set<string>();

export function logFault({ who, doing, error }: { who: string; doing: string; error: unknown }, env: Env): void {
  const message = shorten(redacted(messageOf(error), env), MAX_MESSAGE_CHARACTERS);
  if (isDebugging(env)) printStack(`${who} failed while ${doing}: ${message}`, error);
  const key = `${doing}\n${message}`;
  const { data } = pathsOf(env);
  // A board that has been deleted must not come back for its log.
  if (recent.has(key) || !existsSync(data)) return;
  recent.add(key);
  setTimeout(() => recent.delete(key), MINUTE).unref();

  const entry: LogEntry = { at: isoTime(Date.now()), who, doing, message };
  // An error of our own names its cause, so the source maps need not be read for it.
  if (error instanceof Error && !isBridgeError(error)) {
    entry.stack = framesOf(error)
      .slice(0, MAX_FRAMES)
      .map((frame) => shorten(redacted(frame, env), 200));
  }
  try {
    appendEntry(data, entry);
  } catch (cause) {
    // The folder is read-only or full, which every write and `doctor` report.
    if (isDebugging(env)) printStack(`That could not be logged: ${messageOf(cause)}`, cause);
  }
}

/** For an error that the command reports itself. */
export function traceError(error: Error, env: Env): void {
  if (isDebugging(env)) printStack(redacted(error.message, env), error);
}

function isDebugging(env: Env): boolean {
  return env.AGENTBRIDGE_DEBUG === "1";
}

function printStack(heading: string, error: unknown): void {
  const frames = framesOf(error).map((frame) => `    at ${frame}\n`);
  writeSync(2, printable(`agentbridge: ${oneLine(heading)}\n${frames.join("")}`));
}
