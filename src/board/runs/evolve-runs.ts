import { HUMAN, SYSTEM } from "../../base/names.ts";
import { keepText } from "../../base/text.ts";
import { SECOND, timeOf } from "../../base/time.ts";
import { addAttempt, findNotice, raise } from "../inbox/evolve-delivery.ts";
import { type Board, taskInPlay } from "../model/board.ts";
import type { EventContext } from "../model/events.ts";
import { isOnItsWay } from "../model/landing.ts";
import { type Job, type Run, tasksOfRun, usageOf } from "../model/run.ts";
import type { RunEvent } from "../model/run-events.ts";
import { optionsIn, optionsOf } from "../model/run-options.ts";
import { type Hold, isOpen, lastReport, type Task } from "../model/task.ts";
import { isOver, isWatched } from "../model/task-table.ts";
import { sumUsage, type Usage } from "../model/usage.ts";
import { applyMove } from "../tasks/move.ts";
import { noteFirstAssignee } from "../tasks/note-history.ts";
import { far } from "../team/elsewhere.ts";
import { beginAsking, endAsking } from "./requests.ts";

type EventOf<Type> = Extract<RunEvent, { type: Type }>;

/** Returns a run that has ended, for the archive. */
export function evolveRun(board: Board, event: RunEvent, context: EventContext): Run | undefined {
  if (event.type === "run.started") return void startRun(board, event.run, context);
  const run = board.runs.get(event.run);
  if (!run) return;
  const task = taskOfJob(run, board);
  switch (event.type) {
    case "run.adopted":
      run.supervisor = event.supervisor;
      run.unattended = undefined;
      openSession(board, run, context);
      return;
    case "run.admitted":
      run.queued = run.hold = undefined;
      if (!task) return;
      applyMove(task, "admitRun");
      task.holder = { name: run.agent, session: run.id, since: context.at };
      return;
    case "run.launched":
      run.launched = { folder: event.folder, level: event.level };
      run.conversation = undefined;
      run.workingSince ??= context.at;
      noteWorktree(board, run, event.worktree);
      if (!task) return;
      task.delivery = "wake_launched";
      addAttempt(task, { channel: "launch", outcome: "launch_started", at: context.at, to: run.agent, detail: run.id });
      return;
    case "run.identified":
      run.conversation = event.conversation;
      return;
    case "run.asked":
      beginAsking(board, run, event.task, context);
      return;
    case "run.answered":
      endAsking(board, run, context);
      return;
    case "run.listening":
      run.listens = true;
      return;
    case "run.moved": {
      coolDown(board, run, event, context);
      Object.assign(run, { agent: event.agent, queued: true, conversation: undefined, listens: undefined });
      Object.assign(run, { context: undefined, peakPercent: undefined, workingSince: undefined });
      run.tries = [...(run.tries ?? []), event.left];
      openSession(board, run, context);
      if (!task) return;
      applyMove(task, "requeueRun");
      const { to: before } = task;
      Object.assign(task, { to: event.agent, holder: undefined, delivery: "queued" });
      noteFirstAssignee(task, before);
      return;
    }
    case "run.held":
      return void holdRun(board, run, event.hold, context);
    case "run.canceled":
      run.canceled ??= event.reason;
      return;
    case "run.ended":
      return endRun(board, run, event, context);
    case "run.kept":
      return;
  }
}

/** The task that a run was asked to do, unless it has been closed or given to somebody else. */
export function taskOfJob({ id, job }: Run, board: Board): Task | undefined {
  const task = job && board.tasks.get(job.task);
  return task?.runId === id && isOpen(task) ? task : undefined;
}

function startRun(board: Board, started: Run<string>, context: EventContext): void {
  const { id, agent, project, workTree, permissions, chain, depth, items, parent, queued, unattended } = started;
  const { supervisor, job, options, isReview, queuedAt, machine } = started;
  const run: Run = {
    ...{ id, agent, project, workTree, permissions, chain, depth, items, parent, queued, supervisor, machine },
    unattended: job && unattended,
    job: job && keepJob(job, context),
    options,
    isReview,
    queuedAt,
    createdAt: context.at,
  };
  board.runs.set(id, run);
  openSession(board, run, context);
  const asker = board.runs.get(parent ?? "");
  if (asker && asker !== run) asker.children = [...(asker.children ?? []), id];
  const asked = job && board.tasks.get(job.task);
  if (asked) giveTo(run, job, asked);

  const chains = new Set([chain]);
  for (const item of items) {
    const task = taskInPlay(board, item.task);
    const notice = task && findNotice(task, item);
    // A retry belongs to the chain that its first launch started.
    if (notice) notice.chain ??= chain;
    if (notice?.chain) chains.add(notice.chain);
    const cause = notice && !notice.launches ? task.thread?.[notice.entry ?? -1] : undefined;
    if (cause?.kind === "handoff" && cause.by === SYSTEM) run.takenOverFrom ??= cause.left;
  }
  if (!job) for (const used of chains) board.chains.set(used, (board.chains.get(used) ?? 0) + 1);
}

