import { fstatSync, lstatSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { HOUR } from "../../base/time.ts";
import { spoiltPage } from "../../board/model/task-table.ts";
import { CREATE, replaceFile, withPlainFile } from "../../system/files.ts";
import { bytesOf } from "./file-bytes.ts";
import { FORMAT, isPosition, type Position, refuseNewerFormat, UNSUMMED_FORMAT } from "./format.ts";
import { type Bytes, fromPieces, type Paging, type Section, toPieces } from "./layout.ts";

/** `board.json` or a file of the archive: something that can be rebuilt from the journal. */
interface DerivedFile {
  position: Position;
  content: Record<string, unknown>;
  /** What `content` leaves out of its paged list. */
  sections: Section[];
  bytes: number;
  leaveOnDisk: Bytes["leaveOnDisk"];
  /** Format 1 wrote it, so only the journal can vouch for it. */
  isUnchecked: boolean;
}

/**
 * `recall` gives the whole paged list, as the journal had it at that position, in place of a page that is spoilt. Only
 * with it are pages left on disk.
 */
export function readDerived(
  path: string,
  recall?: (position: Position) => unknown[],
): DerivedFile | "missing" | "unreadable" {
  let file: ReturnType<typeof parse>;
  try {
    const bytes = bytesOf(path, { onDemand: recall !== undefined });
    file = parse(bytes, () => spoiltPage(path, () => recall?.(position as Position) ?? []));
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT") return "missing";
    // What is wrong with its contents needs no report, since it is rebuilt.
    if (systemCodeOf(error)) noteFault(`reading ${path}`, error);
    return "unreadable";
  }
  const { format, position, seal, ...content } = file.json;
  const { sections, bytes, leaveOnDisk, isUnchecked } = file;
  // Only format 1 has a seal, so any other number in such a file is damage.
  if (seal === undefined) refuseNewerFormat(format, path);
  if (format !== (isUnchecked ? UNSUMMED_FORMAT : FORMAT) || !isPosition(position)) return "unreadable";
  return { position, content, sections, bytes, leaveOnDisk, isUnchecked };
}

function parse(file: Bytes, onDamage: () => Error) {
  const checked = fromPieces(file, onDamage);
  const { json, sections } = checked ?? { json: JSON.parse(file.read(0, file.size).toString()), sections: [] };
  const { size: bytes, leaveOnDisk } = file;
  return { json: { ...json } as Record<string, unknown>, sections, bytes, leaveOnDisk, isUnchecked: !checked };
}

/** Replaces the file by a rename, and returns its size. */
export function writeDerived(
  path: string,
  position: Position,
  content: Record<string, unknown>,
  paging?: Paging,
): number {
  return replaceFile(path, (temporary) =>
    withPlainFile(temporary, CREATE, (fd) => {
      for (const piece of toPieces({ format: FORMAT, position, ...content }, paging)) writeFileSync(fd, piece);
      return fstatSync(fd).size;
    }),
  );
}

/** Removes the temporary files of writers that were killed. A younger one may belong to a writer that is only paused. */
export function sweep(folder: string): void {
  for (const name of readdirSync(folder).filter((file) => file.endsWith(".tmp"))) {
    const path = join(folder, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (stats?.isFile() && Date.now() - stats.mtimeMs > HOUR) rmSync(path, { force: true });
  }
}
