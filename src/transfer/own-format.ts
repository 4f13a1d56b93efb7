import * as z from "zod/mini";
import { BridgeError } from "../base/errors.ts";
import { printable } from "../base/text.ts";
import { isoTime } from "../base/time.ts";
import type { BoardData, Item } from "./board-data.ts";
import { check, type Json } from "./json.ts";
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
  const { tasks, posts, ...rest } = check(json, EXPORT);
  return {
    format: "agentbridge",
    ...rest,
    tasks: tasks.map(({ archived, noWake, open, ...record }, index) => ({
      record: { ...record, unassigned: open },
      archived,
      noWake,
      where: () => json.where("tasks", index),
    })),
    posts: posts.map(({ archived, ...record }, index) => ({
      record,
      archived,
      where: () => json.where("posts", index),
    })),
    notes: [],
  };
}

/** One JSON value with a record on each line, so that it suits `jq`, `grep` and `diff` alike. */
export function* ownLines(data: BoardData): Generator<string> {
  const { nextId, projects, agents, coordinators, advisors, rounds } = data;
  const header = { format: OWN_FORMAT, version: FORMAT_VERSION, exportedAt: isoTime(Date.now()), nextId };
  yield `${JSON.stringify(header).slice(0, -1)},`;
  const tasks = data.tasks.map((item) => fieldsOf(item, TASK.shape, { open: item.record.unassigned }));
  const posts = data.posts.map((item) => fieldsOf(item, POST.shape));
  const lists = Object.entries<object[]>({ projects, agents, coordinators, advisors, rounds, tasks, posts });
  for (const [name, records] of lists) {
    yield `"${name}":[`;
    // Escaped, control characters are the same value and cannot drive a terminal.
    for (const [index, record] of records.entries())
      yield printable(JSON.stringify(record)) + (index < records.length - 1 ? "," : "");
    yield name === lists.at(-1)?.[0] ? "]}" : "],";
  }
}

function fieldsOf({ record, archived, noWake }: Item<object>, shape: object, renamed?: object): object {
  const all: Record<string, unknown> = {
    ...record,
    ...renamed,
    archived: archived || undefined,
    noWake: noWake || undefined,
  };
  return Object.fromEntries(Object.keys(shape).map((field) => [field, all[field]]));
}
