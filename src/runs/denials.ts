import { shorten } from "../base/text.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { leftOutText, type Run } from "../board/model/run.ts";
import type { Redactor } from "../secrets/redactor.ts";

/** Puts the calls that a run was denied into its tasks' threads. */
export function denialNotes({ id, agent }: Run, tasks: string[], denied: string[], redactor: Redactor): BoardEvent[] {
  const calls = denied.map((call) => shorten(redactor.without(call), 300));
  const body = [`The run of ${agent} (${id}) was denied these calls:`, ...calls].join("\n");
  return denied.length === 0 ? [] : tasks.map((task) => ({ type: "task.noted", task, kind: "denied", body }));
}

/** The same for the repository's settings that it was kept from. */
export function leftOutNotes({ id, agent }: Run, tasks: string[], leftOut: string[] = []): BoardEvent[] {
  const body = `The run of ${agent} (${id}) ${leftOutText(leftOut)}`;
  return leftOut.length === 0 ? [] : tasks.map((task) => ({ type: "task.noted", task, kind: "denied", body }));
}
