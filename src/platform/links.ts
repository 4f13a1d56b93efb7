// On Windows only an administrator, or somebody in Developer Mode, can make a symlink.
import { copyFileSync, lstatSync, mkdtempSync, type PathLike, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { MAKES_SYMLINKS } from "./facts.ts";

let isAble: boolean | undefined;

/** Whether this process can. */
export function canMakeSymlinks(): boolean {
  isAble ??= MAKES_SYMLINKS || trySymlink();
  return isAble;
}

function trySymlink(): boolean {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(tmpdir(), "agentbridge-link-"));
    symlinkSync("target", join(folder, "link"), "file");
    return lstatSync(join(folder, "link")).isSymbolicLink();
  } catch {
    // That is the answer.
    return false;
  } finally {
    if (folder) rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Makes a link to `target` at `path`, of the kind that the link `model` is. Without symlinks, a folder gets a junction,
 * as from pnpm, and a file is copied. Returns whether it is a symlink, the only one of these that is still right elsewhere.
 */
export function linkLike(model: PathLike, target: string | Buffer, path: PathLike): boolean {
  // Windows has to be told the kind, as the target may not be there yet.
  const stats = MAKES_SYMLINKS ? undefined : statSync(model, { throwIfNoEntry: false });
  if (canMakeSymlinks()) symlinkSync(target, path, stats?.isDirectory() ? "dir" : "file");
  else if (stats?.isDirectory()) symlinkSync(String(target), String(path), "junction");
  else if (stats) copyFileSync(model, path);
  return canMakeSymlinks();
}
