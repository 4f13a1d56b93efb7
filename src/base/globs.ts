// Whether two globs can name the same file. Glob libraries only test a path, through a regular expression that a glob
// from the journal could make backtrack for minutes. Only `*`, `?` and `**` are special, so `[id]` is a plain name.

/** A path or a glob from the root of a work tree, taken apart once for many comparisons. */
export interface Glob {
  text: string;
  names: string[];
  /** The names before the first that has a wildcard. */
  lead: string[];
}

export function hasWildcard(text: string): boolean {
  return text.includes("*") || text.includes("?");
}

/** The same for all spellings of a path that a disk takes for one. macOS may spell an accent with other code points. */
export function pathKey(path: string, ignoresCase: boolean | undefined): string {
  // Not to lower case, in which a Greek sigma depends on what follows it.
  return (ignoresCase ? path.toUpperCase() : path).normalize();
}

export function parseGlob(text: string, ignoresCase?: boolean): Glob {
  const names = pathKey(text, ignoresCase).split("/");
  // `src/**` is what lies inside `src`.
  if (names.at(-1) === "**") names.splice(-1, 0, "*");
  const firstWild = names.findIndex(hasWildcard);
  return { text, names, lead: firstWild === -1 ? names : names.slice(0, firstWild) };
}

export function globsOverlap(a: Glob, b: Glob): boolean {
  const shared = Math.min(a.lead.length, b.lead.length);
  for (let index = shared - 1; index >= 0; index--) if (a.lead[index] !== b.lead[index]) return false;
  return canAgree(a.names, b.names, "**", namesAgree) || isFolderOf(a, b) || isFolderOf(b, a);
}

/** A plain last name may be that of a folder that is yet to be made. */
function isFolderOf({ names }: Glob, { lead }: Glob): boolean {
  return !hasWildcard(names.at(-1) ?? "") && canAgree([...names, "**"], lead, "**", namesAgree);
}

function namesAgree(a: string, b: string): boolean {
  if (!hasWildcard(a) && !hasWildcard(b)) return a === b;
  return canAgree([...a], [...b], "*", (x, y) => x === y || x === "?" || y === "?");
}

/** Whether one sequence fits both patterns, in which `star` stands for any run of items. */
function canAgree(a: string[], b: string[], star: string, agree: (a: string, b: string) => boolean): boolean {
  if (!b.includes(star)) return fits(a, b, star, agree);
  if (!a.includes(star)) return fits(b, a, star, agree);
  // The stars of each can take up the other's middle, so only the ends can disagree.
  const startsAgree = (one: string[], other: string[]) =>
    one
      .slice(0, Math.min(one.indexOf(star), other.indexOf(star)))
      .every((item, index) => agree(item, other[index] ?? ""));
  return startsAgree(a, b) && startsAgree(a.toReversed(), b.toReversed());
}

/** Only the latest star ever has to take more, so the work is at most the product of the lengths. */
function fits(pattern: string[], items: string[], star: string, agree: (a: string, b: string) => boolean): boolean {
  let at = 0;
  let retry: { at: number; index: number } | undefined;
  for (let index = 0; index < items.length; ) {
    const wanted = pattern[at];
    if (wanted === star) retry = { at: ++at, index };
    else if (wanted !== undefined && agree(wanted, items[index] ?? "")) {
      at++;
      index++;
    } else if (retry) {
      at = retry.at;
      index = ++retry.index;
    } else return false;
  }
  return pattern.slice(at).every((item) => item === star);
}
