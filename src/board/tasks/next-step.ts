import { HUMAN } from "../../base/names.ts";
import type { Suggestion } from "../../base/suggestion.ts";
import { BLANK, suggest } from "../../base/suggestion.ts";
import { holds, isUpForGrabs } from "../inbox/claims.ts";
import { deadEndOf } from "../inbox/dependencies.ts";
import { isOnItsWay } from "../model/landing.ts";
import { mayAct } from "../model/lifecycle.ts";
import { isSpokenFor, type Task } from "../model/task.ts";
import type { CallerView } from "../model/view.ts";
import { questionOf, roundOf } from "./calls.ts";

/** The command with which the caller can move a task on, if it is the caller's turn. */
export function nextStep(task: Task, view: CallerView): Suggestion | undefined {
  const { name } = view.actor;
  const { id } = task;
  if (isOnItsWay(task)) return mayAct(name, "land", task) ? wayToLand(task) : undefined;
  if (task.workflow) return suggest("workflow show", id);
  if (isSpokenFor(task)) return undefined;
  if (task.held) return deadEndOf(task) && mayAct(name, "cancel", task) ? suggest("show", id) : undefined;
  switch (task.status) {
    case "pending":
    case "changes_requested": {
      const isOwnOffer = task.to === null && task.from === name;
      if (mayAct(name, "claim", task) && !isOwnOffer) return suggest("claim", id);
      return task.delivery === "failed" ? suggest("why", id) : undefined;
    }
    case "working":
      if (holds(task, view)) return suggest("done", id, { result: BLANK });
      if (!isUpForGrabs(task, view)) return undefined;
      if (name === task.to) return suggest("claim", id);
      return task.holder?.left ? suggest("why", id) : undefined;
    case "input_required":
      return mayAct(name, "answer", task) ? wayToAnswer(id, questionOf(task)) : undefined;
    case "review_requested":
      return mayAct(name, "approve", task) ? wayToApprove(id, roundOf(task)) : undefined;
    case "checking":
    case "landing":
    case "completed":
    case "failed":
    case "canceled":
      return undefined;
  }
}

/** What moves a task that is held. One that goes on by itself can be read meanwhile. */
export function wayToLand(task: Task): Suggestion | undefined {
  const { id, landing } = task;
  if (!landing?.hold) return undefined;
  return landing.hold.folder ? suggest("diff", id) : suggest("land", id, { round: String(roundOf(task)) });
}

export function wayToApprove(id: string, round: number): Suggestion {
  return suggest("review", id, { verdict: "approve", round: String(round) });
}

export function wayToAnswer(id: string, question: number): Suggestion {
  return suggest("answer", id, { question: String(question), body: BLANK });
}

/** An agent's text has to be that of an option, so that it can be given on stdin or as a tool's field. */
export function wayToSend(caller: string): Suggestion {
  return caller === HUMAN ? suggest("send", ["AGENT", BLANK]) : suggest("send", [], { to: "NAME", subject: BLANK });
}
