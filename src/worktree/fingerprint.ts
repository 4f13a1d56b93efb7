import type { createHash, Hash } from "node:crypto";
import { readlinkSync, readSync, type Stats } from "node:fs";
import type { RecordedFile } from "../board/model/code.ts";
import { HAS_FILE_MODES } from "../platform/facts.ts";
import { READ, withPlainFile } from "../system/files.ts";
import type { Tree } from "./tree.ts";

/** Past either of these a file is known by its size and time, so that no command reads gigabytes. */
const MAX_FILE_BYTES = 64 * 1024 * 1024;
const MAX_TOTAL_BYTES = 1024 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;
const BY_TIME = "unread:";

/** What git has stored for a path. */
export interface Blob {
  mode: string;
  id: string;
}

/** Loading `node:crypto` takes milliseconds, which work that changed no file need not pay. */
export async function openFingerprints(tree: Tree): Promise<Fingerprints> {
  return new Fingerprints(tree, (await import("node:crypto")).createHash);
}

export class Fingerprints {
  readonly #tree: Tree;
  readonly #createHash: typeof createHash;
  #room = MAX_TOTAL_BYTES;

  constructor(tree: Tree, hash: typeof createHash) {
    this.#tree = tree;
    this.#createHash = hash;
  }

  /** Differs once the content, the executable bit or a symlink's target does. `like` is an earlier one, to compare with. */
  of(path: string, like?: string): string {
    const stats = this.#tree.stat(path);
    if (!stats) return "absent";
    if (!stats.isFile() && !stats.isSymbolicLink()) return stats.isDirectory() ? "folder" : "special";
    const hash = like?.startsWith(BY_TIME) ? undefined : this.#hash(path, stats, this.#createHash("sha256"));
    return hash ? PREFIXES[modeOf(stats)] + hash : `${BY_TIME}${stats.size}:${stats.mtimeMs}`;
  }

  /** Whether the file is byte for byte what git has stored. */
  equals(path: string, { mode, id }: Blob): boolean {
    const stats = this.#tree.stat(path);
    // Windows has no executable bit, and mostly no symlinks.
    if (!stats || (modeOf(stats) !== mode && HAS_FILE_MODES)) return false;
    const hash = this.#createHash(id.length === 40 ? "sha1" : "sha256").update(`blob ${stats.size}\0`);
    const isSame = this.#hash(path, stats, hash) === id;
    // Otherwise a fresh checkout, in which every file is new, would leave no room for those that matter.
    if (isSame) this.#room += stats.size;
    return isSame;
  }

  digestOf(files: RecordedFile[]): string {
    const text = files.map(([path, , fingerprint]) => `${fingerprint} ${path}\0`).join("");
    return `sha256:${this.#createHash("sha256").update(text).digest("hex")}`;
  }

  #hash(path: string, stats: Stats, hash: Hash): string | undefined {
    if (stats.size > Math.min(MAX_FILE_BYTES, this.#room)) return undefined;
    this.#room -= stats.size;
    const file = this.#tree.absolute(path);
    try {
      if (stats.isSymbolicLink()) return hash.update(readlinkSync(file, "buffer")).digest("hex");
      const chunk = Buffer.allocUnsafe(Math.min(stats.size, CHUNK_BYTES));
      withPlainFile(file, READ, (fd) => {
        // A file that keeps growing would never end.
        for (let left = stats.size, bytes = 1; left > 0 && bytes > 0; left -= bytes) {
          bytes = readSync(fd, chunk);
          hash.update(chunk.subarray(0, bytes));
        }
      });
      return hash.digest("hex");
    } catch {
      // A file that cannot be read is known by its size and time.
      return undefined;
    }
  }
}

const PREFIXES = { "100644": "", "100755": "executable:", "120000": "symlink:" };

function modeOf(stats: Stats): keyof typeof PREFIXES {
  if (stats.isSymbolicLink()) return "120000";
  return stats.mode & 0o100 ? "100755" : "100644";
}
