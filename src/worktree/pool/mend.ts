// An environment that was set up in a checkout names that checkout: Python's editable installs, the first lines of scripts,
// absolute links, PATH. Left so, tests in a worktree would run the checkout's code, and pass whatever the task has done.
import { readFileSync, type Stats } from "node:fs";
import { delimiter, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { type Env, isWithin, realTarget } from "../../settings/paths.ts";
import { namesIn } from "../../system/files.ts";
import { type Raw, toRaw } from "../run-git.ts";

export interface Places {
  checkout: string;
  worktree: string;
}

const MAX_BYTES = 1024 * 1024;
/** A file may spell a backslash as a slash, or doubled as in Python and JSON. */
const SEPARATOR = sep === "/" ? /\//g : /\\\\?|\//g;
const EDITABLE = /(\.pth|\.egg-link|__editable__[^/]*\.py)$/;
/** Python's, the scripts of any environment, pnpm's, Bundler's, Dart's and dotenv files. */
const NAMES_CHECKOUT =
  /(^|\/)((bin|\.bin|Scripts)\/[^/]+|pyvenv\.cfg|direct_url\.json|\.modules\.yaml|\.pnpm-workspace-state[^/]*|\.bundle\/config|package_config\.json|\.env[^/]*)$/;
const PATH_VARIABLES =
  /^(PATH|(PYTHON|NODE_|GEM_|CLASS)PATH|VIRTUAL_ENV|CONDA_PREFIX|UV_PROJECT_ENVIRONMENT|GEM_HOME|BUNDLE_(GEMFILE|PATH)|RUBYLIB|PERL5LIB)$/i;

export function mayNameCheckout(path: Raw, { size }: Stats): boolean {
  return size <= MAX_BYTES && (EDITABLE.test(path) || NAMES_CHECKOUT.test(path));
}

/** Undefined if it needs no mending. */
export function mendedText(text: Raw, { checkout, worktree }: Places): Raw | undefined {
  const spelt = (mention: string) => toRaw(worktree).replaceAll(sep, mention.match(SEPARATOR)?.at(-1) ?? sep);
  const mended = text.includes("\0") ? text : text.replace(mentionsOf(toRaw(checkout)), spelt);
  return mended === text ? undefined : mended;
}

/** A link into the checkout leads to the same place in the worktree, and one out of it to where it did. */
export function mendedLink(path: string, target: string, places: Places): string | undefined {
  const led = resolve(places.checkout, dirname(path), target);
  if (!isAbsolute(target)) return isWithin(led, places.checkout) ? undefined : led;
  return [led, realTarget(led)]
    .map((place) => counterpart(place, places))
    .find((place) => isWithin(place, places.worktree));
}

/** The variables that have to differ in the worktree. */
export function mendedVariables(env: Env, places: Places): Env {
  const entries = Object.entries(env).flatMap(([name, value]) => {
    const mended =
      PATH_VARIABLES.test(name) &&
      value
        ?.split(delimiter)
        .map((path) => counterpart(path, places))
        .join(delimiter);
    return mended && mended !== value ? [[name, mended]] : [];
  });
  const mended: Env = Object.fromEntries(entries);
  const editable = [env.VIRTUAL_ENV, env.CONDA_PREFIX].flatMap((folder) =>
    folder ? editableSources(folder, places) : [],
  );
  const PYTHONPATH = [...editable, (mended.PYTHONPATH ?? env.PYTHONPATH) || []].flat().join(delimiter);
  return editable.length > 0 ? { ...mended, PYTHONPATH } : mended;
}

/** An environment that lies outside the checkout is not copied. What it has installed from there is found first here. */
function editableSources(environment: string, places: Places): string[] {
  if (isWithin(environment, places.checkout)) return [];
  const libraries = namesIn(join(environment, "lib")).map((name) => join(environment, "lib", name));
  const mention = new RegExp(`${mentionsOf(places.checkout).source}[^'"\\r\\n]*`, "g");
  return [...libraries, join(environment, "Lib")].flatMap((library) => {
    const folder = join(library, "site-packages");
    return namesIn(folder)
      .filter((name) => EDITABLE.test(name))
      .flatMap((name) => {
        const paths = readFileSync(join(folder, name), "utf8").match(mention) ?? [];
        // A finder names each package, where the others name the folder that holds them.
        return paths.map((path) => counterpart(name.endsWith(".py") ? dirname(path) : path, places));
      });
  });
}

function counterpart(path: string, { checkout, worktree }: Places): string {
  return isAbsolute(path) && isWithin(path, checkout) ? join(worktree, relative(checkout, path)) : path;
}

/** Not where it is only the start of a neighbour's name. */
function mentionsOf(folder: string): RegExp {
  const names = folder.split(sep).map((name) => name.replace(/\W/g, "\\$&"));
  return new RegExp(`${names.join(`(?:${SEPARATOR.source})`)}(?![\\w.-])`, "g");
}
