import {
  fstatSync,
  futimesSync,
  lstatSync,
  lutimesSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { BridgeError, systemCodeOf } from "../board/errors.ts";
import type { Page } from "../board/task-table.ts";
import { HOUR } from "../board/time.ts";
import { CREATE, READ, replaceFile, withPlainFile } from "./files.ts";
import { FORMAT, isPosition, type Position, refuseNewerFormat } from "./format.ts";
import { fromPieces, type Paging, toPieces } from "./layout.ts";

/** `board.json` or a file of the archive: something that can be rebuilt from the journal. */
interface DerivedFile {
  position: Position;
  content: Record<string, unknown>;
  /** What `content` leaves out of its paged list. */
  pages: Page[];
  bytes: number;
  /** Something else has written or copied it since we did, so only the journal can vouch for it. */
  isTouched: boolean;
}

export function readDerived(path: string): DerivedFile | "missing" | "unreadable" {
  let file: ReturnType<typeof parse>;
  try {
    file = withPlainFile(path, READ, (fd, { mtimeMs }) => parse(readFileSync(fd), mtimeMs, path));
  } catch (error) {
    return systemCodeOf(error) === "ENOENT" ? "missing" : "unreadable";
  }
  const { format, position, seal, ...content } = file.json;
  refuseNewerFormat(format, path);
  if (format !== FORMAT || !isPosition(position)) return "unreadable";
  return { position, content, pages: file.pages, bytes: file.bytes, isTouched: seal !== file.mtimeMs };
}

function parse(file: Buffer, mtimeMs: number, path: string) {
  const onDamage = (): Error => {
    try {
      lutimesSync(path, new Date(), new Date());
    } catch {
      // Without write access, the advice below is all there is.
    }
    return new BridgeError("STORE_UNAVAILABLE", `${path} is damaged.`, "Repeat the command, which rebuilds it.");
  };
  // Only a file that is still as we wrote it has its pages where it says.
  const isSealed = file.toString("latin1", 0, 400).includes(`"seal": ${mtimeMs},`);
  const { json, pages } = isSealed ? fromPieces(file, onDamage) : { json: JSON.parse(file.toString()), pages: [] };
  return { json: { ...json } as Record<string, unknown>, pages, bytes: file.length, mtimeMs };
}

/** Replaces the file by a rename, and returns its size. */
export function writeDerived(
  path: string,
  position: Position,
  content: Record<string, unknown>,
  paging?: Paging,
): number {
  // The file states its own modification time. That shows an edit as a checksum would, without the cost of one.
  // Even seconds survive every file system.
  const seal = Math.floor(Date.now() / 2000) * 2000 - 2000;
  return replaceFile(path, (temporary) =>
    withPlainFile(temporary, CREATE, (fd) => {
      for (const piece of toPieces({ format: FORMAT, position, seal, ...content }, paging)) writeFileSync(fd, piece);
      futimesSync(fd, seal / 1000, seal / 1000);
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
