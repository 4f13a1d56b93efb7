import { deadEndOf, describeUnmet, endingOf } from "../board/dependencies.ts";
import { projectFlag } from "../board/situation.ts";
import { HUMAN, type Task } from "../board/task.ts";
import { findTask } from "../store/board-store.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import type { Outlook } from "./outlook.ts";

/** The outlook of a task that is held back. `stuck` is the task, this one or one before it, that has met a dead end. */
export async function holdUp(task: Task, bridge: Bridge, stuck = task): Promise<Outlook> {
  const waits = `It waits for ${describeUnmet(task)}.`;
  const deadEnd = deadEndOf(stuck);
  if (!deadEnd) return { text: `${waits} ${onRelease(task, bridge)}` };

  const { taskId } = deadEnd;
  const ended = await findTask(bridge.store, taskId);
  const cause = `task ${taskId} ${endingOf(deadEnd)}`;
  const situation = situationOf(bridge);
  const reopen = `\`agentbridge reopen ${taskId}${projectFlag(ended, situation)}\`${byWhom(ended, bridge)}`;
  const own = (command: string) => `\`agentbridge ${command}${projectFlag(stuck, situation)}\`${byWhom(stuck, bridge)}`;
  return {
    text: `${waits} It is stuck, as ${stuck === task ? cause : `${cause}, and task ${stuck.id} waits for that`}.`,
    waysOut: `Have task ${taskId} done after all: ${reopen}. Go on without it: ${own(`depend ${stuck.id} --drop ${taskId}`)}. Or give up: ${own(`cancel ${stuck.id}`)}.`,
    remedy: `agentbridge show ${taskId}${projectFlag(ended, situation)}`,
  };
}

function onRelease({ to, held }: Task, { config }: Bridge): string {
  if (to === null) return "After that, any agent that checks in may claim it.";
  if (to === HUMAN) return "After that, it goes to the person's inbox.";
  if (held?.wake && config.wake.enabled) return `After that, it is delivered to ${to}.`;
  return `After that, it goes to the inbox of ${to}; nobody is woken.`;
}

function byWhom(task: Task | undefined, { caller: { actor } }: Bridge): string {
  return !task || actor.name === task.from || actor.name === HUMAN ? "" : ` (only ${task.from} or the person may)`;
}
