import { detailText } from "../../base/attempt-detail.ts";
import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import { SECOND } from "../../base/time.ts";
import { deadEndOf, describeUnmet, endingOf, stuckBehind } from "../../board/inbox/dependencies.ts";
import { inboxOf } from "../../board/inbox/inbox.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { mayAct } from "../../board/model/lifecycle.ts";
import {
  callsToAct,
  endsByItself,
  isOpen,
  isPersonsLimit,
  type NoticeKind,
  type Status,
  type Task,
} from "../../board/model/task.ts";
import { runAskingFor } from "../../board/runs/requests.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { statusesGiven } from "../../board/tasks/statuses-given.ts";
import { type Context, callerViewOf, isSandboxed, noteRead } from "../../context/context.ts";
import { courierPatience, looks } from "../../context/patience.ts";
import { plan } from "../../delivery/plan.ts";
import { itemsOf } from "../../delivery/step.ts";
import { taskHold } from "../../settings/limits.ts";
import { newestFirst } from "../../store/journal/history.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { requireTask } from "../items/find.ts";
import { onlyTask, show } from "../items/read.ts";

export interface WaitRequest {
  id?: string;
  /** Wait for this status and nothing else. */
  status?: Status;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

/** How the task stood when the journal had got this far. */
type Look = Pick<Task, "status" | "runId"> & { seq: number };

/** Returns the task once it has closed or needs the caller. */
export async function wait(context: Context, request: WaitRequest): Promise<Task> {
  const { store } = context;
  const { seq } = store.position;
  const { id, status, runId } = await requireTask(context, request.id ?? onlyTask(context), callerViewOf(context));
  const deadline = steadyNow() + (request.timeoutSeconds ?? Number.POSITIVE_INFINITY) * SECOND;
  let last: Look = { seq, status, runId };
  let lastTrouble: string | undefined;
  let strandedSince: number | undefined;
  let giveUpAt = Number.POSITIVE_INFINITY;
  await noteRead(context);

  for await (const _ of looks(context, request.signal, () => Math.min(deadline, giveUpAt))) {
    // Whoever has stopped listening must not acknowledge anything.
    if (request.signal?.aborted) break;
    // A server's other calls may move the board on while this one looks, so the position is taken first.
    const { seq } = store.position;
    const task = await requireTask(context, id, callerViewOf(context));
    const look = { seq, status: task.status, runId: task.runId };
    const stuck = stuckBehind(task, store.state);
    const isCallersMove = stuck !== undefined && mayAct(context.caller.actor.name, "cancel", stuck);
    const isOver = request.status
      ? await hasReached(task, request.status, last, context)
      : !isOpen(task) || isCallersMove || needsCaller(task, context);
    if (isOver) return show(context, id);
    last = look;
    if (!isOpen(look)) {
      throw new BridgeError(
        "CONFLICT",
        `Task ${id} is ${inWords(task.status)}, so it will not be ${inWords(request.status ?? "")}.`,
        `Run \`agentbridge show ${id}\`.`,
      );
    }

    const trouble = runAskingFor(task, store.state)
      ? `waits for the person to allow or deny something: \`agentbridge show ${id}\``
      : troubleOf(task, stuck);
    if (trouble && trouble !== lastTrouble) context.warn(`Task ${id} ${trouble}.`);
    lastTrouble = trouble;
    const now = steadyNow();
    if (now >= deadline) {
      throw new BridgeError(
        "TIMEOUT",
        `Task ${id} is still ${inWords(task.status)} after ${request.timeoutSeconds} s.${task.held ? ` It waits for ${describeUnmet(task)}.` : ""}`,
        trouble ? `Run \`agentbridge why ${id}\`.` : `Run \`agentbridge wait ${id}\` to go on waiting.`,
      );
    }
    // Every retry is due for a moment before its courier takes it, so only an unbroken stretch counts.
    strandedSince = isStranded(task, context) ? (strandedSince ?? now) : undefined;
    giveUpAt = strandedSince === undefined ? Number.POSITIVE_INFINITY : strandedSince + courierPatience(context);
    if (now >= giveUpAt) throw stranded(task);
  }
  throw new BridgeError("FAILED", "The wait was canceled.", `Run \`agentbridge wait ${id}\`.`);
}

function troubleOf({ notices, holder }: Task, stuck: Task | undefined): string | undefined {
  const deadEnd = stuck && deadEndOf(stuck);
  if (deadEnd) return `is stuck, as task ${deadEnd.taskId} ${endingOf(deadEnd)}`;
  const hold = notices.find((notice) => notice.hold && notice.hold.reason !== "backoff")?.hold;
  if (hold)
    return `${isPersonsLimit(hold) || endsByItself(hold) ? "waits, as" : "has not been delivered:"} ${detailText(hold.detail)}`;
  return holder?.left && "was left unfinished by a session that has ended";
}

function needsCaller(task: Task, context: Context): boolean {
  if (task.landing?.hold) return mayAct(context.caller.actor.name, "land", task);
  if (context.caller.actor.name === HUMAN && (isOutOfBudget(task, context) || isGivenUp(task))) return true;
  const item = inboxOf(callerViewOf(context), [task]).at(0);
  return (
    item !== undefined &&
    [item.reason, ...item.notices.map(({ kind }) => kind)].some((kind) => callsToAct(kind as NoticeKind))
  );
}

/** No more launches are tried until the person steps in. */
function isGivenUp({ notices }: Task): boolean {
  return notices.some(
    ({ kind, hold }) => callsToAct(kind) && (hold?.reason === "exhausted" || hold?.reason === "chain_limit"),
  );
}

/** Only the person can raise it. The board goes on saying that it is used up until a courier has looked. */
function isOutOfBudget(task: Task, { paths }: Context): boolean {
  return task.notices.some(({ hold }) => hold?.reason === "task_budget") && taskHold(task, paths) !== undefined;
}

/** A status can come and go between two looks, so the commits in between count too. */
async function hasReached(task: Task, status: Status, before: Look, { store }: Context): Promise<boolean> {
  if (task.status === status || before.status === status) return true;
  if (store.position.seq === before.seq) return false;
  const commits: BoardEvent[][] = [];
  for await (const { seq, events } of newestFirst(store.journal, store.position, () => {})) {
    if (seq <= before.seq) break;
    commits.push(events);
  }
  return statusesGiven(commits.reverse().flat(), { id: task.id, runId: before.runId }).includes(status);
}

function isStranded(task: Task, context: Context): boolean {
  const view = callerViewOf(context);
  if (view.board.runs.has(view.actor.session ?? "") || !isSandboxed(context)) return false;
  if (view.board.runs.get(task.runId ?? "")?.unattended) return !task.held;
  const due = plan(view, context).filter(
    ({ kind, at }) => kind === "launch" || (["wake", "land"].includes(kind) && at === 0),
  );
  return due.some((step) =>
    step.kind === "land" ? step.task === task.id : itemsOf(step).some((item) => item.about.id === task.id),
  );
}

function stranded({ id }: Task): BridgeError {
  return new BridgeError(
    "SANDBOXED",
    `Task ${id} is stored, but this command runs in a sandbox and cannot start the agent or the check that it needs.`,
    `Your host's next agentbridge hook or MCP server starts it; then run \`agentbridge wait ${id}\` again. With neither installed, run that outside the sandbox.`,
  );
}
