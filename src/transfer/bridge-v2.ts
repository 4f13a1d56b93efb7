import * as z from "zod/mini";
import { quoted } from "../base/text.ts";
import type { WholeEntry } from "../board/model/import-events.ts";
import { STATUSES } from "../board/model/task.ts";
import { addTask, type BoardData, emptyBoardData, type TaskItem } from "./board-data.ts";
import { embedded, label, list, looseName, nameFor, path, time, unset, words } from "./fields.ts";
import { AGENT_BRIDGE, addGoal, addNote, foreignTask, ignoreWakeCommand, projectOrNone } from "./foreign.ts";
import { badRecord, check, itemsOf, type Json } from "./json.ts";
import { Stash } from "./stash.ts";

export const V2_FORMAT = "agent-bridge-v2-export";

/** Some columns hold SQLite's own timestamps, which are UTC without saying so. */
const sqlTime = z.pipe(
  z.pipe(
    z.string(),
    z.transform((text) => text.replace(/^\d{4}-\d\d-\d\d[ T][\d:]+$/, "$&Z")),
  ),
  time,
);

const table = <Shape extends z.core.$ZodLooseShape>(columns: Shape) => z._default(z.array(z.object(columns)), []);

const EXPORT = z.object({
  projects: table({ id: looseName, path: unset(path) }),
  agents: table({
    name: looseName,
    capabilities_json: unset(embedded(list(label, 50))),
    launch_argv_json: unset(embedded(z.array(z.unknown()))),
  }),
  metadata: table({ key: z.string(), value: words, updated_at: sqlTime }),
});
type Export = z.output<typeof EXPORT>;

// The rows of the tables that may be too long for memory.
const TASK = z.object({
  id: label,
  project_id: unset(looseName),
  sender: looseName,
  assignee: unset(looseName),
  state: z.enum(STATUSES),
  subject: words,
  body: unset(words),
  priority: unset(z.number()),
  created_at: sqlTime,
  updated_at: unset(sqlTime),
});
const EVENT = z.object({
  id: z.number(),
  task_id: label,
  kind: label,
  actor: looseName,
  created_at: sqlTime,
  payload_json: unset(embedded(z.object({ body: unset(words) }))),
});
const DEPENDENCY = z.object({ task_id: label, depends_on_task_id: label });
const ARTIFACT = z.object({ task_id: label, path });

const LOG = embedded(z.object({ agent: looseName, project_id: unset(looseName), what: words }));
const KINDS = new Map([
  ["request_review", "review"],
  ["done", "result"],
]);

export function readV2(json: Json): BoardData {
  const tables = check(json, EXPORT);
  const data = emptyBoardData("agent-bridge-v2");
  addTasks(data, json);
  addMetadata(data, tables, json);
  for (const { id, path } of tables.projects) if (projectOrNone(id)) data.projects.push({ name: id, root: path });
  for (const { name, capabilities_json: skills, launch_argv_json: command } of tables.agents) {
    data.agents.push({ name, skills });
    if (command?.length) ignoreWakeCommand(data, name);
  }
  return data;
}

function addTasks(data: BoardData, json: Json): void {
  const events = rowsByTask(json, "task_events", EVENT);
  const dependencies = rowsByTask(json, "task_dependencies", DEPENDENCY);
  const artifacts = rowsByTask(json, "task_artifacts", ARTIFACT);
  const sentAt = new Map<TaskItem, number>();
  for (const item of itemsOf(json, "tasks")) {
    const row = check(item, TASK);
    const { id, state: status, subject, body, priority } = row;
    const history = events.take(id).sort((a, b) => a.id - b.id);
    const task = {
      id,
      status,
      subject,
      body,
      from: row.sender,
      to: row.assignee,
      project: projectOrNone(row.project_id),
      createdAt: row.created_at,
      updatedAt: row.updated_at,
      resumeAt: status === "input_required" ? ("working" as const) : undefined,
      after: dependencies.take(id).map(({ depends_on_task_id }) => depends_on_task_id),
      changedFiles: artifacts.take(id).map(({ path }) => path),
      thread: history.flatMap(entryOf),
    };
    const record = foreignTask(AGENT_BRIDGE, task, priority ? { priority: String(priority) } : {});
    sentAt.set(addTask(data, record, item), history[0]?.id ?? 0);
  }
  for (const rows of [events, dependencies, artifacts]) rows.refuseLeftovers();
  // The table is in the order of its random ids, and many tasks are sent within one second.
  data.tasks.sort((a, b) => (sentAt.get(a) ?? 0) - (sentAt.get(b) ?? 0));
}

function rowsByTask<Row extends { task_id: string }>(json: Json, table: string, schema: z.ZodMiniType<Row>) {
  const rows = new Stash<Row>();
  // A row's slot is its place in the table. Each names its task's row before it, which is smaller than a list for each task.
  const last = new Map<string, number>();
  const before: (number | undefined)[] = [];
  for (const item of table in Object(json.value) ? itemsOf(json, table) : []) {
    const row = check(item, schema);
    before.push(last.get(row.task_id));
    last.set(row.task_id, rows.put(row));
  }
  return {
    take(task: string): Row[] {
      const taken: Row[] = [];
      for (let slot = last.get(task); slot !== undefined; slot = before[slot]) taken.push(rows.get(slot));
      last.delete(task);
      return taken.reverse();
    },
    refuseLeftovers(): void {
      const [first] = last;
      if (first) throw badRecord(json.where(table, first[1]), `there is no task ${quoted(first[0])} in the file`);
    },
  };
}

/** As on our own board, neither the sending nor a claim without words is part of the thread. */
function entryOf({ kind, actor, created_at, payload_json }: z.output<typeof EVENT>): WholeEntry[] {
  const action = nameFor(kind.replace(/^task\./, "")) ?? "comment";
  const body = payload_json?.body ?? "";
  if (action === "created" || (action === "claim" && body === "")) return [];
  return [{ kind: KINDS.get(action) ?? action, by: actor, at: created_at, body }];
}

function addMetadata(data: BoardData, { metadata }: Export, json: Json): void {
  for (const [index, { key, value, updated_at: at }] of metadata.entries()) {
    const cell: Json = { value, where: () => json.where("metadata", index, "value") };
    const [kind, ...rest] = key.split(":");
    const project = projectOrNone(nameFor(rest.join(":")));
    if (kind === "goal") addGoal(data, project, value);
    if (kind === "context") addNote(data, AGENT_BRIDGE, { kind: "convention", project, body: value, at });
    if (kind === "coordinator" && value) data.coordinators.push({ project, name: check(cell, looseName) });
    if (kind === "log") {
      const { agent: from, project_id, what: body } = check(cell, LOG);
      addNote(data, AGENT_BRIDGE, { kind: "log", project: projectOrNone(project_id), from, body, at });
    }
  }
}
