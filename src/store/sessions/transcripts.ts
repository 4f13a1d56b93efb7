// Where a session's host keeps its transcript, for the endings of a turn that no hook reports. The path comes from a
// hook's input and is kept in the data folder, so it is untrusted: only the end of a plain file that is named as that
// session's transcript is read, and nothing comes of it but a time.
import { readSync, writeSync } from "node:fs";
import { basename, isAbsolute } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { CREATE, READ, withPlainFile } from "../../system/files.ts";
import { SessionFiles, stemOf } from "./session-files.ts";

const MAX_PATH_BYTES = 4096;
/** The entry for a failed turn is short, and little follows it. */
const TAIL_BYTES = 64 * 1024;

/** Only a session's start can bring another path. */
export function rememberTranscript(dataFolder: string, session: string, path: string, isStart: boolean): void {
  const files = new SessionFiles(dataFolder);
  const file = pointerOf(session);
  if (Buffer.byteLength(path) > MAX_PATH_BYTES || (!isStart && files.timeOf(file) !== undefined)) return;
  files.remove(file);
  files.use(file, CREATE, (fd) => writeSync(fd, path));
}

/** The last entries of a session's transcript, or undefined if it has none that can be read. */
export function transcriptTail(
  files: SessionFiles,
  session: string,
  isOwn: (fileName: string) => boolean,
): unknown[] | undefined {
  let path = "";
  if (files.timeOf(pointerOf(session)) === undefined) return undefined;
  files.use(pointerOf(session), READ, (fd) => {
    path = textIn(fd, 0, MAX_PATH_BYTES);
  });
  // Windows would send the user's credentials to the machine that a network path names.
  if (!isAbsolute(path) || /^[/\\]{2}/.test(path) || !isOwn(basename(path))) return undefined;
  try {
    const tail = withPlainFile(path, READ, (fd, { size }) => textIn(fd, Math.max(0, size - TAIL_BYTES), TAIL_BYTES));
    return tail.split("\n").flatMap(entryIn);
  } catch (error) {
    // The host writes it only once there is a first message, and the user may delete it.
    if (systemCodeOf(error) !== "ENOENT") noteFault("reading the end of a session's transcript", error);
    return undefined;
  }
}

function entryIn(line: string): unknown[] {
  try {
    return [JSON.parse(line)];
  } catch {
    // The first line has been cut, and the last may be half written.
    return [];
  }
}

function pointerOf(session: string): string {
  return `${stemOf(session)}.transcript`;
}

function textIn(fd: number, position: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return buffer.toString("utf8", 0, readSync(fd, buffer, 0, length, position));
}
