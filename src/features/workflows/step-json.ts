// A workflow's step as it has gone, by its task's thread. These names are a public interface.

import { oneLine, shorten, type Text } from "../../base/text.ts";
import type { Task } from "../../board/model/task.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import type { Context } from "../../context/context.ts";
import { statusWord } from "../../replies/cells.ts";
import type { Shape } from "../../results/named.ts";
import { textOf } from "../items/read.ts";

export type StepJson = Shape<"Workflow">["steps"][number];

/** The step's task has all of it. */
const MAX_REASON_CHARACTERS = 2000;

export function stateOf(step: Task): StepJson["status"] {
  return step.held ? "waiting" : statusWord(step);
}

export function nameOf({ subject }: Task): string {
  return oneLine(subject.slice(subject.lastIndexOf(": ") + 2));
}

export async function stepJson(step: Task, context: Context): Promise<StepJson> {
  const { id, thread = [], step: facts } = step;
  const status = stateOf(step);
  const words = async (text: Text = "") => shorten(await textOf(context, text), MAX_REASON_CHARACTERS);
  const returns = [];
  for (const [index, { loopedBy, at }] of thread.entries()) {
    if (loopedBy !== id) continue;
    const outcome = thread.findLast(({ kind }, place) => place < index && (kind === "result" || kind === "fail"));
    returns.push({ at, reason: await words(outcome?.body) });
  }
  const failure = status === "failed" ? thread.findLast(({ kind }) => kind === "fail") : undefined;
  const skipped = step.status === "canceled" ? "The workflow ended before its turn." : "Its condition was not met.";
  return {
    id: nameOf(step),
    taskId: id,
    status,
    agent: step.to === WORKFLOW ? null : step.to,
    runId: facts?.run ?? null,
    after: step.after ?? [],
    result: step.status === "completed" ? await textOf(context, step.result ?? "") : null,
    reason: status === "skipped" ? skipped : failure ? await words(failure.body) : null,
    excused: facts?.isExcused ?? false,
    round: roundOf(step),
    loop: facts?.loop ? { ...facts.loop, returns } : null,
  };
}

export function roundOf({ thread = [] }: Task): number {
  return 1 + thread.filter(({ loopedBy }) => loopedBy).length;
}
