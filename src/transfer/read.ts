import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { badInput } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Backlog } from "./backlog.ts";
import { readBeads } from "./beads.ts";
import { type BoardData, type Item, whereOf } from "./board-data.ts";
import { readV1File, readV1Folder } from "./bridge-v1.ts";
import { readV2, V2_FORMAT } from "./bridge-v2.ts";
import { readChecklist } from "./checklist.ts";
import { fileReader, type InputFile } from "./files.ts";
import { isIssue, readIssues } from "./github.ts";
import { badRecord, isList, itemsOf, type Json, type Listed } from "./json.ts";
import { hasRecordLines, parseJsonLines } from "./json-lines.ts";
import { parseLongJson } from "./long-json.ts";
import { OWN_FORMAT, readOwn } from "./own-format.ts";

const OPENING_BYTES = 4096;
const WHAT_IS_READ =
  "Give a Markdown checklist, a list of GitHub issues, an agentbridge export, an agent-bridge folder, board.json or export, or the issues.jsonl of beads.";

/** Reads and checks all of a file, a folder or standard input. */
export async function readSource(path: string): Promise<BoardData | Backlog> {
  const isFolder = path !== "-" && existsSync(path) && statSync(path).isDirectory();
  const data = isFolder ? await readFolder(path) : await readFile(path);
  if ("entries" in data) return data;
  const seen = new Map<string, Item>();
  for (const item of [...data.tasks, ...data.posts].filter(({ whereIs }) => whereIs)) {
    const first = seen.get(item.id);
    if (first) throw badRecord(whereOf(item), `the id ${quoted(item.id)} is used twice (also in ${whereOf(first)})`);
    seen.set(item.id, item);
  }
  // The same note twice in one second has one id.
  return { ...data, posts: [...new Map(data.posts.map((post) => [post.id, post])).values()] };
}

function readFolder(folder: string): Promise<BoardData | Backlog> {
  const has = (name: string) => existsSync(join(folder, name));
  const issues = ["issues.jsonl", join(".beads", "issues.jsonl")].find(has);
  if (issues) return readFile(join(folder, issues));
  if (has("export.json")) return readFile(join(folder, "export.json"));
  if (has("head") && has("activity.jsonl")) throw dataFolder(folder);
  if (has("projects") || has("board.json")) return readV1Folder(folder, fileReader());
  throw badInput(`${folder} holds no projects folder, board.json, export.json or issues.jsonl.`, WHAT_IS_READ);
}

async function readFile(path: string): Promise<BoardData | Backlog> {
  const data = parseFile(await fileReader()(path));
  if ("entries" in data) return data;
  const folder = dirname(resolve(path));
  return path !== "-" && basename(folder) === ".beads" ? { ...data, folder: dirname(folder) } : data;
}

/** Goes by what the file holds, as its name may be anything. */
function parseFile(file: InputFile): BoardData | Backlog {
  if (!/^\s*(?:\{|\[\s*\{)/.test(file.slice(0, OPENING_BYTES))) {
    const { name, text } = file;
    if (text.trim() === "") throw badInput(`${name} is empty.`, WHAT_IS_READ);
    if (isMarkdown(name, text)) return readChecklist({ name, text });
  }
  const readRecords = (records: () => Iterable<Listed>) => {
    const [first] = records();
    return isIssue(first?.value) ? readIssues(file.name, [...records()]) : readBeads(records());
  };
  if (hasRecordLines(file)) return readRecords(() => parseJsonLines(file));
  const json = parseLongJson(file);
  if (isList(json)) {
    const [first] = itemsOf(json);
    // `bd list --json` and `gh issue list --json` print their issues as a list.
    const hasIssues = Object(first?.value).title !== undefined || isIssue(first?.value);
    return hasIssues ? readRecords(() => recordsIn(json)) : readV1File(json);
  }
  const fields = Object(json.value);
  const { format, position, title } = fields;
  if (format === OWN_FORMAT) return readOwn(json);
  if (format === V2_FORMAT) return readV2(json);
  if (typeof format === "number" && position !== undefined) throw dataFolder(file.name);
  if (format === undefined && "tasks" in fields) return readV1File(json);
  if (title !== undefined) return readRecords(() => [{ ...json, place: 0, whereIs: () => json.where() }]);
  throw badInput(`${file.name} is JSON, but in no format that can be imported.`, WHAT_IS_READ);
}

/** An error names their fields as it does those of a record on a line of its own. */
function* recordsIn(list: Json): Generator<Listed> {
  for (const item of itemsOf(list)) yield { ...item, path: [] };
}

/** What is neither plainly JSON nor has a list item or a heading is left to the JSON parser, which says where it is broken. */
function isMarkdown(name: string, text: string): boolean {
  if (/^\s*(?:\{|\[\s*(?:\{|\]\s*$))/.test(text)) return false;
  return /\.(md|markdown)$/i.test(name) || /^[ \t]*(?:[-*+#]|\d+[.)]|\[[ xX]\])[\s[#]/m.test(text);
}

function dataFolder(name: string) {
  return badInput(
    `${name} is agentbridge's own storage, not an export.`,
    "Run `agentbridge export FILE` with AGENTBRIDGE_HOME set to that board's folder, and import the file.",
  );
}
