import * as z from "zod/mini";
import { quoted } from "../base/text.ts";
import type { WholeEntry } from "../board/model/import-events.ts";
import { STATUSES } from "../board/model/task.ts";
import { type BoardData, emptyBoardData } from "./board-data.ts";
import { embedded, label, list, looseName, nameFor, path, time, unset, words } from "./fields.ts";
import { AGENT_BRIDGE, addGoal, addNote, foreignTask, groupBy, ignoreWakeCommand, projectOrNone } from "./foreign.ts";
import { badRecord, check, type Json } from "./json.ts";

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
  tasks: z.array(
    z.object({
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
    }),
  ),
  task_events: table({
    id: z.number(),
    task_id: label,
    kind: label,
    actor: looseName,
    created_at: sqlTime,
    payload_json: unset(embedded(z.object({ body: unset(words) }))),
  }),
  task_dependencies: table({ task_id: label, depends_on_task_id: label }),
  task_artifacts: table({ task_id: label, path }),
  metadata: table({ key: z.string(), value: words, updated_at: sqlTime }),
});
type Export = z.output<typeof EXPORT>;

const LOG = embedded(z.object({ agent: looseName, project_id: unset(looseName), what: words }));
const KINDS = new Map([
  ["request_review", "review"],
  ["done", "result"],
]);

export function readV2(json: Json): BoardData {
  const tables = check(json, EXPORT);
  const data = emptyBoardData("agent-bridge-v2");
  addTasks(data, tables, json);
  addMetadata(data, tables, json);
  for (const { id, path } of tables.projects) if (projectOrNone(id)) data.projects.push({ name: id, root: path });
  for (const { name, capabilities_json: skills, launch_argv_json: command } of tables.agents) {
    data.agents.push({ name, skills });
    if (command?.length) ignoreWakeCommand(data, name);
  }
  return data;
}

function addTasks(data: BoardData, tables: Export, json: Json): void {
  const ids = new Set(tables.tasks.map(({ id }) => id));
  for (const name of ["task_events", "task_dependencies", "task_artifacts"] as const) {
    for (const [index, { task_id }] of tables[name].entries()) {
      if (!ids.has(task_id))
        throw badRecord(json.where(name, index), `there is no task ${quoted(task_id)} in the file`);
    }
  }
  const byTask = <Row extends { task_id: string }>(rows: Row[]) => groupBy(rows, ({ task_id }) => task_id);
  const events = byTask(tables.task_events.toSorted((a, b) => a.id - b.id));
  const dependencies = byTask(tables.task_dependencies);
  const artifacts = byTask(tables.task_artifacts);
  // The table is in the order of its random ids, and many tasks are sent within one second.
  const sentAt = ({ id }: { id: string }) => events.get(id)?.[0]?.id ?? 0;
  for (const [index, row] of [...tables.tasks.entries()].sort(([, a], [, b]) => sentAt(a) - sentAt(b))) {
    const { id, state: status, subject, body, priority } = row;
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
      after: dependencies.get(id)?.map(({ depends_on_task_id }) => depends_on_task_id),
      changedFiles: artifacts.get(id)?.map(({ path }) => path),
      thread: events.get(id)?.flatMap(entryOf) ?? [],
    };
    const record = foreignTask(AGENT_BRIDGE, task, priority ? { priority: String(priority) } : {});
    data.tasks.push({ record, where: () => json.where("tasks", index) });
  }
}

/** As on our own board, neither the sending nor a claim without words is part of the thread. */
function entryOf({ kind, actor, created_at, payload_json }: Export["task_events"][number]): WholeEntry[] {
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
