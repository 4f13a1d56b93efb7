import type { BoardEvent } from "../model/events.ts";
import { impliedStatus } from "../model/lifecycle.ts";
import type { Status, Task } from "../model/task.ts";

/** The statuses that these events give a task, in order. `runId` is the run that it was asked of before them. */
export function statusesGiven(events: BoardEvent[], { id, runId }: Pick<Task, "id" | "runId">): Status[] {
  let run = runId;
  return events.flatMap((event): Status[] => {
    switch (event.type) {
      case "task.changed":
        if (event.task !== id) return [];
        if (event.action !== "comment") run = undefined;
        return [event.status];
      case "run.started":
        if (event.run.job?.task === id) run = event.run.id;
        return [];
      case "run.admitted":
        return event.run === run ? [impliedStatus("admitRun")] : [];
      case "run.held":
      case "run.moved":
        return event.run === run ? [impliedStatus("requeueRun")] : [];
      case "workflow.started":
        return event.workflow === id ? [impliedStatus("startWorkflow")] : [];
      default:
        return [];
    }
  });
}
