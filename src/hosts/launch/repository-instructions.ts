// A host that is kept from a repository's settings leaves out its instructions too, so we hand those over ourselves.
import { existsSync, realpathSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { textIn } from "./stand-in.ts";

/** From the repository's root, or the disk's, down to `folder`: in each folder, the first of these files that it has. */
export function instructionsIn(folder: string, names: string[], { isToTop = false } = {}): string {
  const folders = [folder];
  for (let at = folder; dirname(at) !== at && (isToTop || !existsSync(join(at, ".git"))); at = dirname(at)) {
    folders.unshift(dirname(at));
  }
  return folders
    .flatMap((at) => names.map((name) => join(at, name)).find((file) => isOwnFile(file, at)) ?? [])
    .map((file) => `The project's instructions in ${file}:\n\n${textIn(file)}`)
    .join("\n\n");
}

/** A link could lead to any file of the person's. */
function isOwnFile(file: string, folder: string): boolean {
  return existsSync(file) && realpathSync(file).startsWith(join(realpathSync(folder), sep));
}
