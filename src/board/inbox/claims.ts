import { isGone } from "../model/presence.ts";
import { actorKey, type Holder, type Task } from "../model/task.ts";
import type { Outline } from "../model/task-table.ts";
import type { CallerView } from "../model/view.ts";

/** Whether the caller is the one that claimed the task. A claim made without a session belongs to the whole name. */
export function holds({ holder }: Outline, { actor }: CallerView): boolean {
  return holder?.name === actor.name && (holder.session === undefined || holder.session === actor.session);
}

/** Whether any session of the assignee may take a working task from its holder. */
export function isUpForGrabs({ holder }: Outline, view: CallerView): boolean {
  return !holder || holder.parked === true || isGone(holder, view);
}

export function wasDisplaced(task: Task, view: CallerView): boolean {
  return !holds(task, view) && (task.displaced?.includes(actorKey(view.actor)) ?? false);
}

export function describeHolder({ name, session }: Holder): string {
  return session ? `${name} (session ${session})` : name;
}
