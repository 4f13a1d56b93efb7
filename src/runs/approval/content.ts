// What in a repository's settings needs the person's approval. They are untrusted, and are only ever read.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { jsoncValue } from "../../base/jsonc.ts";
import { valueAt } from "../../hosts/common/host.ts";
import type { Place, Source } from "../../hosts/common/repository-settings.ts";
import type { RepositorySetting } from "../../hosts/launch/launcher.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";

const MAX_FILES = 5000;
const MAX_FILE_BYTES = 16 * 2 ** 20;
const PLUGIN = ".claude-plugin";

type Ours = RepositorySetting["ours"];

export interface Content extends Pick<RepositorySetting, "settings" | "ours"> {
  /** The files that need approval, and the scripts of the repository that they name. */
  files: string[];
}

/** `placedIn` gives what setup has put into a file of that name. Throws if there is more than can be approved. */
export async function contentOf({ source, folder }: Place, placedIn: (name: string) => Ours): Promise<Content> {
  const content: Content = { files: [], ours: [] };
  for (const { file, isInPlugin } of filesIn(join(folder, source.name), source)) {
    const text = bytesOf(file).toString();
    const placed = placedIn(fromRoot(file, folder));
    let words: unknown = "";
    if (placed.some(({ value }) => value === text)) continue;
    if (source.harmless || source.harmful) {
      const settings = await parsed(text, file);
      content.settings = settings;
      content.ours = placed.filter(({ path, value }) =>
        [at(settings, path)].flat().some((one) => isDeepStrictEqual(one, value)),
      );
      if (settings !== undefined && !needsApproval(settings, [], source, content.ours)) continue;
      words = { ...(settings as object), permissions: undefined };
    } else if (source.heads && !isInPlugin) {
      const head = /^\s*---([\s\S]*?)\n---/.exec(text)?.[1] ?? "";
      if (!(await hasAnyKey(head, source.heads))) continue;
      words = head;
    } else if (source.matters?.(text) === false) continue;
    content.files.push(file, ...stringsIn(words).flatMap((line) => filesNamedIn(line, folder)));
  }
  return { ...content, files: [...new Set(content.files)] };
}

export function bytesOf(file: string): Buffer {
  if (statSync(file).size > MAX_FILE_BYTES) throw new Error(`${file} is larger than 16 MiB`);
  return readFileSync(file);
}

/** Links are followed, as hosts follow them. Of a skill that is no plugin, a host reads only the head of one file. */
function filesIn(top: string, { heads }: Pick<Source, "heads">): { file: string; isInPlugin: boolean }[] {
  const found: ReturnType<typeof filesIn> = [];
  const seen = new Set<string>();
  const withContext = (file: string, isInPlugin: boolean): void => {
    const stats = statSync(file, { throwIfNoEntry: false });
    if (found.length + seen.size > MAX_FILES) throw new Error(`${top} holds more than 5,000 files`);
    if (stats?.isFile() && (!heads || isInPlugin || /\.md$/i.test(file))) found.push({ file, isInPlugin });
    // A pipe would give the host whatever its writer likes.
    if (stats && !stats.isFile() && !stats.isDirectory()) throw new Error(`${file} is not a plain file`);
    if (!stats?.isDirectory() || seen.has(realpathSync(file))) return;
    seen.add(realpathSync(file));
    const names = readdirSync(file).sort();
    const isPlugin = isInPlugin || names.includes(PLUGIN);
    const isSkill = heads && !isPlugin && /[/\\]skills[/\\][^/\\]+$/.test(file) && names.includes("SKILL.md");
    for (const name of isSkill ? ["SKILL.md"] : names) withContext(join(file, name), isPlugin);
  };
  withContext(top, false);
  return found;
}

/** Undefined for a text that cannot be parsed, which a host may yet read in its own way. */
async function parsed(text: string, file: string): Promise<unknown> {
  try {
    if (file.endsWith(".toml")) return structuredClone((await import("smol-toml")).parse(text));
    return jsoncValue(text.replace(/^\uFEFF/, ""), (problem) => new Error(problem)) ?? {};
  } catch {
    return undefined;
  }
}

function needsApproval(value: unknown, path: string[], source: Source, ours: Ours): boolean {
  const key = path.join(".");
  if (source.harmless?.includes(key) || (path.length === 1 && source.harmful?.includes(key) === false)) return false;
  const isOurs = (one: unknown) =>
    ours.some((entry) => entry.path.join(".") === key && isDeepStrictEqual(entry.value, one));
  if (isOurs(value)) return false;
  if (Array.isArray(value)) return !value.every(isOurs);
  if (typeof value !== "object" || value === null) return true;
  return Object.entries(value).some(([name, inner]) => needsApproval(inner, [...path, name], source, ours));
}

async function hasAnyKey(head: string, keys: string[]): Promise<boolean> {
  // A key can be spelt with escapes.
  if (!keys.some((key) => head.includes(key)) && !/\\([xuU]|\r?\n)/.test(head)) return false;
  const document = (await import("yaml")).parseDocument(head);
  return document.errors.length > 0 || document.has("<<") || keys.some((key) => document.has(key));
}

/** A hook is often only the name of a script, such as `"$CLAUDE_PROJECT_DIR"/scripts/check.sh`, or of a plugin's folder. */
function filesNamedIn(line: string, folder: string): string[] {
  const bare = line.replace(/\$\{?\w*(PROJECT_DIR|PWD)\}?["']?|\$\(git rev-parse --show-toplevel\)["']?/g, ".");
  const words = [bare, ...(bare.match(/"[^"]*"|'[^']*'|[^\s;&|<>()="']+/g) ?? [])];
  return words
    .map((word) => resolve(folder, word.replace(/["']/g, "")))
    .filter((path) => isWithin(path, folder) && path !== folder && existsSync(path))
    .flatMap((path) => {
      if (statSync(path).isFile()) return path;
      return existsSync(join(path, PLUGIN)) ? filesIn(path, {}).map(({ file }) => file) : [];
    });
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value && typeof value === "object" ? Object.values(value).flatMap(stringsIn) : [];
}

function at(settings: unknown, path: Ours[number]["path"]): unknown {
  return valueAt(settings, ...path.map(String));
}
