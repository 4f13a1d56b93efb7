import { HUMAN } from "../../base/names.ts";
import { commandOf, suggest } from "../../base/suggestion.ts";
import { deadEndOf, describeUnmet, endingOf } from "../../board/inbox/dependencies.ts";
import type { Task } from "../../board/model/task.ts";
import { projectOption } from "../../board/model/view.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { findTask } from "../../store/board-store.ts";
import type { Forecast } from "./forecast.ts";

/** The forecast for a task that is held back. `stuck` is the task, this one or one before it, that has met a dead end. */
export async function holdUp(task: Task, context: Context, stuck = task): Promise<Forecast> {
  const waits = `It waits for ${describeUnmet(task)}.`;
  const deadEnd = deadEndOf(stuck);
  if (!deadEnd) return { text: `${waits} ${onRelease(task, context)}` };

  const { taskId } = deadEnd;
  const ended = await findTask(context.store, taskId);
  const cause = `task ${taskId} ${endingOf(deadEnd)}`;
  const view = callerViewOf(context);
  const way = (verb: string, id: string, about: Task | undefined, options = {}) =>
    `\`${commandOf(suggest(verb, id, { ...options, ...projectOption(about, view) }))}\`${byWhom(about, context)}`;
  return {
    text: `${waits} It is stuck, as ${stuck === task ? cause : `${cause}, and task ${stuck.id} waits for that`}.`,
    waysOut: `Have task ${taskId} done after all: ${way("reopen", taskId, ended)}. Go on without it: ${way("depend", stuck.id, stuck, { drop: taskId })}. Or give up: ${way("cancel", stuck.id, stuck)}.`,
    remedy: suggest("show", taskId, projectOption(ended, view)),
  };
}

function onRelease({ to, held, runId }: Task, { config }: Context): string {
  if (runId) return `After that, ${runId} starts.`;
  if (to === null) return "After that, any agent that checks in may claim it.";
  if (to === HUMAN) return "After that, it goes to the person's inbox.";
  if (held?.wake && config.wake.enabled) return `After that, it is delivered to ${to}.`;
  return `After that, it goes to the inbox of ${to}; nobody is woken.`;
}

function byWhom(task: Task | undefined, { caller: { actor } }: Context): string {
  return !task || actor.name === task.from || actor.name === HUMAN ? "" : ` (only ${task.from} or the person may)`;
}
