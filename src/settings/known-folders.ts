import { accessSync, appendFileSync, constants, existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Paths } from "./paths.ts";

/** The folders in which runs may start: one JSON string a line, kept where a sandboxed agent cannot add to it. */
function listPath({ trusted }: Paths): string {
  return join(trusted, "known-folders");
}

export function isKnownFolder(folder: string, paths: Paths): boolean {
  try {
    return `\n${readFileSync(listPath(paths), "utf8")}`.includes(`\n${JSON.stringify(folder)}\n`);
  } catch {
    return false;
  }
}

export function knownFolders(paths: Paths): string[] {
  const text = existsSync(listPath(paths)) ? readFileSync(listPath(paths), "utf8") : "";
  return (text.match(/^"([^"\\\n]|\\["\\])*"$/gm) ?? []).map((line) => JSON.parse(line));
}

/** Why no run starts in a folder. Of all such reasons, only this one goes away by itself. */
export function notKnown(folder: string): string {
  return `${folder} is not a known folder (run any agentbridge command there, outside a sandbox)`;
}

/** Does nothing without write access, which is what keeps a sandboxed command from doing it. */
export function rememberFolder(folder: string, paths: Paths): void {
  if (isKnownFolder(folder, paths) || !mayWriteTrusted(paths)) return;
  try {
    appendFileSync(listPath(paths), `\n${JSON.stringify(folder)}\n`, { mode: 0o600 });
  } catch {}
}

export function mayWriteTrusted({ trusted }: Paths): boolean {
  try {
    mkdirSync(trusted, { recursive: true, mode: 0o700 });
    accessSync(trusted, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}
