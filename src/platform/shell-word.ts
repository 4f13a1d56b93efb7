import { HAS_SH } from "./facts.ts";

/** A path as one word of a command that the user may paste. */
export function shellWord(path: string): string {
  if (/^[\w@%+=:,./-]+$/.test(path)) return path;
  return !HAS_SH ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
