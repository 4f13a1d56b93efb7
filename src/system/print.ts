import { fstatSync, statSync, writeSync } from "node:fs";
import { systemCodeOf } from "../base/errors.ts";

export const CLEAR_LINE = "\r\u001b[2K";

let isOutputLost = false;

/** Touching `process.stdout` costs 9 ms, so that is left for when it can be a terminal. */
export function isTerminal(fd: 1 | 2): boolean {
  const stats = fstatSync(fd);
  if (!stats.isCharacterDevice() || stats.rdev === statSync("/dev/null", { throwIfNoEntry: false })?.rdev) return false;
  return streamOf(fd).isTTY;
}

/** Prints a line, and returns whether anybody is still reading. */
export function print(fd: 1 | 2, line: string): Promise<boolean> {
  return printPiece(fd, `${line}\n`);
}

/** Whether something that was meant for stdout has not been written. */
export function hasLostOutput(): boolean {
  return isOutputLost;
}

export async function printPiece(fd: 1 | 2, text: string): Promise<boolean> {
  const isWritten = await write(fd, text);
  if (!isWritten && fd === 1) isOutputLost = true;
  return isWritten;
}

async function write(fd: 1 | 2, text: string): Promise<boolean> {
  let rest = Buffer.from(text);
  try {
    // The Windows console shows only what comes through the stream as UTF-8.
    if (!isTerminal(fd)) while (rest.length > 0) rest = rest.subarray(writeSync(fd, rest));
  } catch (error) {
    // EIO is a terminal that has been closed, and EOF a closed pipe on Windows.
    if (["EPIPE", "EIO", "EOF"].includes(systemCodeOf(error) ?? "")) return false;
    // EAGAIN is a full pipe that does not block. The stream knows how to wait for it.
    if (systemCodeOf(error) !== "EAGAIN") throw error;
  }
  if (rest.length === 0) return true;
  const stream = streamOf(fd);
  if (stream.listenerCount("error") === 0) stream.on("error", () => {});
  return new Promise((resolve) => stream.write(rest, (error) => resolve(!error)));
}

function streamOf(fd: 1 | 2): NodeJS.WriteStream {
  return fd === 1 ? process.stdout : process.stderr;
}
