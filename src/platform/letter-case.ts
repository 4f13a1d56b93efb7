import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";

/** Whether the disk takes `README` and `readme` for one name in this folder. Any system may have both kinds of disk. */
export function ignoresCaseIn(folder: string): boolean {
  const names = namesIn(folder);
  // A link that leads nowhere would not be found under any name.
  const name = names.find((one) => /[a-z]/i.test(one) && existsSync(join(folder, one)));
  if (!name) return dirname(folder) !== folder && ignoresCaseIn(dirname(folder));
  const other = name.replace(/[a-z]/i, (letter) => (letter < "a" ? letter.toLowerCase() : letter.toUpperCase()));
  return !names.includes(other) && existsSync(join(folder, other));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    // It has gone or is closed to us, and the folder around it has to tell.
    return [];
  }
}
