// Erases a text from the files around the journal.
import { fdatasyncSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { messageOf, systemCodeOf } from "../../base/errors.ts";
import { holdsWords } from "../../base/words.ts";
import type { Needle, Range } from "../../secrets/needle.ts";
import { CREATE, isPlainFolder, READ, replaceFile, withPlainFile } from "../../system/files.ts";
import { readDerived } from "../journal/derived-file.ts";
import { blank } from "../journal/erasing.ts";
import { readBytes } from "../journal/file-bytes.ts";
import { checkLine, resum } from "../journal/line.ts";
import { type MayErase, sortOut } from "./json-strings.ts";
import { fill, READ_WRITE } from "./lines.ts";

const WINDOW_BYTES = 8 * 1024 * 1024;
/** More than the longest text takes up in its longest spelling, or a line of a run's events. */
const OVERLAP_BYTES = 1024 * 1024;
const SET_ASIDE = /^set-aside-/;
/** The journal has a way of its own, and the others hold no texts. */
const PASSED_OVER = /^(activity\.jsonl($|\.sums$|\.erasing-)|head$|remote$|sessions\/)/;

/** What an erasing has come to. */
export class Tally {
  /** How often the text was in each file. */
  readonly erased = new Map<string, number>();
  /** The fields in which it stays, because it is a name or an id there. */
  readonly kept = new Set<string>();
  readonly failures = new Map<string, string>();

  add(path: string, places: number, kept: string[] = []): void {
    if (places > 0) this.erased.set(path, (this.erased.get(path) ?? 0) + places);
    for (const field of kept) this.kept.add(field);
  }

  /** One file that cannot be written must not keep the text in the others. */
  attempt(path: string, work: () => void): void {
    try {
      work();
    } catch (error) {
      // A file that has gone holds nothing.
      if (systemCodeOf(error) !== "ENOENT") this.fail(path, error);
    }
  }

  fail(path: string, error: unknown): void {
    this.failures.set(path, systemCodeOf(error) ?? messageOf(error));
  }
}

interface Sweep {
  needle: Needle;
  tally: Tally;
  /** A derived file from before this commit may still hold the text. */
  cleanFrom: number;
  /** Whether a run's patch is changed too. It may be the only copy of somebody's work. */
  hasPatches: boolean;
}

/** All of a data folder but its journal, and the boards that were set aside in it. */
export function eraseAround(folder: string, { needle, tally, cleanFrom, hasPatches }: Sweep): void {
  for (const path of filesBelow(folder, tally)) {
    const name = relative(folder, path).replaceAll(sep, "/");
    if (PASSED_OVER.test(name) || SET_ASIDE.test(name) || (name.endsWith(".patch") && !hasPatches)) continue;
    tally.attempt(path, () => {
      if (/^(board|archive\/[^/]+)\.json$/.test(name)) removeIfOld(path, needle, cleanFrom);
      else if (/^notes\/[^.]+$/.test(name)) eraseFromNote(path, needle, tally);
      else eraseFromFile(path, needle, tally, name.endsWith("/events.jsonl") ? isNoType : undefined);
    });
  }
}

export function setAsideIn(folder: string): string[] {
  const folders = readdirSync(folder).filter((name) => SET_ASIDE.test(name));
  return folders.map((name) => join(folder, name)).filter(isPlainFolder);
}

/** Through no symlink. */
export function filesBelow(folder: string, tally: Tally): string[] {
  const files: string[] = [];
  const withContext = (parent: string) =>
    tally.attempt(parent, () => {
      for (const entry of readdirSync(parent, { withFileTypes: true })) {
        if (entry.isDirectory()) withContext(join(parent, entry.name));
        else if (entry.isFile()) files.push(join(parent, entry.name));
      }
    });
  withContext(folder);
  return files;
}

/** In place, so that a run that is writing to it loses nothing. With `mayErase`, each line is JSON and stays so. */
export function eraseFromFile(path: string, needle: Needle, tally: Tally, mayErase?: MayErase): void {
  for (let start: number | undefined = 0; start !== undefined; ) {
    const base: number = start;
    const raw = withPlainFile(path, READ, (fd, { size }) =>
      readBytes(fd, base, Math.max(0, Math.min(WINDOW_BYTES, size - base))).toString("latin1"),
    );
    const found = needle.findIn(raw);
    const { erasable, kept } = mayErase ? sortOut(raw, found, mayErase) : { erasable: found, kept: [] };
    if (erasable.length > 0) overwrite(path, base, erasable);
    tally.add(path, erasable.length, kept);
    const step = WINDOW_BYTES - OVERLAP_BYTES;
    start = raw.length < WINDOW_BYTES ? undefined : base + (raw.lastIndexOf("\n", step) + 1 || step);
  }
}

function overwrite(path: string, base: number, ranges: Range[]): void {
  withPlainFile(path, READ_WRITE, (fd, { nlink }) => {
    // A sandboxed agent may have linked a file of the person's into the folder.
    if (nlink > 1) throw new Error("it is a hard link, and so another file too");
    fill(fd, base, ranges);
    fdatasyncSync(fd);
  });
}

function isNoType(fields: string[]): boolean {
  return fields.length > 1 || !["type", "code"].includes(fields[0] ?? "");
}

function removeIfOld(path: string, needle: Needle, cleanFrom: number): void {
  const raw = withPlainFile(path, READ, (fd) => readFileSync(fd, "latin1"));
  if (needle.findIn(raw).length === 0) return;
  const file = readDerived(path);
  if (typeof file === "string" || file.position.seq < cleanFrom) rmSync(path, { force: true });
}

/** Should it have been passed on meanwhile, its id keeps it from being stored twice. */
function eraseFromNote(path: string, needle: Needle, tally: Tally): void {
  const note = withPlainFile(path, READ, (fd) => readFileSync(fd));
  const raw = note.toString("latin1");
  const found = needle.findIn(raw);
  // A new checksum would make a damaged one pass for whole.
  if (found.length > 0 && checkLine(note) === "wrong") rmSync(path, { force: true });
  const { erasable, kept } = sortOut(raw, found, holdsWords);
  tally.add(path, erasable.length, kept);
  if (erasable.length === 0 || checkLine(note) === "wrong") return;
  replaceFile(path, (temporary) =>
    withPlainFile(temporary, CREATE, (fd) => writeFileSync(fd, resum(blank(note, erasable)))),
  );
}
