import { HUMAN } from "../../base/names.ts";
import { BLANK, commandOf, suggest } from "../../base/suggestion.ts";
import { count, quoted } from "../../base/text.ts";
import { duration, isoTime, waitingTime } from "../../base/time.ts";
import { attemptText } from "../../board/inbox/attempt-wording.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import type { Attempt, Task } from "../../board/model/task.ts";
import type { Oversight } from "../../board/oversight/oversight.ts";
import { possibleActions } from "../../board/tasks/decide.ts";
import type { Context } from "../../context/context.ts";
import { callerViewOf } from "../../context/context.ts";
import { age } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { listJson, taskSummaryJson } from "../items/task-json.ts";
import { standing } from "../tasks/task-replies.ts";
import type { Woken } from "./wake.ts";
import type { Explanation } from "./why.ts";

const MAX_TRIES = 5;

export function whyReply(
  { task, waitingFor, reason, waysOut, next, oversight }: Explanation,
  context: Context,
): Reply<Shape<"Why">> {
  const attempts = task.attempts ?? [];
  // The step that follows says more than that one was about to be taken.
  const tries = attempts.filter(
    ({ outcome, channel }, index) => outcome !== "dispatching" || attempts[index + 1]?.channel !== channel,
  );
  return {
    parts: [
      `${standing(task)} ${task.from} sent it ${age(task.createdAt)} ago: ${quoted(task.subject, 100)}`,
      ...(tries.length > 0 ? tries.slice(-MAX_TRIES).map(tryLine) : ["Nothing has been tried."]),
      [reason, ...hearingOf(oversight, task, context.caller.actor.name === HUMAN)].join(" "),
    ],
    more: waysOut ?? (tries.length > MAX_TRIES ? `Earlier tries: \`agentbridge why ${task.id} --json\`.` : undefined),
    next,
    async json() {
      const summary = await taskSummaryJson(task, context);
      return {
        ...summary,
        delivery: { ...summary.delivery, attempts },
        waitingFor,
        oversight: oversight ? oversightJson(oversight) : null,
        reason: waysOut ? `${reason} ${waysOut}` : reason,
        next: commandOf(next),
        actions: possibleActions(task, callerViewOf(context)),
      };
    },
  };
}

function hearingOf(oversight: Oversight | undefined, { notices }: Task, isPerson: boolean): string[] {
  if (!oversight || oversight.cause === "persons_turn") return [];
  const { hearsAt, toldAt } = oversight;
  if (toldAt !== undefined)
    return isPerson ? [] : [`The person has known of this for ${duration(Date.now() - toldAt)}.`];
  const told = notices.some(({ alerted }) => alerted) ? "reminded" : "told";
  return [
    `If nothing changes, ${isPerson ? "you are" : "the person is"} ${told} of it within ${waitingTime(hearsAt - Date.now())}.`,
  ];
}

function oversightJson({ who, cause, hearsAt, toldAt }: Oversight) {
  return toldAt === undefined
    ? { who, cause, personHearsBy: isoTime(Math.max(hearsAt, Date.now())), personToldAt: null }
    : { who, cause, personHearsBy: null, personToldAt: isoTime(toldAt) };
}

function tryLine(attempt: Attempt): string {
  return `  ${age(attempt.at)} ago, ${attemptText(attempt, 200)}.`;
}

export function wakeReply(
  { agent, tasks, held, forecast }: Woken,
  context: Context,
): Reply<Shape<"Tasks"> & { agent: string }> {
  const first = tasks[0] ?? held[0];
  const parts = [
    tasks.length > 0
      ? `${agent} has ${count(tasks.length, "task")} waiting.`
      : `Nothing ${first ? "is ready" : "waits"} for ${agent} here, so it was not woken.`,
    forecast?.text ?? [],
    held.length > 0
      ? `Held back by dependencies: ${namedTasks(held.map(({ id }) => id))}. Each is delivered once it is ready.`
      : [],
  ];
  return {
    parts: parts.flat(),
    next: first ? suggest("why", first.id) : suggest("send", [], { to: agent, subject: BLANK }),
    json: async () => ({ agent, ...(await listJson(tasks, tasks.length, (task) => taskSummaryJson(task, context))) }),
  };
}
