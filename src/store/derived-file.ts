import {
  fstatSync,
  futimesSync,
  lstatSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../board/errors.ts";
import { HOUR } from "../board/time.ts";
import { CREATE, READ, sleep, uniqueId, withPlainFile } from "./files.ts";
import { FORMAT, isPosition, type Position, refuseNewerFormat } from "./format.ts";

/** `board.json` or a file of the archive: something that can be rebuilt from the journal. */
export interface DerivedFile {
  position: Position;
  content: Record<string, unknown>;
  bytes: number;
  /** Something else has written or copied it since we did, so only the journal can vouch for it. */
  isTouched: boolean;
}

export function readDerived(path: string): DerivedFile | "missing" | "unreadable" {
  let file: { json: Record<string, unknown>; size: number; mtimeMs: number };
  try {
    file = withPlainFile(path, READ, (fd, { size, mtimeMs }) => ({
      json: { ...JSON.parse(readFileSync(fd, "utf8")) },
      size,
      mtimeMs,
    }));
  } catch (error) {
    return systemCodeOf(error) === "ENOENT" ? "missing" : "unreadable";
  }
  const { format, position, seal, ...content } = file.json;
  refuseNewerFormat(format, path);
  if (format !== FORMAT || !isPosition(position)) return "unreadable";
  return { position, content, bytes: file.size, isTouched: seal !== file.mtimeMs };
}

/** Replaces the file by a rename, and returns its size. Lists get a line for each item, which people can read. */
export async function writeDerived(
  path: string,
  position: Position,
  content: Record<string, unknown>,
): Promise<number> {
  // The file states its own modification time. That shows an edit as a checksum would, without the cost of one.
  // Even seconds survive every file system.
  const seal = Math.floor(Date.now() / 2000) * 2000 - 2000;
  const temporary = `${path}.${uniqueId()}.tmp`;
  try {
    const bytes = withPlainFile(temporary, CREATE, (fd) => {
      for (const piece of pieces({ format: FORMAT, position, seal, ...content })) writeFileSync(fd, piece);
      futimesSync(fd, seal / 1000, seal / 1000);
      return fstatSync(fd).size;
    });
    await renamePatiently(temporary, path);
    return bytes;
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** Removes the temporary files of writers that were killed. A younger one may belong to a writer that is only paused. */
export function sweep(folder: string): void {
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".tmp"))) {
    const path = join(folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && Date.now() - stats.mtimeMs > HOUR) rmSync(path, { force: true });
  }
}

/** In pieces, so that a large board is never in memory a second time as one string. */
const PIECE_CHARACTERS = 48 * 1024;

function* pieces(json: Record<string, unknown>): Generator<string> {
  let piece = "";
  for (const [index, [field, value]] of Object.entries(json).entries()) {
    piece += `${index === 0 ? "{" : ","}\n ${JSON.stringify(field)}: `;
    if (!Array.isArray(value) || value.length === 0) {
      piece += JSON.stringify(value);
      continue;
    }
    for (let item = 0; item < value.length; item++) {
      piece += `${item === 0 ? "[" : ","}\n  ${JSON.stringify(value[item])}`;
      if (piece.length < PIECE_CHARACTERS) continue;
      yield piece;
      piece = "";
    }
    piece += "\n ]";
  }
  yield `${piece}\n}\n`;
}

/** Windows refuses a rename while a reader or a virus scanner has the target open. */
const RENAME_PAUSES = [5, 10, 20, 40, 80, 160];

async function renamePatiently(from: string, to: string): Promise<void> {
  for (const pause of RENAME_PAUSES) {
    try {
      return renameSync(from, to);
    } catch (error) {
      if (!["EPERM", "EBUSY", "EACCES"].includes(systemCodeOf(error) ?? "")) throw error;
      await sleep(pause);
    }
  }
  renameSync(from, to);
}
