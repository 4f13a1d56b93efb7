import { detailText } from "../../base/attempt-detail.ts";
import { blockedBy } from "../../board/inbox/dependencies.ts";
import { reviewerOf } from "../../board/model/lifecycle.ts";
import type { Task, ThreadEntry } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import { sharesCode } from "../../board/model/workflow.ts";
import { runAskingFor } from "../../board/runs/requests.ts";
import { questionOf, roundOf } from "../../board/tasks/calls.ts";
import { conditionOf, isPausedWorkflow } from "../../board/tasks/condition.ts";
import type { Context } from "../../context/context.ts";
import { PLAIN_DETAILS } from "../../results/common.ts";
import type { Shape } from "../../results/named.ts";
import { changedPaths, codeJson } from "./code-text.ts";
import { dependenciesJson } from "./dependencies-text.ts";
import { textOf } from "./read.ts";
import { chosenFor, worktreeOf } from "./run-options.ts";

/** A task as programs see it. These names are a public interface, unlike the stored record's. */
export async function taskJson(task: Task, context: Context): Promise<Shape<"Task">> {
  const summary = await taskSummaryJson(task, context);
  const thread = await eachJson(task.thread ?? [], (entry) => entryJson(entry, context));
  const delivery = { ...summary.delivery, attempts: task.attempts ?? [] };
  const dependencies = await dependenciesJson(task, context);
  const code = await codeJson(task, context);
  // In Node 20, each object that starts as a spread and then grows gets its own hidden classes, which fill a server's heap.
  return Object.assign(summary, {
    options: { ...chosenFor(task) },
    worktree: worktreeOf(task) ?? null,
    ...(runAskingFor(task, context.store.state) && (await openRequestJson(task, context))),
    body: await textOf(context, task.body),
    sentTo: (task.sentTo ?? task.to) || null,
    dependencies,
    code,
    ...(sharesCode(task, context.store.state) && { sharesCode: true }),
    landing: await landingJson(task, context),
    delivery,
    thread,
  });
}

async function openRequestJson(task: Task, context: Context): Promise<Pick<Shape<"Task">, "request">> {
  const { requestOf, requestJson } = await import("./requests.ts");
  const request = requestOf(task, context);
  return request ? { request: requestJson(request) } : {};
}

async function landingJson(task: Task, context: Context): Promise<Shape<"Task">["landing"]> {
  const { land, landing } = task;
  if (!land && !landing) return null;
  const { round = 0, check, hold, landed, mending = [] } = landing ?? {};
  return {
    ...{ mode: land?.mode ?? null, checks: land?.checks ?? [], round, hold: hold?.reason ?? null },
    check: check
      ? { ...check, log: (await import("../../runs/worktree/check-log.ts")).checkLogOf(task, context) }
      : null,
    conflicts: mending,
    landed: landed ? { mode: landed.mode, commit: landed.commit ?? null, branch: landed.branch ?? null } : null,
  };
}

/** A task in a list. */
export async function taskSummaryJson(task: Task, context: Context): Promise<Shape<"TaskSummary">> {
  const { id, status, subject, from, to, project, priority, permissions, holder, createdAt, updatedAt } = task;
  const waiting = task.notices.map(({ kind, to, status = "queued", hold }) => ({
    kind,
    to,
    status,
    reason: hold && detailText(hold.detail),
  }));
  const board = context.store.state;
  const condition = conditionOf(task) ?? (isPausedWorkflow(task, board) ? "paused" : undefined);
  return {
    id,
    status,
    ...(condition && { condition }),
    ...(runAskingFor(task, board) && { asking: true }),
    subject,
    from,
    to,
    project,
    branch: task.land?.branch ?? null,
    folder: workTreeOf(task, board) ?? null,
    priority,
    permissions,
    files: task.files ?? [],
    after: task.after ?? [],
    blockedBy: blockedBy(task),
    ...plainDetails(task),
    reviewer: reviewerOf(task) ?? null,
    round: roundOf(task),
    question: questionOf(task),
    runId: task.runId ?? null,
    workflowId: task.workflow ? id : (task.step?.workflow ?? null),
    holder: holder && status === "working" ? { name: holder.name, session: holder.session ?? null } : null,
    result: task.result === undefined ? null : await textOf(context, task.result),
    changedFiles: await changedPaths(task, context),
    ...(task.deniedCalls && { deniedCalls: task.deniedCalls }),
    origin: task.origin ? { source: task.origin.source, id: task.origin.id, details: task.origin.details ?? {} } : null,
    createdAt,
    updatedAt,
    delivery: { status: task.delivery, waiting },
  };
}

type PlainDetail = keyof typeof PLAIN_DETAILS;

function plainDetails(task: Task): Pick<Shape<"TaskSummary">, PlainDetail> {
  const names = Object.keys(PLAIN_DETAILS) as PlainDetail[];
  return Object.fromEntries(names.map((name) => [name, task[name] ?? null])) as ReturnType<typeof plainDetails>;
}

export async function entryJson({ left: _, run: __, ...entry }: ThreadEntry, context: Context) {
  return { ...entry, body: await textOf(context, entry.body) };
}

export async function listJson<Item, Json>(items: Item[], total: number, convert: (item: Item) => Promise<Json>) {
  return { tasks: await eachJson(items, convert), total };
}

/** One at a time, since each may open the journal. */
export async function eachJson<Item, Json>(items: Item[], convert: (item: Item) => Promise<Json>): Promise<Json[]> {
  const all = [];
  for (const item of items) all.push(await convert(item));
  return all;
}
