// The steps of a task's lifecycle. Each is for the round or the question that was on the screen.

import { BridgeError } from "../../base/errors.ts";
import { isAllowedFrom, nameInRole, needs, TRANSITIONS } from "../../board/model/lifecycle.ts";
import type { Task } from "../../board/model/task.ts";
import { keyedActions } from "../../board/tasks/action-wording.ts";
import { lineCommentsOf, questionOf, roundOf } from "../../board/tasks/calls.ts";
import { objectionOfCode, possibleActions } from "../../board/tasks/decide.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { inProjectOf } from "../../context/project-of.ts";
import { isInHand, isUndone, outcomeOf, untilAtRest } from "../../features/items/at-rest.ts";
import { change } from "../../features/tasks/change.ts";
import { changedReply } from "../../features/tasks/task-replies.ts";
import type { Field } from "../parts/form.ts";
import { fieldsFor, type Offer, requestFor, sentences, textField } from "./offer.ts";

const STEPS = keyedActions();
export const STEP_KEYS = STEPS.map(({ key }) => key);

/** The screen supplies these, or the diff does. */
const FIXED = ["id", "others", "result", "round", "question", "at", "side", "since"];
/** No key is taken while the outcome of an undo is waited for. */
const UNDO_SECONDS = 5;

export function stepOffers(task: Task, context: Context, round = roundOf(task)): Offer[] {
  const { id } = task;
  const question = questionOf(task);
  const allowed = possibleActions(task, callerViewOf(context));
  const hasSaidWhy = lineCommentsOf(task).some(({ by }) => by === context.caller.actor.name);
  return STEPS.filter(({ action }) => allowed.includes(action)).map(({ action, key, verb, title, text }) => {
    const isForRound = ["approve", "changes", "land"].includes(action);
    const which = action === "answer" && question > 1 ? `, question ${question}` : "";
    const unsaid = action === "changes" && hasSaidWhy ? "See the comments on its lines." : undefined;
    const own: Field[] = [
      ...(needs(action, "to") ? [{ name: "to", label: "To", isName: true, isRequired: true }] : []),
      ...(text ? [textField(text, needs(action, "body") ? unsaid : "optional")] : []),
    ];
    return {
      ...{ key, verb, fields: fieldsFor(action, own, FIXED) },
      title: title.replace("#", id + (isForRound && round > 1 ? `, round ${round}` : which)),
      async submit(values, everywhere) {
        const there = await inProjectOf(everywhere, id);
        const body = values.body?.trim() ? values.body : unsaid;
        const changed = await change(there, { ...requestFor(action, values), action, id, body, round, question });
        if (action === "undo") return undoOutcome(id, there);
        return action === "claim" ? `Claimed task ${id}.` : sentences(await changedReply(changed, action, there));
      },
    };
  });
}

async function undoOutcome(id: string, context: Context): Promise<string> {
  const task = await untilAtRest(context, id, { signal: new AbortController().signal, seconds: UNDO_SECONDS });
  if (isInHand(task)) return `Asked to undo task ${id}. If that is refused, Needs you will say why.`;
  const outcome = await outcomeOf(task, context);
  if (isUndone(task)) return outcome;
  throw new BridgeError("CONFLICT", outcome, "Press Esc to leave it.");
}

/** Why this key does nothing to a task, if it does something to others. */
export function whyNot(key: string, task: Task): string | undefined {
  if (key === "w") return `Task ${task.id} waits for no agent.`;
  const action = STEPS.find((step) => step.key === key)?.action;
  if (!action) return undefined;
  const { who, done } = TRANSITIONS[action];
  if (!isAllowedFrom(action, task.status) || who === "anyone")
    return `Task ${task.id} is ${inWords(task.status)}, so it cannot be ${done}.`;
  return (
    objectionOfCode(task, action)?.message ??
    `Task ${task.id} cannot be ${done} by you now. Its ${who} is ${nameInRole(who, task) ?? "nobody yet"}.`
  );
}
