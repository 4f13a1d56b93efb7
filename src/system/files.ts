import {
  closeSync,
  constants,
  existsSync,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  type PathLike,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { systemCodeOf } from "../base/errors.ts";
import { HAS_O_NOFOLLOW } from "../platform/facts.ts";

export const READ = constants.O_RDONLY;
export const APPEND = constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT;
export const OVERWRITE = constants.O_WRONLY | constants.O_CREAT;
export const CREATE = constants.O_WRONLY | constants.O_CREAT | constants.O_EXCL;

/**
 * Opens a file in the data folder. Sandboxed agents write there, so a symlink is never followed, and a pipe put in a
 * file's place fails instead of blocking.
 */
export function openPlainFile(path: string, flags: number): { fd: number; stats: Stats } {
  if (!HAS_O_NOFOLLOW && lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink())
    throw Object.assign(new Error(`${path} is a symlink`), { code: "ELOOP" });
  const fd = openSync(path, flags | constants.O_NOFOLLOW | constants.O_NONBLOCK, 0o600);
  const stats = fstatSync(fd);
  if (stats.isFile()) return { fd, stats };
  closeSync(fd);
  throw new Error(`${path} is not a regular file`);
}

export function withPlainFile<T>(path: string, flags: number, use: (fd: number, stats: Stats) => T): T {
  const { fd, stats } = openPlainFile(path, flags);
  try {
    return use(fd, stats);
  } finally {
    closeSync(fd);
  }
}

export function isPlainFolder(path: string): boolean {
  return lstatSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Makes a folder directly inside an existing one, and refuses a symlink in its place. */
export function ensurePlainFolder(path: string): void {
  if (isPlainFolder(path)) return;
  try {
    mkdirSync(path, { mode: 0o700 });
  } catch (error) {
    if (systemCodeOf(error) !== "EEXIST") throw error;
    if (!isPlainFolder(path)) throw new Error(`${path} is not a plain folder`);
  }
}

/** Has `write` make the file under another name, so that no reader, full disk or kill meets half of it. */
export function replaceFile<T>(path: string, write: (temporary: string) => T): T {
  const temporary = `${path}.${uniqueId()}.tmp`;
  try {
    const result = write(temporary);
    renamePatiently(temporary, path);
    return result;
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}

/** For a file of ours beside the settings or the worktrees, which must outlast a power cut. */
export function saveJson(path: string, value: unknown): void {
  replaceFile(path, (temporary) => writeFileSync(temporary, JSON.stringify(value), { mode: 0o600, flush: true }));
}

/** Undefined if there is no such file. */
export function savedJson<Value>(path: string): Value | undefined {
  const text = savedText(path);
  return text === undefined ? undefined : JSON.parse(text);
}

export function savedText(path: string, encoding: BufferEncoding = "utf8"): string | undefined {
  try {
    return readFileSync(path, encoding);
  } catch (error) {
    if (["ENOENT", "ENOTDIR"].includes(systemCodeOf(error) ?? "")) return undefined;
    throw error;
  }
}

/** The names in a folder, and none if it is not there. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

/** Windows refuses a rename while a reader or a virus scanner has either file open. */
const RENAME_PAUSES = [5, 10, 20, 40, 80, 160];

export function renamePatiently(from: PathLike, to: PathLike): void {
  patiently(() => renameSync(from, to));
}

/** Repeats `rename` for a third of a second while it is refused. */
export function patiently<T>(rename: () => T): T {
  for (const pause of RENAME_PAUSES) {
    try {
      return rename();
    } catch (error) {
      if (!["EPERM", "EBUSY", "EACCES"].includes(systemCodeOf(error) ?? "")) throw error;
      block(pause);
    }
  }
  return rename();
}

/** Unique enough among processes that cannot see each other's ids. Loading `node:crypto` would cost 6 ms a command. */
export function uniqueId(): string {
  const part = () =>
    Math.floor(Math.random() * 36 ** 8)
      .toString(36)
      .padStart(8, "0");
  return part() + part();
}

/** As `sleep`, for where nothing else in the process may run meanwhile. */
export function block(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function sleep(ms: number): Promise<void> {
  return new Promise((resolve) => setTimeout(resolve, ms));
}
