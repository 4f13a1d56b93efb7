import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { decodeText } from "../base/decode.ts";
import { BridgeError, messageOf, systemCodeOf } from "../base/errors.ts";
import { HAS_FILE_MODES } from "../platform/facts.ts";
import { homeFolder } from "../settings/paths.ts";
import { replaceFile } from "../system/files.ts";
import { Unusable } from "./formats/editor.ts";

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_LINKS = 40;
export const BOM = "\ufeff";

/** The file that a path leads to, whether or not it exists. Writing there keeps a dotfile's symlink. */
export function realPath(path: string, links = 0): string {
  try {
    return fs.realpathSync.native(path);
  } catch (error) {
    if (systemCodeOf(error) !== "ENOENT" || dirname(path) === path || links > MAX_LINKS) return path;
    const folder = realPath(dirname(path), links);
    const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPath(resolve(folder, fs.readlinkSync(path)), links + 1) : join(folder, basename(path));
  }
}

/** Undefined if there is no such file. A byte order mark is kept. */
export function readText(file: string): string | undefined {
  const bytes = readBytes(file);
  if (!bytes || (isUtf8(bytes) && !bytes.includes(0))) return bytes?.toString();
  // Hosts read their own files as UTF-8, so ours would have no effect in another encoding.
  throw new Unusable("not UTF-8 text", { remedy: "Save it again with the encoding UTF-8" });
}

/** The same for our config.json, which may be in any encoding that we read. It is written back as UTF-8. */
export function readOwnText(file: string): string | undefined {
  const bytes = readBytes(file);
  const refuse = (problem: string) =>
    new Unusable(`it ${problem}`, { remedy: "Save it again with the encoding UTF-8" });
  return bytes && (bytes.toString("utf8", 0, 3) === BOM ? BOM : "") + decodeText(bytes, refuse);
}

function readBytes(file: string): Buffer | undefined {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw new Unusable("not a regular file", { remedy: "Move it away" });
  if (stats.size > MAX_BYTES) throw new Unusable("over the limit of 32 MiB", { remedy: "Make it smaller" });
  return fs.readFileSync(file);
}

export function checkWritable(file: string): void {
  if (isReadOnly(file)) throw new Unusable("read-only", { remedy: "Make it and its folder writable" });
}

/** A file is replaced by a rename, so its folder counts too, or the nearest above that exists. */
export function isReadOnly(file: string): boolean {
  let folder = dirname(file);
  while (!fs.existsSync(folder) && dirname(folder) !== folder) folder = dirname(folder);
  // Windows marks folders read-only for other ends, and some systems give root such a home.
  const hasMode = HAS_FILE_MODES && folder !== realPath(homeFolder());
  return (fs.existsSync(file) && refusesWriting(file, true)) || refusesWriting(folder, hasMode);
}

/** Goes by the mode too, since root may write anything, and a rename gets past a read-only file. */
function refusesWriting(path: string, hasMode: boolean): boolean {
  try {
    fs.accessSync(path, fs.constants.W_OK);
    return hasMode && (fs.statSync(path).mode & 0o222) === 0;
  } catch {
    // That is the answer.
    return true;
  }
}

/** `path`, if it is a link to `real` and that is read-only. */
export function linkIfReadOnly(path: string, real: string): string | undefined {
  return path !== real && isReadOnly(real) ? path : undefined;
}

/** Replaces the file in one step, keeping its owner and, unless one is given, its mode. */
export function writeText(file: string, text: string, mode?: number): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  replaceFile(file, (temporary) => {
    fs.writeFileSync(temporary, text, { mode: 0o600, flag: "wx", flush: true });
    if (stats && process.getuid?.() === 0) fs.chownSync(temporary, stats.uid, stats.gid);
    fs.chmodSync(temporary, mode ?? stats?.mode ?? 0o600);
  });
}

/** Returns the folders that it had to make. */
export function makeFolder(folder: string, mode?: number): string[] {
  if (fs.existsSync(folder)) return [];
  const above = makeFolder(dirname(folder));
  fs.mkdirSync(folder, { recursive: true, mode });
  return [...above, folder];
}

/** Returns those that are still there. */
export function removeEmptyFolders(folders: string[]): string[] {
  return [...new Set(folders)]
    .sort((a, b) => b.length - a.length)
    .filter((folder) => {
      try {
        fs.rmdirSync(folder);
        return false;
      } catch (error) {
        return systemCodeOf(error) !== "ENOENT";
      }
    });
}

export function fileError(file: string, error: unknown): BridgeError {
  const { line, remedy } =
    error instanceof Unusable ? error : { line: undefined, remedy: "Check the file and its folder" };
  const message = `${file}${line ? `, line ${line}` : ""}: ${messageOf(error)}. It was left as it is.`;
  return new BridgeError("BAD_CONFIG", message, `${remedy}, then repeat the command.`);
}
