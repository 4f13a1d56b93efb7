import { describeCycle, findCycle, namedTasks, unmetAmong } from "../board/dependencies.ts";
import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { badInput, checkDependencies } from "../board/input.ts";
import { mayAct } from "../board/lifecycle.ts";
import type { Situation } from "../board/situation.ts";
import { isOpen, isUnclaimed, type Task } from "../board/task.ts";
import { taskFinder } from "../store/board-store.ts";
import { act, type Bridge, dispatch, situationOf } from "./bridge.ts";
import { type Finder, requireTasks, resolveIds, tasksAmong } from "./dependencies.ts";
import { requireTask } from "./find.ts";

export interface DependRequest {
  id?: string;
  /** To add. */
  after?: string[];
  drop?: string[];
  wake: boolean;
}

/** Adds to the tasks that a task waits for, or takes some away. */
export async function depend(bridge: Bridge, request: DependRequest): Promise<Task> {
  const { id: input } = request;
  if (input === undefined) throw badInput("depend needs the task's id.", "Run `agentbridge board` to find it.");
  const adding = (await resolveIds(request.after, bridge)) ?? [];
  const dropping = (await resolveIds(request.drop, bridge)) ?? [];
  if (adding.length + dropping.length === 0) {
    throw badInput(
      "depend needs tasks to add or to drop.",
      `Run \`agentbridge depend ${Number(input) || "ID"} --after ID\`, or give --drop.`,
    );
  }
  const both = adding.filter((id) => dropping.includes(id));
  if (both.length > 0) throw badInput(`You asked both to add and to drop ${namedTasks(both)}.`, "Choose one.");

  const { id } = await act(bridge, async (situation) => {
    const task = await requireTask(bridge, input, situation);
    const find = taskFinder(bridge.store);
    const before = task.after ?? [];
    const added = adding.filter((id) => !before.includes(id));
    checkChange(task, added, dropping, situation);
    await requireTasks(added, find, situation.board);
    await refuseCycle(task.id, added, find);
    const after = checkDependencies([...before.filter((id) => !dropping.includes(id)), ...added]) ?? [];
    const unmet = unmetAmong(await tasksAmong(after, find));
    const event: BoardEvent = { type: "task.linked", task: task.id, after, unmet, wake: request.wake || undefined };
    return { id: task.id, events: added.length + dropping.length > 0 ? [event] : [] };
  });
  await dispatch(bridge);
  return requireTask(bridge, id, situationOf(bridge));
}

function checkChange(task: Task, added: string[], dropped: string[], { actor }: Situation): void {
  const { id, from, status, after = [] } = task;
  const show = `Run \`agentbridge show ${id}\`.`;
  if (!mayAct(actor.name, "cancel", task)) {
    const message = `What task ${id} waits for can be changed only by its sender, ${from}. You are ${actor.name}.`;
    throw new BridgeError("NOT_ALLOWED", message, show);
  }
  if (!isOpen(task)) {
    const next = `Run \`agentbridge reopen ${id}\` first.`;
    throw new BridgeError("CONFLICT", `Task ${id} is ${status}, so it waits for nothing.`, next);
  }
  if (added.length > 0 && !isUnclaimed(task)) {
    const next = `Run \`agentbridge cancel ${id}\`, and send it again with --after.`;
    throw new BridgeError("CONFLICT", `Task ${id} is ${status}, so it is too late to hold it back.`, next);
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
