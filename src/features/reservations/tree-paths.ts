// Paths as people and models give them, turned into globs from the root of a work tree.
import { existsSync, statSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { MAX_GLOB_CHARACTERS } from "../../board/model/reservations.ts";
import { expandHome, fromRoot, homeFolder, isWithin, realTarget } from "../../settings/paths.ts";

const MAX_ALTERNATIVES = 100;

/** `folder` is where a relative path starts. Throws if the input names nothing inside the work tree. */
export function globsFor(input: string, folder: string, workTree: string): string[] {
  if (input.length > MAX_GLOB_CHARACTERS) throw tooLong(input);
  // A file that exists is meant as it is spelt.
  const isPlain = input !== "" && existsSync(resolve(folder, input));
  return (isPlain ? [input] : alternatives(tidy(input))).map((path) => {
    const target = realPath(path, folder);
    if (!isWithin(target, workTree)) {
      throw badInput(`${quoted(input, 200)} is outside the work tree, ${workTree}.`, "Name files inside it.");
    }
    const isFolder = path.endsWith("/") || (existsSync(target) && statSync(target).isDirectory());
    const glob = [fromRoot(target, workTree), isFolder && "**"].filter(Boolean).join("/");
    if (glob.length > MAX_GLOB_CHARACTERS) throw tooLong(glob);
    return glob;
  });
}

/** Where a path leads that was typed in `folder`. */
export function realPath(path: string, folder: string): string {
  return realTarget(/^~[/\\]/.test(path) ? expandHome(path, homeFolder()) : resolve(folder, path));
}

function tidy(input: string): string {
  // No name starts with a closing bracket, so these backslashes are escapes and not Windows's separators.
  const unescaped = /\\[\])]/.test(input) ? input.replace(/\\([[\]()])/g, "$1") : input;
  // Models often point at a line: `src/cart.ts:12`.
  const path = unescaped
    .trim()
    .replaceAll("\\", "/")
    .replace(/(:\d+(-\d+)?){1,2}$/, "");
  if (path === "") throw badInput("A path is empty.", "Name a file, a folder or a glob; `.` is this folder.");
  if (/^!|[!@+*?]\(.*\|/.test(path)) {
    throw badInput(
      `${quoted(input, 200)} uses negation or an extended glob, which reservations do not have.`,
      "Name what you do want, with *, ?, ** and {a,b}.",
    );
  }
  if (/^[a-z]:\//i.test(path) && !isAbsolute(path)) {
    throw badInput(`${quoted(input, 200)} is a Windows path.`, "Give it from the root of the work tree.");
  }
  return path;
}

/** `a.{ts,js}` is `a.ts` and `a.js`. */
function alternatives(path: string): string[] {
  const all = [path];
  for (let index = 0; index < all.length; ) {
    const [, before, choices, after] = /^(.*)\{([^{},]*,[^{}]*)\}(.*)$/s.exec(all[index] ?? "") ?? [];
    if (choices === undefined) index++;
    else all.splice(index, 1, ...choices.split(",").map((choice) => before + choice + after));
    if (all.length > MAX_ALTERNATIVES) {
      throw badInput(`${quoted(path, 60)} has over ${MAX_ALTERNATIVES} alternatives.`, "Use * or name a folder.");
    }
  }
  return all.filter(Boolean);
}

function tooLong(path: string): Error {
  return badInput(`The path ${quoted(path, 60)} is over the limit of 1,024 characters.`, "Name its folder instead.");
}
