import { isGone } from "./presence.ts";
import type { Situation } from "./situation.ts";
import { actorKey, type Holder, type Task } from "./task.ts";

/** Whether the caller is the one that claimed the task. A claim made without a session belongs to the whole name. */
export function holds({ holder }: Task, { actor }: Situation): boolean {
  return holder?.name === actor.name && (holder.session === undefined || holder.session === actor.session);
}

/** Whether any session of the assignee may take a working task from its holder. */
export function isUpForGrabs({ holder }: Task, situation: Situation): boolean {
  return !holder || holder.parked === true || isGone(holder, situation);
}

export function wasDisplaced(task: Task, situation: Situation): boolean {
  return !holds(task, situation) && (task.displaced?.includes(actorKey(situation.actor)) ?? false);
}

export function describeHolder({ name, session }: Holder): string {
  return session ? `${name} (session ${session})` : name;
}