/** No session is told of the task, since it is this run's alone. It keeps the options for the runs that come after. */
function giveTo({ id, machine }: Run, job: Job<string>, task: Task): void {
  const notices = task.notices.filter(({ kind }) => kind === "comment");
  Object.assign(task, { runId: id, notices, options: optionsIn(job) });
  if (task.step) task.step = { ...task.step, run: id };
  else task.lastAsk = machine ? far(id, machine) : id;
}

/** It gives up its place meanwhile. Of all the runs that meet the day's budget, the first tells the person. */
function holdRun(board: Board, run: Run, hold: Hold | undefined, context: EventContext): void {
  const isNews =
    hold?.reason === "daily_budget" && ![...board.runs.values()].some((one) => one.hold?.reason === hold.reason);
  run.hold = hold;
  const task = taskOfJob(run, board);
  if (!task) return;
  task.notices = task.notices.filter(({ kind }) => kind !== "held");
  if (!hold) return;
  run.queued = true;
  applyMove(task, "requeueRun");
  task.holder = undefined;
  if (!isNews) return;
  task.thread = [
    ...(task.thread ?? []),
    { kind: "held", by: context.actor.name, at: context.at, body: `It waits, as ${hold.detail}.` },
  ];
  raise(task, { kind: "held", to: HUMAN, entry: task.thread.length - 1 }, context);
}

function tasksWith(run: Run, board: Board): Task[] {
  return tasksOfRun(run).flatMap((id) => board.tasks.get(id) ?? []);
}

function noteWorktree(board: Board, run: Run, path: string | undefined): void {
  for (const task of path ? tasksWith(run, board) : []) {
    task.runWorktree = path;
    if (task.landing?.stint) task.landing = { ...task.landing, stint: undefined };
  }
}

/** A budget is for the task, or every retry and round of review would get all of it again. */
function noteSpending(board: Board, run: Run, usage: Usage, { at }: EventContext): void {
  const seconds = Math.max(0, timeOf(at) - timeOf(run.createdAt) - (run.waitedMs ?? 0)) / SECOND;
  for (const task of tasksWith(run, board).filter(isOpen)) {
    if (!task.options?.budget || !optionsOf(run).budget) continue;
    task.spent = { usage: sumUsage(task.spent?.usage, usage), seconds: (task.spent?.seconds ?? 0) + seconds };
  }
}

function keepJob(job: Job<string>, { seq, offset, event }: EventContext): Job {
  const keep = (field: "systemPrompt" | "schema") =>
    job[field] && keepText(job[field], { seq, offset, event, path: ["run", "job", field] });
  return { ...job, systemPrompt: keep("systemPrompt"), schema: keep("schema") };
}

function openSession(board: Board, { id, agent, project, machine }: Run, { heardAt }: EventContext): void {
  board.sessions.set(id, { id, name: agent, via: "launch", project: project || undefined, seenAt: heardAt, machine });
}

function coolDown(
  board: Board,
  { agent }: Run,
  { coolUntil }: { coolUntil?: string },
  { heardAt }: EventContext,
): void {
  if (coolUntil) board.agents.set(agent, { ...board.agents.get(agent), name: agent, coolUntil, cooledAt: heardAt });
}

function endRun(board: Board, run: Run, event: EventOf<"run.ended">, context: EventContext): Run {
  const { type: _, run: id, coolUntil: __, ...end } = event;
  endAsking(board, run, context);
  board.runs.delete(id);
  board.sessions.delete(id);
  run.listens = undefined;
  coolDown(board, run, event, context);
  const task = run.job && board.tasks.get(run.job.task);
  const isAnswered =
    task?.runId === id && (["completed", "review_requested"].includes(task.status) || isOnItsWay(task));
  run.end = { ...end, at: context.at, answer: isAnswered ? (lastReport(task)?.body ?? "") : undefined };
  if (isAnswered) task.delivery = "acknowledged";
  // It is its reviewer's now, or the board's.
  if (isAnswered && isOpen(task)) task.runId = undefined;
  // Format 1 named a worktree only here.
  noteWorktree(board, run, end.worktree?.path);
  // A closed task's worktree is cleared away only once no run works there.
  for (const owner of board.tasks.where((one) => one.runWorktree === run.workTree && !isOpen(one), isOver))
    owner.landing = { ...owner.landing, due: true };

  const usage = sumUsage(run.delegated, usageOf(run));
  noteSpending(board, run, usage, context);
  const parent = board.runs.get(run.parent ?? "");
  if (parent) parent.delegated = sumUsage(parent.delegated, usage);
  // What a run has dispatched may outlive it, but only if it has ended well.
  for (const child of end.status === "completed" ? [] : board.runs.values()) {
    if (child.parent === id) child.canceled ??= `${id}, which asked for it, has ended as ${end.status}`;
  }
  if (board.chains.size > 0) forgetChains(board);
  return run;
}

function forgetChains(board: Board): void {
  const inUse = new Set<string | undefined>([...board.runs.values()].map(({ chain }) => chain));
  for (const { task } of board.tasks.batches(isWatched)) {
    const { notices, held } = task;
    // A loop must not get a fresh allowance by way of a task that waits for another.
    inUse.add(held?.chain);
    for (const { chain } of notices) inUse.add(chain);
  }
  for (const chain of board.chains.keys()) if (!inUse.has(chain)) board.chains.delete(chain);
}
