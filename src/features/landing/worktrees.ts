import { existsSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import { SYSTEM } from "../../base/names.ts";
import { suggest } from "../../base/suggestion.ts";
import { count, oneLine, sizeText } from "../../base/text.ts";
import { SECOND } from "../../base/time.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { type Context, callerViewOf, isSandboxed, scopeOf } from "../../context/context.ts";
import { looks } from "../../context/patience.ts";
import { removeWorktree } from "../../landing/clear.ts";
import { taskOf } from "../../landing/tidy.ts";
import { holdWord } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { Ledger } from "../../runs/worktree/ledger.ts";
import { openWorktree } from "../../runs/worktree/open.ts";
import { besideChange, occupantOf } from "../../runs/worktree/release.ts";
import { stateFolder } from "../../settings/state-folder.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { namesIn } from "../../system/files.ts";
import type { Call } from "../../verbs/verb.ts";
import { bytesIn, discardSpares, sparesIn } from "../../worktree/pool/slots.ts";
import { requireTask } from "../items/find.ts";

const DRIVER_PATIENCE = 20 * SECOND;

export async function listWorktrees(context: Context, { all }: { all?: boolean }): Promise<Reply<Shape<"Worktrees">>> {
  const state = stateFolder(context);
  const isShown = scopeOf(context, all);
  const worktrees: Shape<"Worktrees">["worktrees"] = [];
  for (const ledger of Ledger.all(state).filter(holdsWork)) {
    const task = await taskOf(ledger, context);
    if (task ? !isShown(task) : !all) continue;
    const isThere = existsSync(ledger.folder);
    const bytes = bytesIn(isThere ? ledger.folder : ledger.home);
    const reason = await reasonFor(task, ledger, context);
    worktrees.push({
      taskId: ledger.facts.task,
      subject: task?.subject ?? null,
      status: task?.status ?? null,
      project: task?.project ?? null,
      checkout: ledger.facts.target.checkout,
      branch: ledger.facts.target.branch ?? null,
      path: isThere ? ledger.folder : null,
      bytes,
      reason,
    });
  }
  worktrees.sort((a, b) => Number(a.taskId) - Number(b.taskId));
  const spares = sparesIn(state);
  const spare = { count: spares.length, bytes: spares.reduce((sum, { home }) => sum + bytesIn(home), 0) };
  const rows = worktrees.map(({ taskId, bytes, reason, path }) => [
    taskId,
    sizeText(bytes),
    reason,
    oneLine(path ?? "saved"),
  ]);
  const plain = rows.map(([id, size, reason, path]) => `Task ${id}, ${size}, ${reason}: ${path}`);
  return {
    parts: [rows.length > 0 ? { header: ["TASK", "SIZE", "WHY", "WHERE"], rows, plain } : "No task has a worktree."],
    more:
      spare.count > 0
        ? `${count(spare.count, "spare one")} for the next tasks: ${sizeText(spare.bytes)}. \`agentbridge worktree remove --spare\` frees that.`
        : undefined,
    json: () => ({ worktrees, spare }),
  };
}

function holdsWork(ledger: Ledger): boolean {
  const { worktree, stint, isPassedOn } = ledger.facts;
  return Boolean(worktree || (ledger.hasChange && !stint && !isPassedOn) || namesIn(ledger.kept).length > 0);
}

async function reasonFor(task: Task | undefined, ledger: Ledger, context: Context): Promise<string> {
  if (!task) return "it is of another board";
  if (task.landing?.hold) return `its task is ${holdWord(task)}`;
  if (isOpen(task)) return `its task is ${inWords(task.status)}`;
  if (ledger.hasChange) return "its change has not landed";
  const hasMore = !ledger.facts.worktree || (await besideChange(ledger, context)).length > 0;
  return (
    occupantOf(ledger, context) ??
    (hasMore ? "it has ignored files or commits" : "it goes within a day of your leaving it")
  );
}

type Found = Reply<{ taskId: string; path: string }>;

export async function showPath(context: Context, { id }: { id: string }): Promise<Found> {
  const { task, ledger } = await requireLedger(context, id);
  if (existsSync(ledger.folder))
    return { parts: [ledger.folder], json: () => ({ taskId: task.id, path: ledger.folder }) };
  throw new BridgeError(
    "NOT_FOUND",
    `The worktree of task ${task.id} has been removed.`,
    `Run \`agentbridge worktree restore ${task.id}\`.`,
  );
}

export async function remove(
  context: Context,
  { id, spare }: { id?: string; spare?: boolean },
): Promise<Reply<{ taskId?: string; removed: number }>> {
  refuseConfined(context);
  if ((id === undefined) !== Boolean(spare))
    throw new BridgeError(
      "BAD_INPUT",
      "worktree remove needs either a task's id or --spare.",
      "Run `agentbridge worktree list`.",
    );
  if (id === undefined) {
    const removed = discardSpares(stateFolder(context), true);
    return { parts: [`Removed ${count(removed, "spare worktree")}.`], json: () => ({ removed }) };
  }
  const { task, ledger } = await onceLetGo(context, id);
  const isBusy = task.landing?.driver || (isOpen(task) && !task.landing?.hold);
  const obstacle = isBusy
    ? isOpen(task)
      ? `its task is ${inWords(task.status)}`
      : "the board is still at work in it"
    : occupantOf(ledger, context);
  if (obstacle)
    throw new BridgeError(
      "CONFLICT",
      `The worktree of task ${task.id} stays, as ${obstacle}.`,
      "Repeat this once that is over.",
    );
  await removeWorktree(task, context);
  return {
    parts: [`The worktree of task ${task.id} is removed, and all that it held is saved.`],
    more: `\`agentbridge worktree restore ${task.id}\` brings it back.`,
    json: () => ({ taskId: task.id, removed: 1 }),
  };
}

export async function restore(context: Context, { id }: { id: string }, { signal }: Call): Promise<Found> {
  refuseConfined(context);
  const { task, ledger } = await requireLedger(context, id);
  const { checkout } = ledger.facts.target;
  const source = existsSync(checkout) ? checkout : (context.location.repository?.workTree ?? checkout);
  if (!existsSync(ledger.folder)) {
    const { ledger: restored } = await openWorktree(task, source, context, signal);
    const placed = {
      type: "landing.placed",
      task: task.id,
      worktree: restored.folder,
      isUnlanded: restored.hasChange || undefined,
    } as const;
    await context.store.commit(() => ({
      actor: { name: SYSTEM },
      events: context.store.state.tasks.has(task.id) ? [placed] : [],
    }));
  }
  return { ...(await showPath(context, { id })), next: suggest("diff", task.id) };
}

/** A driver takes a moment to end a check that has just been canceled. */
async function onceLetGo(context: Context, id: string): ReturnType<typeof requireLedger> {
  const deadline = steadyNow() + DRIVER_PATIENCE;
  for await (const _ of looks(context, undefined, () => deadline)) {
    const task = await requireTask(context, id, callerViewOf(context));
    if (isOpen(task) || !task.landing?.driver || steadyNow() >= deadline) break;
  }
  return requireLedger(context, id);
}

async function requireLedger(context: Context, id: string): Promise<{ task: Task; ledger: Ledger }> {
  const task = await requireTask(context, id, callerViewOf(context));
  const ledger = Ledger.of(task, context);
  if (ledger && !ledger.facts.stint && !ledger.facts.isPassedOn) return { task, ledger };
  throw new BridgeError(
    "NOT_FOUND",
    `Task ${task.id} has no worktree on this machine.`,
    "Run `agentbridge worktree list`.",
  );
}

function refuseConfined(context: Context): void {
  if (isSandboxed(context) || context.caller.runLevel)
    throw new BridgeError(
      "SANDBOXED",
      "Worktrees cannot be changed from a sandbox or a run.",
      "Ask the person to do it.",
    );
}
