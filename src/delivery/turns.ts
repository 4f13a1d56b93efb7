// Which courier takes which step. Any may take any, but one from another project lets that project's own go first.

import { SECOND } from "../base/time.ts";
import type { Board } from "../board/model/board.ts";
import { workTreeOf } from "../board/model/view.ts";
import { type Holder, standingIn } from "../runs/rights/ownership.ts";
import { isAboutTask, itemsOf, refOf, type Step } from "./step.ts";

/** Time for the sender, or an MCP server in the project, to start a courier with the project's own environment. */
export const HEAD_START = { own: 0, neutral: 2 * SECOND, foreign: 5 * SECOND };

/** The folder whose environment a step needs, now or after its wait. Undefined if it starts nothing in a project. */
export function folderOf(step: Step, board: Board): string | undefined {
  switch (step.kind) {
    case "launch":
      return step.batch.workTree;
    case "adopt":
      return step.run.job?.cwd;
    case "drive": {
      const task = board.tasks.get(step.workflow);
      return task && workTreeOf(task, board);
    }
    case "land": {
      const task = step.phase === "check" || step.phase === "land" ? board.tasks.get(step.task) : undefined;
      return task && workTreeOf(task, board);
    }
    case "wake":
      return step.waker.kind === "command" ? board.projects.get(step.session.project ?? "")?.root : undefined;
    case "wait": {
      const item = step.machines ? undefined : step.items.find(isAboutTask);
      return item && workTreeOf(item.about, board);
    }
    default:
      return undefined;
  }
}

/** Whether a step would go without its project's environment, were the holder's courier to leave. */
export function isKeptFor(step: Step, holder: Holder): boolean {
  const folder = folderOf(step, holder.store.state);
  return folder !== undefined && standingIn(folder, holder) !== "foreign";
}

/** Whether a step is due, and another process may have the better environment for it. */
export function isOthersTurn(step: Step, holder: Holder, now: number): boolean {
  const folder = step.at <= now ? folderOf(step, holder.store.state) : undefined;
  return folder !== undefined && standingIn(folder, holder) !== "own";
}

/** Returns the function that puts off the steps of other projects, from when this courier first finds them due. */
export function turnKeeper(holder: Holder): (steps: Step[], now: number) => Step[] {
  let dueSince = new Map<string, number>();
  return (steps, now) => {
    const before = dueSince;
    dueSince = new Map();
    return steps.map((step) => {
      const folder = step.at <= now ? folderOf(step, holder.store.state) : undefined;
      if (folder === undefined) return step;
      const key = keyOf(step);
      const since = Math.min(before.get(key) ?? now, now);
      dueSince.set(key, since);
      return { ...step, at: since + HEAD_START[standingIn(folder, holder)] };
    });
  };
}

/** The same for a step in the next plan, while it is about the same work. */
function keyOf(step: Step): string {
  if (step.kind === "adopt") return step.run.id;
  if (step.kind === "drive") return step.workflow;
  if (step.kind === "land") return `${step.phase} ${step.task}`;
  return JSON.stringify([step.kind, itemsOf(step).slice(0, 1).map(refOf)]);
}
