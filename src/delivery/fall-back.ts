// Hands the tasks of an agent that cannot go on to its fallback, with a brief. `runs/fallback.ts` says who that is.

import { HUMAN } from "../base/names.ts";
import { quotedBlock } from "../base/text.ts";
import { findNotice } from "../board/inbox/evolve-delivery.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Run, RunErrorCode } from "../board/model/run.ts";
import { routeFor } from "../board/model/run-options.ts";
import { handsOverWork, isOpen, isSpokenFor, type Task } from "../board/model/task.ts";
import { workTreeOf } from "../board/model/view.ts";
import { leftUndone } from "../board/runs/end-on-board.ts";
import { cooldownOf } from "../board/runs/quota.ts";
import type { Outcome } from "../board/runs/run-end.ts";
import { moveTask } from "../board/tasks/move.ts";
import { fallbacksFor } from "../runs/fallback.ts";
import { permit } from "../runs/rights/permit.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import { isRefusal, runnerOf, switchesAccount } from "../runs/rights/runner.ts";
import { pauseHold } from "../settings/limits.ts";
import { boardViewOf } from "../store/board-store.ts";
import { taskBrief } from "./brief.ts";
import type { Courier } from "./courier.ts";
import { reachedBy } from "./plan-queue.ts";
import { openSessions } from "./reach.ts";
import { type Item, isAboutTask, refOf } from "./step.ts";

type Heir = NonNullable<Outcome["heirs"]>[number];

/** Two agents that each fall back on the other would otherwise pass it on whenever a cooldown ends. */
const MAX_MOVES = 4;
const MAX_OUTPUT_CHARACTERS = 600;

/** For work that waits for an agent which cannot be launched. */
export async function fallBack(items: Item[], code: RunErrorCode, anyCourier: Courier): Promise<void> {
  for (const item of items.filter(isAboutTask).filter(({ notice }) => handsOverWork(notice.kind))) {
    const courier = await forFolder(workTreeOf(item.about, anyCourier.store.state), anyCourier);
    const heir = await heirOf(item.about, code, "", courier);
    if (!heir) continue;
    await courier.record(({ board }): BoardEvent[] => {
      // Another courier may have been quicker, or the agent may have taken it after all.
      const fresh = board.tasks.get(heir.task);
      if (!fresh || !isOpen(fresh) || !findNotice(fresh, refOf(item))) return [];
      return [moveTask(fresh, "handoff", { to: heir.to, body: heir.brief, wake: true })];
    });
  }
}

/** For the tasks that a woken run has left undone, and that say themselves when to fall back. */
export async function heirsOf(run: Run, { error, output = "" }: Outcome, courier: Courier): Promise<Heir[]> {
  await courier.store.refresh();
  const heirs: Heir[] = [];
  for (const task of leftUndone(run, courier.store.state).filter(({ options }) => options?.fallbackOn)) {
    const heir = await heirOf(task, error?.code ?? "AGENT_FAILED", output, courier);
    if (heir) heirs.push(heir);
  }
  return heirs;
}

async function heirOf(task: Task, code: RunErrorCode, output: string, courier: Courier): Promise<Heir | undefined> {
  const to = successorFor(task, code, courier);
  if (!to) return undefined;
  const cause = code === "RATE_LIMITED" ? "has hit its rate limit" : `has failed with ${code}`;
  const lastWords = output && ` Its last output:\n${quotedBlock(output.slice(-MAX_OUTPUT_CHARACTERS))}`;
  const lead = `${task.to} ${cause}, so task ${task.id} goes to ${to}, who is to go on from where it stands.${lastWords}`;
  return { task: task.id, to, brief: await taskBrief(task, lead, courier) };
}

function successorFor(task: Task, code: RunErrorCode, courier: Courier): string | undefined {
  const { options, permissions, thread = [] } = task;
  const view = boardViewOf(courier.store);
  const { board, now } = view;
  // A task's own list is gone through once, and so ends by itself.
  const isLooping =
    (options?.routes?.length ?? 0) < 2 && thread.filter(({ kind }) => kind === "handoff").length >= MAX_MOVES;
  if (isLooping || isSpokenFor(task)) return undefined;
  const hasSession = (to: string) => {
    const item: Item = { about: { ...task, to }, notice: { kind: "task", to, seq: 0, at: task.updatedAt } };
    return reachedBy(item, openSessions(to, view, courier.config), view).length > 0;
  };
  const isReachable = (agent: string) =>
    hasSession(agent) ||
    !isRefusal(permit({ agent, workTree: workTreeOf(task, board), permissions, options }, courier));
  const runnerFor = (agent: string) => runnerOf(agent, courier, undefined, routeFor(options, agent).account);
  return fallbacksFor(task, code, courier.config)
    .filter((name) => name !== task.to && name !== task.requiredReviewer)
    .filter((name) => !switchesAccount(runnerFor(task.to ?? ""), runnerFor(name)))
    .find(
      (name) =>
        !cooldownOf(board, name, now) && (name === HUMAN || (!pauseHold(name, courier.paths) && isReachable(name))),
    );
}
