import { shorten } from "../base/text.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { leftOutText, type Run } from "../board/model/run.ts";
import type { Redactor } from "../secrets/redactor.ts";

interface Denied {
  calls: string[];
  why?: string;
  /** The person has denied them, or a command waits for the run and prints them. */
  isSeen?: boolean;
}

/** Puts the calls that a run was denied into its tasks' threads. The person hears of them once. */
export function denialNotes({ id, agent }: Run, tasks: string[], denied: Denied, redactor: Redactor): BoardEvent[] {
  const { calls, why = [], isSeen } = denied;
  const body = [`The run of ${agent} (${id}) was denied these calls:`, deniedCalls(calls, redactor), why];
  return tasks.map((task, index) => ({
    ...{ type: "task.noted", task, kind: "denied", body: body.flat().join("\n").trimEnd() },
    denied: { calls: calls.length, isNews: !isSeen && index === 0 ? true : undefined },
  }));
}

/** As they are stored. */
export function deniedCalls(calls: string[], redactor: Redactor): string[] {
  return [...new Set(calls)].map((call) => shorten(redactor.without(call), 300));
}

/** The same for the repository's settings that it was kept from. */
export function leftOutNotes({ id, agent }: Run, tasks: string[], leftOut: string[] = []): BoardEvent[] {
  const body = `The run of ${agent} (${id}) ${leftOutText(leftOut)}`;
  return leftOut.length === 0 ? [] : tasks.map((task) => ({ type: "task.noted", task, kind: "denied", body }));
}
