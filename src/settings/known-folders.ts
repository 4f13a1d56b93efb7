import { accessSync, appendFileSync, constants, lstatSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { systemCodeOf } from "../base/errors.ts";
import { noteFault } from "../base/faults.ts";
import { isWithin, type Paths, realTarget } from "./paths.ts";
import { isOurWorktree, worktreesFolder } from "./state-folder.ts";

/**
 * The folders in which runs may start, kept where a sandboxed agent cannot add to it. Each has a line with its path as a
 * JSON string, and one with its identity before that path. So it stays known when it is moved, and another folder in
 * its place is not, without a word from the board or the repository.
 */
function listPath({ trusted }: Paths): string {
  return join(trusted, "known-folders");
}

export function isKnownFolder(folder: string, paths: Paths): boolean {
  if (isOurWorktree(folder, paths)) return true;
  const list = readList(paths);
  const path = JSON.stringify(folder);
  const identity = identityOf(folder);
  if (identity && list.includes(`\n${identity} `)) return true;
  return list.includes(`\n${path}\n`) && !(identity && list.includes(` ${path}\n`));
}

function readList(paths: Paths): string {
  try {
    return `\n${readFileSync(listPath(paths), "utf8")}`;
  } catch (error) {
    // A sandbox may hide it.
    if (!isOutOfReach(error)) noteFault("reading the known folders", error);
    return "";
  }
}

/** Its inode and its time of birth. Undefined on a disk that keeps no such time, since inodes are used again. */
export function identityOf(folder: string): string | undefined {
  try {
    const { ino, birthtimeMs, ctimeMs } = lstatSync(folder);
    // Where Node cannot ask for the time of birth, it gives that of the last change for every file.
    const top = birthtimeMs === ctimeMs ? lstatSync("/") : undefined;
    return birthtimeMs <= 0 || (top && top.birthtimeMs === top.ctimeMs) ? undefined : `${ino}:${birthtimeMs}`;
  } catch (error) {
    if (!isOutOfReach(error)) noteFault("looking at a folder", error);
    return undefined;
  }
}

function isOutOfReach(error: unknown): boolean {
  return ["ENOENT", "ENOTDIR", "EACCES", "EPERM", "EROFS"].includes(systemCodeOf(error) ?? "");
}

export function knownFolders(paths: Paths): string[] {
  return [...new Set(readList(paths).match(/^"([^"\\\n]|\\["\\])*"$/gm))].map((line) => JSON.parse(line));
}

/** The known folders, but for the home folder and those above it, which hold every project. */
export function projectFolders(paths: Paths): string[] {
  const home = realTarget(paths.home);
  return [...knownFolders(paths).filter((known) => !isWithin(home, known)), worktreesFolder(paths) ?? []].flat();
}

/** The paths that this very folder has been known under. */
export function formerPaths(folder: string, paths: Paths): string[] {
  const start = `${identityOf(folder)} `;
  const lines = readList(paths).split("\n");
  return lines.flatMap((line) =>
    line.startsWith(start) && line.endsWith('"') ? JSON.parse(line.slice(start.length)) : [],
  );
}

/** Why no run starts in a folder. Of all such reasons, only this one goes away by itself. */
export function notKnown(folder: string): string {
  return `${folder} is not a known folder (run any agentbridge command there, outside a sandbox)`;
}

/** Does nothing without write access, which is what keeps a sandboxed command from doing it. */
export function rememberFolder(folder: string, paths: Paths): void {
  const path = JSON.stringify(folder);
  const identity = identityOf(folder);
  const entry = identity ? `\n${path}\n${identity} ${path}\n` : `\n${path}\n`;
  if (readList(paths).includes(entry) || isOurWorktree(folder, paths) || !mayWriteTrusted(paths)) return;
  try {
    appendFileSync(listPath(paths), entry, { mode: 0o600 });
  } catch (error) {
    if (!isOutOfReach(error)) noteFault("remembering a folder", error);
  }
}

export function mayWriteTrusted({ trusted }: Paths): boolean {
  try {
    mkdirSync(trusted, { recursive: true, mode: 0o700 });
    accessSync(trusted, constants.W_OK);
    return true;
  } catch {
    // That is the answer.
    return false;
  }
}
