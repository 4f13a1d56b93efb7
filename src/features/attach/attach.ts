// The person takes a task over from its run.

import { isatty } from "node:tty";
import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import { suggest } from "../../base/suggestion.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isAllowedFrom } from "../../board/model/lifecycle.ts";
import { isRunId, type Run, tasksOfRun } from "../../board/model/run.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { leftUndone } from "../../board/runs/end-on-board.ts";
import { moveTask } from "../../board/tasks/move.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { act, type Context, callerViewOf, dispatch } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { runsNewestFirst } from "../../store/run-shards.ts";
import type { Call } from "../../verbs/verb.ts";
import { requireTask } from "../items/find.ts";
import { requireRun } from "../items/find-run.ts";
import { taskJson } from "../items/task-json.ts";
import { isThePerson } from "../items/terms.ts";
import { awaitRun } from "../runs/await-run.ts";
import { openWindow, windowFor } from "./window.ts";

export async function attach(context: Context, { id }: { id: string }, { signal }: Call): Promise<Reply> {
  if (!isThePerson(context))
    throw new BridgeError(
      "NOT_ALLOWED",
      "Only the person can take a run over.",
      "Ask them to run it in their own terminal.",
    );
  const { task, run } = await find(id, context);
  refuseUnfit(task, run);
  // Nothing is stopped for a window that could not open.
  await windowFor(task, run, context);
  if (!isatty(0) || !isatty(1))
    throw new BridgeError(
      "BAD_INPUT",
      "attach opens a window, and so needs a terminal.",
      "Run it with no pipe or redirection.",
    );

  const others = await takeOver(task.id, run, context);
  await openWindow(await requireTask(context, task.id, callerViewOf(context)), run, context, signal);
  await context.store.refresh();
  return afterwards(await requireTask(context, task.id, callerViewOf(context)), others, context);
}

async function find(id: string, context: Context): Promise<{ task: Task; run: Run }> {
  const view = callerViewOf(context);
  if (isRunId(id)) {
    const run = await requireRun(context, id);
    const [held] = view.board.tasks.where(({ holder }) => holder?.session === run.id);
    return { run, task: held ?? (await requireTask(context, tasksOfRun(run)[0] ?? "", view)) };
  }
  const task = await requireTask(context, id, view);
  const agent = task.takenFrom ?? task.to;
  for await (const run of runsNewestFirst(context.store)) {
    if (Date.parse(run.createdAt ?? "") < Date.parse(task.createdAt) && run.end && task.holder?.session !== run.id)
      break;
    const isOwn = task.holder?.session === run.id || tasksOfRun(run).includes(task.id);
    if (isOwn && run.agent === agent && (run.conversation || !run.end)) return { task, run };
  }
  throw new BridgeError(
    "NOT_FOUND",
    `No run has left a conversation about task ${task.id}.`,
    `Run \`agentbridge why ${task.id}\`.`,
  );
}

function refuseUnfit(task: Task, run: Run): void {
  const { id, status, step, held } = task;
  const refuse = (message: string, command: string) =>
    new BridgeError("CONFLICT", message, `Run \`agentbridge ${command}\`.`);
  const workflow = task.workflow ? id : step?.workflow;
  if (workflow)
    throw refuse(
      `Task ${id} is in the hands of workflow ${workflow}, so it cannot be taken over.`,
      `workflow show ${workflow}`,
    );
  if (!isAllowedFrom("attach", status) || held)
    throw refuse(
      `Task ${id} ${held ? "waits for other tasks" : `is ${inWords(status)}`}, so it cannot be taken over.`,
      isOpen(task) ? `why ${id}` : `reopen ${id} --no-wake`,
    );
  if (run.machine) throw refuse(`${run.id} is on ${run.machine}, which has its conversation.`, `why ${id}`);
  if (!run.conversation)
    throw refuse(`${run.id} has ${run.end ? "left no conversation" : "no conversation yet"}.`, `runs show ${run.id}`);
}

/** Returns the other tasks that the stopped run leaves. One commit does both, so that no other run starts in between. */
async function takeOver(id: string, run: Run, context: Context): Promise<string[]> {
  const { others, stopped } = await act(context, async (view) => {
    const task = await requireTask(context, id, view);
    refuseUnfit(task, run);
    const runs = [...view.board.runs.values()].filter(
      (one) => one.id === run.id || one.id === task.holder?.session || tasksOfRun(one).includes(id),
    );
    const reason = `the person has taken task ${id} over`;
    const isTaken = task.status === "working" && task.holder?.name === HUMAN;
    const events: BoardEvent[] = [
      ...(isTaken ? [] : [moveTask(task, "attach")]),
      ...runs.map((one): BoardEvent => ({ type: "run.canceled", run: one.id, reason })),
    ];
    const left = runs.flatMap((one) => leftUndone(one, view.board)).filter((other) => other.id !== id);
    return { events, stopped: runs.map((one) => one.id), others: left.map((other) => other.id) };
  });
  await dispatch(context);
  // A host lets only one process write a conversation.
  for (const one of stopped) await awaitRun(context, one, {});
  return others;
}

function afterwards(task: Task, others: string[], context: Context): Reply {
  const { id, status, takenFrom } = task;
  const json = () => taskJson(task, context);
  const left =
    others.length > 0 ? [`The run has also left ${namedTasks(others)}, which \`agentbridge wake\` starts again.`] : [];
  if (status !== "working" || task.holder?.name !== HUMAN)
    return { parts: [`Task ${id} is ${inWords(status)}.`, ...left], json };
  return {
    parts: [`Task ${id} is yours.`, ...left],
    more: `\`agentbridge release ${id}\` gives it back to ${takenFrom}, and \`agentbridge attach ${id}\` opens the window again.`,
    next: suggest("done", id),
    json,
  };
}
