// What the person can do about a task, and the request that each is.

import { count } from "../../base/text.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { type Action, needs } from "../../board/model/lifecycle.ts";
import { offeredActions, WORDING } from "../../board/tasks/action-wording.ts";
import type { Shape } from "../../results/named.ts";
import { pathOf, post, type Query } from "../data/api.ts";

/** The task or the post, and the people around it. */
export type Subject = Pick<Shape<"Need">, "id" | "by" | "waitingFor" | "project"> & Partial<Turn>;

/** Which hand-in and which question are on screen. The board refuses a step that was meant for an earlier one. */
type Turn = Pick<Shape<"Task">, "round" | "question">;

interface Given {
  body?: string;
  to?: string;
  force?: boolean;
  /** On lines, for a verdict. */
  comments?: object[];
  /** For `land`. */
  mode?: string;
  here?: boolean;
}

export interface Step {
  label: string;
  /** What to say where its text is missing, if it needs one. */
  ask?: string;
  needsRecipient?: boolean;
  /** What to ask before it is taken. */
  confirm?: string;
  isPrimary?: boolean;
  /** Resolves to the words that confirm it. */
  take(subject: Subject, given: Given): Promise<string>;
}

function change(action: string, outcome: string): Step["take"] {
  return async ({ id, round, question }, given) => {
    const meant = action === "answer" ? { question } : ["approve", "changes", "land"].includes(action) && { round };
    const task = await post<Shape<"Task">>(pathOf(["tasks", id, action]), { ...given, ...meant });
    // Both wait for the files to be written, but not for ever.
    if (action === "land" && task.status === "completed") return `Task ${id} has landed.`;
    if (action === "undo" && task.status !== "canceled") return `Task ${id} is being undone.`;
    return `Task ${id} ${outcome}.`;
  };
}

export function subjectOf({ id, from, project, round, question }: Shape<"Task">, why?: Shape<"Why">): Subject {
  return { id, by: from, waitingFor: why?.waitingFor ?? null, project, round, question };
}

export function turnOf({ round, question }: Turn): string {
  return `${round} ${question}`;
}

/** The two are fetched apart, and a step is offered only once both tell of the same state. */
export function actionsOn(task: Shape<"Task">, why: Shape<"Why">): string[] {
  if (why.status !== task.status || turnOf(why) !== turnOf(task)) return ["comment"];
  // What is on its way needs nobody to land it.
  return why.actions.filter((action) => action !== "land" || !isOnItsWay(task) || task.landing?.hold);
}

export async function wake(name: string, where: Query): Promise<string> {
  const { total } = await post<{ total: number }>(pathOf(["agents", name, "wake"], where));
  return total > 0 ? `Trying ${name} again, for ${count(total, "task")}.` : `Nothing is ready for ${name}.`;
}

function stepOf(action: Action): Step {
  const { outcome, ask = "Write your text first.", ...button } = WORDING[action].button;
  const take = change(action, outcome);
  const confirm = action === "undo" ? "Take this task's change out of the checkout again?" : undefined;
  return {
    ...button,
    ask: needs(action, "body") ? ask : undefined,
    needsRecipient: needs(action, "to"),
    confirm,
    take,
  };
}

export const TASK_STEPS = Object.fromEntries(offeredActions().map((action) => [action, stepOf(action)])) as Record<
  Action,
  Step
>;
const { answer, approve, changes, done, comment, ...otherActions } = TASK_STEPS;

/** In the place of `land` while the checkout is on another branch, where that would only be held again. */
export const LAND_HERE: Step = {
  label: "Land here",
  take: (subject, given) => TASK_STEPS.land.take(subject, { ...given, here: true }),
};

/** In the order of their buttons. */
export const STEPS: Record<string, Step> = {
  answer,
  approve,
  changes,
  done,
  wake: {
    label: "Wake again",
    isPrimary: true,
    take: ({ waitingFor, project }) => wake(waitingFor ?? "", { project }),
  },
  comment,
  ...otherActions,
};
