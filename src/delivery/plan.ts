import { HUMAN } from "../base/names.ts";
import { MINUTE, timeOf, unlessAhead } from "../base/time.ts";
import { deadlines, hasDeadline } from "../board/housekeeping.ts";
import { type Board, tasksInPlay } from "../board/model/board.ts";
import { callsToAct, type Hold, type Notice } from "../board/model/task.ts";
import type { Outline } from "../board/model/task-table.ts";
import { type BoardView, workTreeOf } from "../board/model/view.ts";
import { hasWorkDue } from "../board/model/workflow.ts";
import { nextStallAt } from "../board/oversight/stalls.ts";
import { lifeOfDriver, lifeOfRun } from "../board/runs/liveness.ts";
import type { Settings } from "../settings/config.ts";
import { isKnownFolder, notKnown } from "../settings/known-folders.ts";
import { planBlocker, planQueue } from "./plan-queue.ts";
import { type Item, type Step, soonest } from "./step.ts";

/** Longer than any notifier is given. A courier that has not reported by then is suspended, or has died out of sight. */
const ALERT_PATIENCE = MINUTE;

/** Reads the outbox. It changes nothing, so any command can ask whether a courier is needed. */
export function plan(view: BoardView, settings: Settings): Step[] {
  const { board } = view;
  const steps: Step[] = [];
  const alerts: Item[] = [];
  const queues = new Map<string, Item[]>();
  const { config } = settings;
  const hasDesktop = mayNotify(settings);

  const alarms = ({ alerted, to, hold }: Notice) =>
    hasDesktop && !alerted && (to === HUMAN || (hold !== undefined && hold.reason !== "backoff"));
  const wakes = (task: Pick<Outline, "project" | "workTree">, { wake, kind, to, hold, told, woke }: Notice) =>
    wake &&
    (callsToAct(kind) || (!told && !woke)) &&
    config.wake.enabled &&
    to !== null &&
    to !== HUMAN &&
    (!hold || hold.machine !== undefined || isTemporary(hold) || hasFolderBecomeKnown(task, hold, board, settings));

  // One pass, as it is made after every write.
  const tasks = tasksInPlay(
    board,
    (task) => hasDeadline(task) || task.notices.some((one) => alarms(one) || wakes(task, one)),
  );
  for (const about of [...tasks, ...board.posts.values()]) {
    for (const notice of about.notices) {
      if (alarms(notice)) alerts.push({ about, notice });
      else if (notice.kind === "post") steps.push(...planBlocker({ about, notice }, view, settings));
      if (!wakes(about, notice)) continue;
      const key = JSON.stringify([notice.to, about.project]);
      const queue = queues.get(key) ?? [];
      queues.set(key, queue);
      queue.push({ about, notice });
    }
  }
  if (alerts.length > 0) steps.push({ kind: "alert", at: 0, items: alerts });
  for (const queue of queues.values()) steps.push(...planQueue(queue, view, settings));
  for (const run of board.runs.values()) {
    if (run.unattended && !run.machine) steps.push({ kind: "adopt", at: 0, run });
    else {
      const { lookAt, beatAt } = lifeOfRun(run, view);
      steps.push({ kind: "check", at: lookAt, run, beatAt });
    }
  }
  for (const workflow of board.workflows.values()) {
    if (workflow.machine || !hasWorkDue(workflow)) continue;
    const { state = "dead", beatAt } = lifeOfDriver(workflow, view) ?? {};
    if (state === "dead" || state === "silent") steps.push({ kind: "drive", at: 0, workflow: workflow.id, beatAt });
  }
  const timed = tasks.filter((task) => hasDeadline(task) && board.tasks.has(task.id));
  const housekeepingAt = Math.min(soonest(deadlines(view, timed)), nextStallAt(view));
  if (Number.isFinite(housekeepingAt)) steps.push({ kind: "housekeeping", at: housekeepingAt });
  return hasDesktop ? afterAlertsUnderWay(steps, view) : steps.filter(({ kind }) => kind !== "alert");
}

/** Only the outcome of a notification tells whether it must be raised again, and whether the next would be a repeat. */
function afterAlertsUnderWay(steps: Step[], { presence, now }: BoardView): Step[] {
  let freeAt = 0;
  for (const { notice } of steps.flatMap((step) => (step.kind === "alert" ? step.items : []))) {
    if (!notice.alerting || presence.stateOf(notice.alerting.courier) === "dead") continue;
    freeAt = Math.max(freeAt, unlessAhead(timeOf(notice.alerting.at), now) + ALERT_PATIENCE);
  }
  return steps.map((step) => (step.kind === "alert" && step.at < freeAt ? { ...step, at: freeAt } : step));
}

export function mayNotify({ config, env }: Settings): boolean {
  return config.notify && env.AGENTBRIDGE_NOTIFY !== "0";
}

export function isTemporary({ reason }: Hold): boolean {
  return ["backoff", "cooldown", "hourly_limit", "wake_limit", "elsewhere"].includes(reason);
}

function hasFolderBecomeKnown(
  task: Pick<Outline, "project" | "workTree">,
  hold: Hold,
  board: Board,
  { paths }: Settings,
): boolean {
  const folder = workTreeOf(task, board);
  return folder !== undefined && hold.detail === notKnown(folder) && isKnownFolder(folder, paths);
}
