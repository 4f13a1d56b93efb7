import { holds, isUpForGrabs } from "../inbox/claims.ts";
import { deadEndOf } from "../inbox/dependencies.ts";
import { mayAct } from "../model/lifecycle.ts";
import { isSpokenFor, type Task } from "../model/task.ts";
import type { CallerView } from "../model/view.ts";

/** The command with which the caller can move a task on, if it is the caller's turn. */
export function nextStep(task: Task, view: CallerView): string | undefined {
  const { name } = view.actor;
  const { id } = task;
  if (task.workflow) return `agentbridge workflow show ${id}`;
  if (isSpokenFor(task)) return undefined;
  if (task.held) return deadEndOf(task) && mayAct(name, "cancel", task) ? `agentbridge show ${id}` : undefined;
  switch (task.status) {
    case "pending":
    case "changes_requested": {
      const isOwnOffer = task.to === null && task.from === name;
      if (mayAct(name, "claim", task) && !isOwnOffer) return `agentbridge claim ${id}`;
      return task.delivery === "failed" ? `agentbridge why ${id}` : undefined;
    }
    case "working":
      if (holds(task, view)) return `agentbridge done ${id} --result '…'`;
      if (!isUpForGrabs(task, view)) return undefined;
      if (name === task.to) return `agentbridge claim ${id}`;
      return task.holder?.left ? `agentbridge why ${id}` : undefined;
    case "input_required":
      return mayAct(name, "answer", task) ? `agentbridge answer ${id} --body '…'` : undefined;
    case "review_requested":
      return mayAct(name, "approve", task) ? `agentbridge review ${id} --verdict approve` : undefined;
    case "completed":
    case "failed":
    case "canceled":
      return undefined;
  }
}
