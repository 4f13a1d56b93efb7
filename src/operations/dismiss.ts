import { acknowledgements, viewInbox } from "../board/inbox.ts";
import { badInput } from "../board/input.ts";
import type { Situation } from "../board/situation.ts";
import { callsToAct, type Task } from "../board/task.ts";
import { type Bridge, record } from "./bridge.ts";
import { requireTask } from "./find.ts";

export interface DismissRequest {
  ids?: string[];
  /** All that is in the caller's inbox. */
  all?: boolean;
}

/** Takes the news of tasks out of the caller's inbox unread, and gives their ids. What calls for an act stays. */
export async function dismiss(bridge: Bridge, { ids = [], all = false }: DismissRequest): Promise<string[]> {
  if (all === ids.length > 0)
    throw badInput("dismiss needs either the ids of tasks or --all.", "Run `agentbridge inbox` to see what waits.");
  const decide = async (situation: Situation) => {
    const tasks: Task[] = all ? viewInbox(situation, Number.POSITIVE_INFINITY).shown.map(({ task }) => task) : [];
    for (const id of new Set(ids)) tasks.push(await requireTask(bridge, id, situation));
    return { events: acknowledgements(tasks, situation, ({ kind }) => !callsToAct(kind)) };
  };
  const { events } = await record(bridge, decide, "note");
  return [...new Set(events.map(({ task }) => task))];
}
