import { lstatSync, readdirSync, type Stats } from "node:fs";
import { sep } from "node:path";

/**
 * The files under one folder. Paths come from the journal and from git's index, which a sandboxed agent can write, so
 * one that would leave the folder, by `..` or through a symlink, is a file that does not exist.
 */
export class Tree {
  readonly root: string;
  readonly #folders = new Map<string, Stats | undefined>();

  constructor(root: string) {
    this.root = root;
  }

  stat(path: string): Stats | undefined {
    const parent = parentOf(path);
    const name = path.slice(parent === "" ? 0 : parent.length + 1);
    if (name === "" || name === "." || name === ".." || name.includes(sep) || !this.folder(parent)) return undefined;
    return lstat(this.onDisk(path));
  }

  /** Undefined unless it is a real folder. The root is "". */
  folder(path: string): Stats | undefined {
    if (!this.#folders.has(path)) {
      const stats = path === "" ? lstat(this.root) : this.stat(path);
      this.#folders.set(path, stats?.isDirectory() ? stats : undefined);
    }
    return this.#folders.get(path);
  }

  /** Only for a path that `stat` has found. */
  absolute(path: string): string {
    return `${this.root}/${path}`;
  }

  /** What the file system is given for a path. */
  onDisk(path: string): string | Buffer {
    return this.absolute(path);
  }

  *filesIn(folder: string): Generator<string> {
    for (const name of readdirSync(this.absolute(folder)).sort()) {
      const path = folder === "" ? name : `${folder}/${name}`;
      if (name === ".git") continue;
      if (this.folder(path)) yield* this.filesIn(path);
      else yield path;
    }
  }
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

const IF_THERE = { throwIfNoEntry: false } as const;

function lstat(path: string | Buffer): Stats | undefined {
  try {
    return lstatSync(path, IF_THERE);
  } catch {
    // A name that is too long, or a folder that may not be entered.
    return undefined;
  }
}
