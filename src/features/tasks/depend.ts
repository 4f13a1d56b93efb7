import { BridgeError } from "../../base/errors.ts";
import { badInput, checkDependencies } from "../../base/input.ts";
import { describeCycle, findCycle, namedTasks, unmetAmong } from "../../board/inbox/dependencies.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { mayAct } from "../../board/model/lifecycle.ts";
import { isOpen, isUnclaimed, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { act, type Context, callerViewOf, dispatch } from "../../context/context.ts";
import { taskFinder } from "../../store/board-store.ts";
import { type Finder, requireTasks, resolveIds, tasksAmong } from "../items/dependencies.ts";
import { requireTask } from "../items/find.ts";

export interface DependRequest {
  id?: string;
  /** To add. */
  after?: string[];
  drop?: string[];
  wake: boolean;
}

/** Adds to the tasks that a task waits for, or takes some away. */
export async function depend(context: Context, request: DependRequest): Promise<Task> {
  const { id: input } = request;
  if (input === undefined) throw badInput("depend needs the task's id.", "Run `agentbridge board` to find it.");
  const adding = (await resolveIds(request.after, context)) ?? [];
  const dropping = (await resolveIds(request.drop, context)) ?? [];
  if (adding.length + dropping.length === 0) {
    throw badInput(
      "depend needs tasks to add or to drop.",
      `Run \`agentbridge depend ${Number(input) || "ID"} --after ID\`, or give --drop.`,
    );
  }
  const both = adding.filter((id) => dropping.includes(id));
  if (both.length > 0) throw badInput(`You asked both to add and to drop ${namedTasks(both)}.`, "Choose one.");

  const { id } = await act(context, async (view) => {
    const task = await requireTask(context, input, view);
    const find = taskFinder(context.store);
    const before = task.after ?? [];
    const added = adding.filter((id) => !before.includes(id));
    checkChange(task, added, dropping, view);
    await requireTasks(added, find, view.board);
    await refuseCycle(task.id, added, find);
    const inherited = isUnclaimed(task) ? await aheadOfEnded(dropping, find) : [];
    const kept = [...before, ...inherited].filter((id) => !dropping.includes(id));
    const after = checkDependencies([...new Set([...kept, ...added])]) ?? [];
    const unmet = unmetAmong(await tasksAmong(after, find));
    const event: BoardEvent = { type: "task.linked", task: task.id, after, unmet, wake: request.wake || undefined };
    return { id: task.id, events: added.length + dropping.length > 0 ? [event] : [] };
  });
  await dispatch(context);
  return requireTask(context, id, callerViewOf(context));
}

/** What those that have failed or were canceled had still to wait for. Leaving an item out must not undo a list's order. */
async function aheadOfEnded(ids: string[], find: Finder): Promise<string[]> {
  const ended = (await tasksAmong(ids, find)).filter(({ status }) => status === "canceled" || status === "failed");
  const ahead = await tasksAmong(
    ended.flatMap(({ after = [] }) => after),
    find,
  );
  return ahead.filter(({ status }) => status !== "completed").map(({ id }) => id);
}

function checkChange(task: Task, added: string[], dropped: string[], { actor }: CallerView): void {
  const { id, from, status, after = [] } = task;
  const show = `Run \`agentbridge show ${id}\`.`;
  if (!mayAct(actor.name, "cancel", task)) {
    const message = `What task ${id} waits for can be changed only by its sender, ${from}. You are ${actor.name}.`;
    throw new BridgeError("NOT_ALLOWED", message, show);
  }
  if (!isOpen(task)) {
    const next = `Run \`agentbridge reopen ${id}\` first.`;
    throw new BridgeError("CONFLICT", `Task ${id} is ${inWords(status)}, so it waits for nothing.`, next);
  }
  if (added.length > 0 && !isUnclaimed(task)) {
    const next = `Run \`agentbridge cancel ${id}\`, and send it again with --after.`;
    throw new BridgeError("CONFLICT", `Task ${id} is ${inWords(status)}, so it is too late to hold it back.`, next);
  }
  const strangers = dropped.filter((other) => !after.includes(other));
  if (strangers.length > 0) {
    const known = after.length > 0 ? `It follows ${namedTasks(after)}.` : "It follows none.";
    throw new BridgeError("NOT_FOUND", `Task ${id} does not follow ${namedTasks(strangers)}. ${known}`, show);
  }
}

/** Closed tasks count too, since any of them may be reopened. */
async function refuseCycle(id: string, added: string[], find: Finder): Promise<void> {
  const graph = new Map([[id, added]]);
  // The loop also reaches the entries that are added while it runs.
  for (const after of graph.values()) {
    for (const other of after) if (!graph.has(other)) graph.set(other, (await find(other))?.after ?? []);
  }
  const cycle = findCycle([id], (other) => graph.get(other));
  if (!cycle) return;
  const [first, last] = [cycle[0], cycle.at(-2)];
  throw new BridgeError(
    "CONFLICT",
    `That would make a cycle, in which each task waits for the next: ${describeCycle(cycle)}.`,
    first === last
      ? "A task cannot wait for itself."
      : `To reverse the order, first run \`agentbridge depend ${last} --drop ${first}\`.`,
  );
}
