import * as z from "zod/mini";
import { BridgeError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import { isoTime } from "../base/time.ts";
import type { WholePost, WholeTask } from "../board/model/import-events.ts";
import { addPost, addTask, type BoardData, emptyBoardData, type Frame, type Marks } from "./board-data.ts";
import { check, itemsOf, type Json } from "./json.ts";
import { EXPORT, POST, TASK } from "./own-records.ts";

export const OWN_FORMAT = "agentbridge-export";
/** Raise this with any change that an older release would misread. */
const FORMAT_VERSION = 1;

export function readOwn(json: Json): BoardData {
  const { version } = check(json, z.object({ version: z.int() }));
  if (version > FORMAT_VERSION) {
    throw new BridgeError(
      "NEWER_FORMAT",
      `${json.where("version")}: the export has version ${version}, but this agentbridge reads up to ${FORMAT_VERSION}. Nothing was stored.`,
      "Upgrade agentbridge, then repeat the command.",
    );
  }
  const data = { ...emptyBoardData("agentbridge"), ...check(json, EXPORT) };
  for (const item of itemsOf(json, "tasks")) {
    const { archived, noWake, open, ...record } = check(item, TASK);
    addTask(data, { ...record, unassigned: open }, item, { archived, noWake });
  }
  for (const item of itemsOf(json, "posts")) {
    const { archived, ...record } = check(item, POST);
    addPost(data, record, item, { archived });
  }
  return data;
}

export interface Outgoing<Whole> extends Marks {
  record: Whole;
}

/** One JSON value with a record on each line, so that it suits `jq`, `grep` and `diff` alike. */
export function* ownLines(
  { nextId, projects, agents, coordinators, advisors, rounds }: Frame,
  tasks: Iterable<Outgoing<WholeTask>>,
  posts: Iterable<Outgoing<WholePost>>,
): Generator<string> {
  const header = { format: OWN_FORMAT, version: FORMAT_VERSION, exportedAt: isoTime(Date.now()), nextId };
  yield `${JSON.stringify(header).slice(0, -1)},`;
  for (const [name, records] of Object.entries<object[]>({ projects, agents, coordinators, advisors, rounds }))
    yield* listLines(name, records, (record) => record);
  yield* listLines("tasks", tasks, (item) => fieldsOf(item, TASK.shape, { open: item.record.unassigned }));
  yield* listLines("posts", posts, (item) => fieldsOf(item, POST.shape), "]}");
}

function* listLines<Item>(name: string, items: Iterable<Item>, recordOf: (item: Item) => object, end = "],") {
  yield `"${name}":[`;
  let line: string | undefined;
  for (const item of items) {
    if (line) yield `${line},`;
    // Escaped, control characters are the same value and cannot drive a terminal.
    line = printable(JSON.stringify(recordOf(item)));
  }
  if (line) yield line;
  yield end;
}

function fieldsOf({ record, archived, noWake }: Outgoing<object>, shape: object, renamed?: object): object {
  const all: Record<string, unknown> = {
    ...record,
    ...renamed,
    archived: archived || undefined,
    noWake: noWake || undefined,
  };
  return Object.fromEntries(Object.keys(shape).map((field) => [field, all[field]]));
}
