// What follows from a step's end: nothing, a retry, a way back, or the workflow's end.

import { jsonIn } from "../base/answer.ts";
import { quoted, shorten } from "../base/text.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Task } from "../board/model/task.ts";
import { stepTaskId, type Workflow, type WorkflowStop, worktreeNote } from "../board/model/workflow.ts";
import { valueAt } from "../hosts/common/host.ts";
import { wholeText } from "../store/board-store.ts";
import { findRun } from "../store/run-shards.ts";
import { again, move, restored } from "./changes.ts";
import type { Flow, Progress } from "./flow.ts";
import type { Step } from "./graph.ts";
import { readOutcome } from "./render.ts";

export interface Move {
  events: BoardEvent[];
  progress?: Pick<Progress, "state" | "detail">;
}

/** No second try would go differently, and no agent can mend these. */
const HOPELESS = ["BAD_OPTION", "NOT_INSTALLED", "NOT_LOGGED_IN"];
const MAX_REASON_CHARACTERS = 4000;

export async function settle(step: Step, task: Task, workflow: Workflow, flow: Flow): Promise<Move> {
  const { store } = flow.supervisor;
  const { name, spec, loop } = step;
  const seenTo = { type: "workflow.advanced", workflow: flow.id, handled: task.id } as const;
  const stopping = (stop: WorkflowStop): Move => ({ events: [{ ...seenTo, stop }], progress: { state: "failed" } });
  const used = (what: string) => workflow.counts[`${what} ${name}`] ?? 0;
  const goingBack = async (what: string, indexes: number[], detail: string): Promise<Move> => {
    const ids = indexes.map((index) => stepTaskId(flow.id, index));
    const loopedBy = what === "round" ? task.id : undefined;
    return {
      events: [{ ...seenTo, counted: `${what} ${name}` }, ...(await again(ids, detail, store, loopedBy))],
      progress: { state: "again", detail },
    };
  };
  const mayLoop = loop && used("round") < loop.max && !workflow.stop;
  const round = `${name} goes back to ${spec.loop?.to}, ${used("round") + 1} of ${loop?.max}.`;

  if (task.status === "canceled") return stopping({ status: "canceled", reason: `The step ${name} was canceled.` });
  if (task.status === "changes_requested") {
    const verdict = task.thread?.findLast(({ kind }) => kind === "changes")?.body ?? "";
    return { events: [move(task, "failStep", `It was not approved. ${await wholeText(store, verdict)}`.trim())] };
  }
  const { result, error } = await readOutcome(step, flow);
  if (task.status === "completed") {
    const unmet = task.step?.isSkipped || error ? undefined : unmetCondition(step, result);
    if (!unmet)
      return {
        events: [seenTo],
        progress: task.step?.isSkipped || error ? undefined : { state: "completed", detail: worktreeNote(task) },
      };
    if (mayLoop) return goingBack("round", loop.body, round);
    const reason = `In round ${used("round") + 1} of ${(loop?.max ?? 0) + 1}, ${unmet}:\n${result}`;
    return { events: [...restored(task, store.state), move(task, "failStep", shorten(reason, MAX_REASON_CHARACTERS))] };
  }

  const end = task.runId ? (await findRun(store, task.runId))?.end : undefined;
  // Only a step that could not begin fails while it still waits.
  const isHeldUp = task.step?.waits === true;
  const isInterrupted = end?.status === "lost" || HOPELESS.includes(end?.error?.code ?? "") || isHeldUp;
  if (!isInterrupted && !workflow.stop) {
    const isJudged = end?.status === "completed" || spec.approval !== undefined;
    if (!isJudged && used("retry") < (spec.retries ?? 0)) {
      return goingBack("retry", [step.index], `${name} is tried again, ${used("retry") + 1} of ${spec.retries}.`);
    }
    if (mayLoop && !spec.loop?.until) return goingBack("round", loop.body, round);
  }
  if (spec.optional && end?.status !== "lost" && !isHeldUp) {
    return {
      events: [...restored(task, store.state), move(task, "excuseStep", "")],
      progress: { state: "failed", detail: `It is optional. ${error}` },
    };
  }
  const reason = `The step ${name} (task ${task.id}) failed. ${shorten(error, MAX_REASON_CHARACTERS * 3)}`;
  return stopping({ status: "failed", reason, isFinal: !isInterrupted });
}

function unmetCondition({ spec }: Step, result: string): string | undefined {
  const data = spec.loop?.until && jsonIn(result)?.value;
  const unmet = Object.entries(spec.loop?.until ?? {}).find(
    ([path, wanted]) => valueAt(data, ...path.split(".")) !== wanted,
  );
  return unmet && `its ${unmet[0]} is still not ${quoted(String(unmet[1]))}`;
}
