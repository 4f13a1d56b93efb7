import { existsSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import * as z from "zod/mini";
import { systemCodeOf } from "../base/errors.ts";
import { groupBy } from "../base/group-by.ts";
import { addTask, type BoardData, emptyBoardData } from "./board-data.ts";
import { V1_REVIEW, V1_TASK, type V1Review, v1Task } from "./bridge-v1-tasks.ts";
import { label, list, looseName, nameFor, path, time, unset, words } from "./fields.ts";
import { type ReadFile, type TextFile, unreadable } from "./files.ts";
import { AGENT_BRIDGE, addGoal, addNote, ignoreWakeCommand, projectOrNone } from "./foreign.ts";
import { check, isList, itemsOf, type Json, parseJson } from "./json.ts";
import { parseJsonLines } from "./json-lines.ts";
import { parseLongJson } from "./long-json.ts";

const BOARD = z.object({ coordinator: unset(looseName) });
const PROJECT = z.object({ id: unset(looseName), workspace: unset(path), goal: unset(words) });
const ACTIVITY = z.object({ action: z.string() });
const LOG = z.object({ agent: looseName, ts: time, what: unset(words) });
const CONTEXT = z.object({ at: time, from: looseName, body: words });
const AGENT = z.object({
  name: looseName,
  skills: unset(list(label, 50)),
  strengths: unset(z.string().check(z.maxLength(500))),
  wake: unset(z.string()),
  wake_argv: unset(z.array(z.unknown())),
});

interface Home {
  name?: string;
  reviews?: Map<string, V1Review[]>;
}

/** A `board.json` or an `archive.json` by itself. */
export function readV1File(json: Json): BoardData {
  const data = emptyBoardData("agent-bridge-v1");
  if (isList(json)) addArchive(data, json, {});
  else addBoard(data, json, {});
  return data;
}

/** The whole data folder, or the folder of one project in it. */
export async function readV1Folder(folder: string, read: ReadFile): Promise<BoardData> {
  const data = emptyBoardData("agent-bridge-v1");
  const projects = existsSync(join(folder, "board.json")) ? [folder] : entriesOf(join(folder, "projects"));
  for (const project of projects) await addProject(data, project, read);
  for (const file of entriesOf(join(folder, "agents")).map((agent) => join(agent, "agent.json"))) {
    if (!existsSync(file)) continue;
    const { wake, wake_argv, ...agent } = check(parseJson(await read(file)), AGENT);
    data.agents.push(agent);
    if (wake || wake_argv?.length) ignoreWakeCommand(data, agent.name);
  }
  return data;
}

async function addProject(data: BoardData, folder: string, read: ReadFile): Promise<void> {
  const optional = (file: string) => (existsSync(join(folder, file)) ? read(join(folder, file)) : undefined);
  const settings = await optional("project.json");
  const { id, workspace, goal } = check(settings ? parseJson(settings) : { value: {}, where: () => folder }, PROJECT);
  const name = id ?? nameFor(basename(resolve(folder)));
  const project = projectOrNone(name);
  if (project && settings) data.projects.push({ name: project, root: workspace });
  addGoal(data, project, goal);

  const requests: V1Review[] = [];
  for (const file of entriesOf(join(folder, "reviews"))) {
    if (file.endsWith(".json")) requests.push(check(parseJson(await read(file)), V1_REVIEW));
  }
  const home = { name, reviews: groupBy(requests, ({ task_id }) => task_id) };
  const board = await optional("board.json");
  if (board) addBoard(data, parseLongJson(board), home);
  const archive = await optional("archive.json");
  if (archive) addArchive(data, parseLongJson(archive), home);

  const context = await optional("CONTEXT.md");
  if (context) addContext(data, context, project);
  const activity = await optional("activity.jsonl");
  for (const line of activity ? parseJsonLines(activity) : []) {
    // The other actions only repeat what the tasks say.
    if (check(line, ACTIVITY).action !== "log") continue;
    const { agent: from, ts: at, what: body = "" } = check(line, LOG);
    addNote(data, AGENT_BRIDGE, { kind: "log", project, from, at, body });
  }
}

function addBoard(data: BoardData, json: Json, { name, reviews }: Home): void {
  const { coordinator } = check(json, BOARD);
  let project = name;
  for (const item of itemsOf(json, "tasks")) {
    const task = check(item, V1_TASK);
    addTask(data, v1Task(task, name, reviews?.get(task.id)), item);
    if (item.place === 0) project ??= task.project;
  }
  if (coordinator) data.coordinators.push({ project: projectOrNone(project), name: coordinator });
}

/** Archiving writes two files, so a kill in between leaves a task in both, and later in the archive twice. */
function addArchive(data: BoardData, json: Json, { name, reviews }: Home): void {
  const taken = new Set(data.tasks.map(({ id }) => id));
  const latest = new Map<unknown, number>();
  for (const { value, place } of itemsOf(json)) latest.set(Object(value).id, place);
  for (const item of itemsOf(json)) {
    const task = check(item, V1_TASK);
    if (taken.has(task.id) || latest.get(task.id) !== item.place) {
      data.notes.push("A task that is in the archive and on the board, or archived twice, counts once.");
      continue;
    }
    addTask(data, v1Task(task, name, reviews?.get(task.id)), item, { archived: true });
  }
}

/** Each entry starts a line with `[time] agent: `. What stands above the first was written by hand. */
function addContext(data: BoardData, { name, text }: TextFile, project: string | null): void {
  let line = 1;
  for (const part of text.replace(/\r\n?/g, "\n").split(/^(?=\[\d{4}-\d\d-\d\dT[\d:]+Z\] [^:\n]+:)/m)) {
    const where = `${name}, line ${line}`;
    const [, at, from, body = ""] = /^\[(\d{4}-\d\d-\d\dT[\d:]+Z)\] ([^:\n]+):(.*)/s.exec(part) ?? [];
    const note = at
      ? check({ value: { at, from, body: body.trim() }, where: () => where }, CONTEXT)
      : { body: check({ value: part.trim(), where: () => where }, words) };
    addNote(data, AGENT_BRIDGE, { kind: "convention", project, ...note });
    line += part.split("\n").length - 1;
  }
}

/** Without what file managers leave behind, such as `.DS_Store` and `._board.json`. */
function entriesOf(folder: string): string[] {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    return names.sort().map((name) => join(folder, name));
  } catch (error) {
    if (systemCodeOf(error) === "ENOENT" || systemCodeOf(error) === "ENOTDIR") return [];
    throw unreadable(folder, error);
  }
}
