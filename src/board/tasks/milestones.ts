// The states that tasks and runs reach, which is what event hooks are told of.

import type { BoardEvent } from "../model/events.ts";
import { impliedStatus, isRemark } from "../model/lifecycle.ts";
import { RUN_ENDINGS, type RunStatus } from "../model/run.ts";
import { STATUSES, type Status } from "../model/task.ts";

export type Milestone =
  /** Where only the `run` is named, it is the task that the run was asked to do. */
  | { of: "task"; status: Status; task?: string; run?: string; to?: string | null; text?: string }
  | { of: "run"; status: Exclude<RunStatus, "queued">; run: string };

/** Something has come to need the person. No single event says so. */
export const NEEDS_YOU = "needs_you";

export const MILESTONES = [
  ...STATUSES.map((status) => `task.${status}`),
  ...["running", ...RUN_ENDINGS].map((status) => `run.${status}`),
  NEEDS_YOU,
];

export function nameOf({ of, status }: Milestone): string {
  return `${of}.${status}`;
}

export function milestonesIn(event: BoardEvent): Milestone[] {
  switch (event.type) {
    case "task.sent":
      if (event.origin) return [];
      return [{ of: "task", status: "pending", task: event.task, to: event.to, text: event.body }];
    case "task.changed": {
      const { action, status, task, to, body } = event;
      return isRemark(action) ? [] : [{ of: "task", status, task, to, text: body }];
    }
    case "run.started":
      return event.run.queued ? [] : [{ of: "run", status: "running", run: event.run.id }];
    case "run.admitted":
      return [
        { of: "run", status: "running", run: event.run },
        { of: "task", status: impliedStatus("admitRun"), run: event.run },
      ];
    case "run.moved":
      return [{ of: "task", status: impliedStatus("requeueRun"), run: event.run, to: event.agent }];
    case "run.held":
      return event.hold ? [{ of: "task", status: impliedStatus("requeueRun"), run: event.run }] : [];
    case "run.ended":
      return [{ of: "run", status: event.status, run: event.run }];
    default:
      return [];
  }
}
