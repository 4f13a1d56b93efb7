// Puts the launches that the outbox calls for into the queue of all runs, whose rule is in `board/runs/queue.ts`.

import type { BoardView } from "../board/model/view.ts";
import { byTurn, type RunLimits, startingNow, type Waiting, waitingOnBoard, waitingRun } from "../board/runs/queue.ts";
import { type Step, waitingItem } from "./step.ts";

/** Leaves the launches whose turn it is, in that order, and has the others wait. */
export function inTurn(steps: Step[], view: BoardView, limits: RunLimits): Step[] {
  if (!steps.some(({ kind }) => kind === "launch")) return steps;
  const queued = steps.flatMap((step) => {
    const waiting = waitingIn(step, view);
    return waiting ? [{ step, waiting }] : [];
  });
  const all = [...queued.map(({ waiting }) => waiting), ...waitingOnBoard(view)].sort(byTurn);
  const starting = startingNow(all, view.board, limits);
  const withOneMore = startingNow(all, view.board, { ...limits, total: limits.total + 1 });

  const launches = queued
    .sort((a, b) => byTurn(a.waiting, b.waiting))
    .flatMap(({ step, waiting }): Step[] => {
      if (step.kind !== "launch") return [];
      // Whoever ends a run looks at the outbox again.
      if (!starting.has(waiting)) return [{ kind: "wait", at: Number.POSITIVE_INFINITY, items: step.batch.items }];
      // A run takes all that waits for its agent, but nothing that came after other work which waits for its place.
      const rival = all.find((one) => !starting.has(one) && (one.agent === waiting.agent || withOneMore.has(one)));
      const isAhead = (one: Waiting) => !rival || one.id === waiting.id || byTurn(one, rival) <= 0;
      return [
        { ...step, batch: { ...step.batch, items: step.batch.items.filter((item) => isAhead(waitingItem(item))) } },
      ];
    });
  return [...steps.filter(({ kind }) => kind !== "launch"), ...launches];
}

/** Undefined for a step that needs no place among the runs now. */
export function waitingIn(step: Step, { board, now }: BoardView): Waiting | undefined {
  if (step.kind === "launch") return step.batch.items.map(waitingItem).sort(byTurn)[0];
  return step.kind === "adopt" && step.at <= now && !step.run.job?.quotaWaitSeconds
    ? waitingRun(step.run, board)
    : undefined;
}
