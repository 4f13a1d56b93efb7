// Moves the tasks of an agent that has hit its rate limit to the one that the settings name.

import { HUMAN } from "../base/names.ts";
import { findNotice } from "../board/inbox/evolve-delivery.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { handsOverWork, isOpen, isSpokenFor, type Task } from "../board/model/task.ts";
import { type BoardView, workTreeOf } from "../board/model/view.ts";
import { cooldownOf } from "../board/runs/quota.ts";
import { moveTask } from "../board/tasks/move.ts";
import { fallbacksFor } from "../runs/cooldown.ts";
import { permit } from "../runs/rights/permit.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import { runnerOf, switchesAccount } from "../runs/rights/runner.ts";
import { boardViewOf } from "../store/board-store.ts";
import { taskBrief } from "./brief.ts";
import type { Courier } from "./courier.ts";
import { reachedBy } from "./plan-queue.ts";
import { openSessions } from "./reach.ts";
import { type Item, isAboutTask, refOf } from "./step.ts";

/** Two agents that each fall back on the other would otherwise pass it on whenever a cooldown ends. */
const MAX_MOVES = 4;

export async function fallBack(items: Item[], anyCourier: Courier): Promise<void> {
  for (const item of items.filter(isAboutTask)) {
    const { about: task, notice } = item;
    const courier = await forFolder(workTreeOf(task, anyCourier.store.state), anyCourier);
    const to = handsOverWork(notice.kind) && successorFor(item, boardViewOf(courier.store), courier);
    if (!to) continue;
    const lead = `${task.to} has hit its rate limit, so task ${task.id} goes to ${to}, who is to go on from where it stands.`;
    const body = await taskBrief(task, lead, courier);
    await courier.record(({ board }): BoardEvent[] => {
      // Another courier may have been quicker, or the agent may have taken it after all.
      const fresh = board.tasks.get(task.id);
      if (!fresh || !isOpen(fresh) || !findNotice(fresh, refOf(item))) return [];
      return [moveTask(fresh, "handoff", { to, body, wake: true })];
    });
  }
}

function successorFor(item: Item<Task>, view: BoardView, courier: Courier): string | undefined {
  const { about: task } = item;
  const { board, now } = view;
  const moves = task.thread?.filter(({ kind }) => kind === "handoff").length ?? 0;
  if (moves >= MAX_MOVES || isSpokenFor(task)) return undefined;
  const isReachable = (agent: string) =>
    reachedBy(item, openSessions(agent, view, courier.config)).length > 0 ||
    typeof permit({ agent, workTree: workTreeOf(task, board), permissions: task.permissions }, courier) !== "string";
  return fallbacksFor(task, courier.config)
    .filter((name) => name !== task.to && name !== task.requiredReviewer)
    .filter((name) => !switchesAccount(runnerOf(task.to ?? "", courier), runnerOf(name, courier)))
    .find((name) => !cooldownOf(board, name, now) && (name === HUMAN || isReachable(name)));
}
