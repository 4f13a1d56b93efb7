import { existsSync, statSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { badInput, MAX_DEPENDENCIES, MAX_TEXT_BYTES } from "../base/input.ts";
import { quoted } from "../base/text.ts";
import type { Backlog } from "./backlog.ts";
import { readBeads } from "./beads.ts";
import type { BoardData } from "./board-data.ts";
import { readV1File, readV1Folder } from "./bridge-v1.ts";
import { readV2, V2_FORMAT } from "./bridge-v2.ts";
import { readChecklist } from "./checklist.ts";
import { fileReader, type TextFile } from "./files.ts";
import { isIssue, readIssues } from "./github.ts";
import { badRecord, type Json, parseJson, parseJsonLines } from "./json.ts";
import { OWN_FORMAT, readOwn } from "./own-format.ts";

const MAX_ITEMS = 200_000;
const WHAT_IS_READ =
  "Give a Markdown checklist, a list of GitHub issues, an agentbridge export, an agent-bridge folder, board.json or export, or the issues.jsonl of beads.";

/** Reads and checks all of a file, a folder or standard input. */
export async function readSource(path: string): Promise<BoardData | Backlog> {
  const isFolder = path !== "-" && existsSync(path) && statSync(path).isDirectory();
  const data = isFolder ? await readFolder(path) : await readFile(path);
  if ("entries" in data) return data;
  const items = [...data.tasks, ...data.posts];
  if (items.length > MAX_ITEMS) {
    throw badInput(
      `${path} holds ${items.length} tasks and posts; the limit is 200,000.`,
      "Import it in smaller parts.",
    );
  }
  for (const { record, where = () => path } of items) {
    // A body may be put together from several fields, each within the limit.
    if (Buffer.byteLength(record.body) > MAX_TEXT_BYTES) throw badRecord(where(), "its texts add up to over 512 KiB");
    if ("after" in record && (record.after?.length ?? 0) > MAX_DEPENDENCIES)
      throw badRecord(where(), "it waits for over 1,000 tasks");
  }
  const seen = new Map<string, () => string>();
  for (const { record, where } of items) {
    const first = seen.get(record.id);
    if (first && where) throw badRecord(where(), `the id ${quoted(record.id)} is used twice (also in ${first()})`);
    if (where) seen.set(record.id, where);
  }
  // The same note twice in one second has one id.
  return { ...data, posts: [...new Map(data.posts.map((post) => [post.record.id, post])).values()] };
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
function parseFile(file: TextFile): BoardData | Backlog {
  if (file.text.trim() === "") throw badInput(`${file.name} is empty.`, WHAT_IS_READ);
  if (isMarkdown(file)) return readChecklist(file);
  const readRecords = (records: Json[]) =>
    isIssue(records[0]?.value) ? readIssues(file.name, records) : readBeads(records);
  if (hasRecordLines(file)) return readRecords(parseJsonLines(file));
  const json = parseJson(file);
  const { format, tasks, position, title } = Object(json.value);
  if (format === OWN_FORMAT) return readOwn(json);
  if (format === V2_FORMAT) return readV2(json);
  if (typeof format === "number" && position !== undefined) throw dataFolder(file.name);
  if (format === undefined && tasks !== undefined) return readV1File(json);
  if (title !== undefined) return readRecords([json]);
  if (!Array.isArray(json.value))
    throw badInput(`${file.name} is JSON, but in no format that can be imported.`, WHAT_IS_READ);
  // `bd list --json` and `gh issue list --json` print their issues as a list.
  if (json.value[0]?.title === undefined && !isIssue(json.value[0])) return readV1File(json);
  return readRecords(json.value.map((value, index) => ({ value, where: (...inner) => json.where(index, ...inner) })));
}

/** What is neither plainly JSON nor has a list item or a heading is left to the JSON parser, which says where it is broken. */
function isMarkdown({ name, text }: TextFile): boolean {
  if (/^\s*(?:\{|\[\s*(?:\{|\]\s*$))/.test(text)) return false;
  return /\.(md|markdown)$/i.test(name) || /^[ \t]*(?:[-*+#]|\d+[.)]|\[[ xX]\])[\s[#]/m.test(text);
}

/** Whether the first line is a record, whole or broken, and not the start of a longer value. */
function hasRecordLines({ text }: TextFile): boolean {
  const [first = "", second] = text.trim().split(/[\r\n]+/, 2);
  return (
    first.startsWith("{") &&
    second !== undefined &&
    (first.trimEnd().endsWith("}") || second.startsWith("{")) &&
    !first.trimEnd().endsWith("[")
  );
}

function dataFolder(name: string) {
  return badInput(
    `${name} is agentbridge's own storage, not an export.`,
    "Run `agentbridge export FILE` with AGENTBRIDGE_HOME set to that board's folder, and import the file.",
  );
}
