import { HUMAN } from "../base/names.ts";
import { MINUTE, timeOf, unlessAhead } from "../base/time.ts";
import { deadlines } from "../board/housekeeping.ts";
import { hasOnlyWindowsElsewhere } from "../board/inbox/windows.ts";
import { type Board, tasksInPlay } from "../board/model/board.ts";
import { callsToAct, endsByItself, type Hold, handsOverWork, isPersonsLimit } from "../board/model/task.ts";
import { isWatched, type NoticeOutline, type Outline } from "../board/model/task-table.ts";
import { type BoardView, isKeptForRun, workTreeOf } from "../board/model/view.ts";
import { hasWorkDue } from "../board/model/workflow.ts";
import { nextStallAt } from "../board/oversight/stalls.ts";
import { taskOfJob } from "../board/runs/evolve-runs.ts";
import { lifeOfDriver, lifeOfRun } from "../board/runs/liveness.ts";
import { hasRoomFor, isHeldBack, startingNow, type Waiting, waitingOnBoard } from "../board/runs/queue.ts";
import { runLimits, type Settings } from "../settings/config.ts";
import { nextAllowedAt } from "../settings/hourly-count.ts";
import { isKnownFolder, notKnown } from "../settings/known-folders.ts";
import { pauseHold } from "../settings/limits.ts";
import { planLandings } from "./plan-landings.ts";
import { withLimits } from "./plan-limits.ts";
import { inTurn, waitingIn } from "./plan-order.ts";
import { needsLastResort, planBlocker, planLastResort, planQueue } from "./plan-queue.ts";
import { hold, type Item, isAboutTask, type Step, soonest } from "./step.ts";

/** Longer than any notifier is given. A courier that has not reported by then is suspended, or has died out of sight. */
const ALERT_PATIENCE = MINUTE;

/** Reads the outbox. It changes nothing, so any command can ask whether a courier is needed. */
export function plan(view: BoardView, settings: Settings): Step[] {
  const { board } = view;
  const steps = inTurn([...readOutbox(view, settings), ...adoptions(view, settings)], view, runLimits(settings.config));
  for (const run of board.runs.values()) {
    // Its own machine takes it once the tasks before it are complete, and until then nobody keeps a heartbeat.
    const isWaitingThere = run.machine && !run.canceled && taskOfJob(run, board)?.after;
    if (run.unattended && (!run.machine || isWaitingThere)) continue;
    const { lookAt, beatAt } = lifeOfRun(run, view);
    steps.push({ kind: "check", at: lookAt, run, beatAt });
  }
  for (const workflow of board.workflows.values()) {
    if (workflow.machine || !hasWorkDue(workflow)) continue;
    const { state = "dead", beatAt } = lifeOfDriver(workflow, view) ?? {};
    if (state === "dead" || state === "silent") steps.push({ kind: "drive", at: 0, workflow: workflow.id, beatAt });
  }
  steps.push(...planLandings(view, settings));
  const housekeepingAt = Math.min(nextStallAt(view), soonest(deadlines(view)));
  if (Number.isFinite(housekeepingAt)) steps.push({ kind: "housekeeping", at: housekeepingAt });
  return mayNotify(settings) ? afterAlertsUnderWay(steps, view) : steps.filter(({ kind }) => kind !== "alert");
}

/** Whether a run or a workflow's step may start now. Only the plan knows which of the sent tasks wait for a run too. */
export function hasTurn(waiting: Waiting, view: BoardView, settings: Settings): boolean {
  const limits = runLimits(settings.config);
  if (!hasRoomFor(waiting.agent, view.board, limits)) return false;
  const steps = [...readOutbox(view, settings), ...adoptions(view, settings)];
  const others = [...steps.flatMap((step) => waitingIn(step, view) ?? []), ...waitingOnBoard(view, waiting.id)];
  return startingNow([...others.filter(({ id }) => id !== waiting.id), waiting], view.board, limits).has(waiting);
}

/** The steps that the notices call for, with every launch as if there were room. */
function readOutbox(view: BoardView, settings: Settings): Step[] {
  const { board } = view;
  const steps: Step[] = [];
  const alerts: Item[] = [];
  const queues = new Map<string, Item[]>();
  const { enabled } = settings.config.wake;
  const hasDesktop = mayNotify(settings);

  const alarms = ({ alerted, to, hold }: NoticeOutline) =>
    hasDesktop && !alerted && (to === HUMAN || (hold !== undefined && hold.reason !== "backoff"));
  const wakes = (task: Pick<Outline, "project" | "workTree">, { wake, kind, to, hold, told, woke }: NoticeOutline) =>
    wake &&
    (callsToAct(kind) || (!told && !woke)) &&
    enabled &&
    to !== null &&
    to !== HUMAN &&
    (!hold || hold.machine !== undefined || isTemporary(hold) || hasFolderBecomeKnown(task, hold, board, settings));
  // No run will come for it, so the sessions of its assignee are to have it.
  const isStranded = (task: Outline, { kind, wake }: NoticeOutline) =>
    !enabled && handsOverWork(kind) && (isKeptForRun(task) || (wake === true && hasOnlyWindowsElsewhere(task, view)));

  // One pass, as it is made after every write.
  const tasks = tasksInPlay(
    board,
    (task) =>
      task.notices.some(
        (one) => alarms(one) || wakes(task, one) || isStranded(task, one) || needsLastResort(task, one, view),
      ),
    (summary) => isWatched(summary) || (hasDesktop && summary.isUnannounced) || (!enabled && summary.names.length > 0),
  );
  for (const about of [...tasks, ...board.posts.values()]) {
    for (const notice of about.notices) {
      const item = { about, notice };
      if (alarms(notice)) alerts.push(item);
      else if (notice.kind === "post") steps.push(...planBlocker(item, view, settings));
      if (isAboutTask(item) && isStranded(item.about, notice))
        steps.push(...hold([item], { reason: "unavailable", detail: "wake.enabled is off" }));
      if (isAboutTask(item) && needsLastResort(item.about, notice, view) && !pauseHold(notice.to ?? "", settings.paths))
        steps.push(...planLastResort(item, view, settings));
      if (!wakes(about, notice)) continue;
      const key = JSON.stringify([notice.to, about.project]);
      const queue = queues.get(key) ?? [];
      queues.set(key, queue);
      queue.push(item);
    }
  }
  if (alerts.length > 0) steps.push({ kind: "alert", at: 0, items: alerts });
  for (const queue of queues.values()) steps.push(...withLimits(planQueue(queue, view, settings), queue, settings));
  return steps;
}

/** For the runs that have no supervisor yet. One that is to stop gets one too, which then ends it. */
function adoptions({ board, now }: BoardView, { config, paths }: Settings): Step[] {
  const runs = [...board.runs.values()].filter((run) => run.unattended && !run.machine && !isHeldBack(run, board));
  return runs.flatMap((run): Step[] => {
    // Nobody waits for one that followed other tasks, so at the hourly cap it can wait as a sent task would.
    const mayWait = !run.canceled && taskOfJob(run, board)?.after;
    const freeAt = mayWait ? nextAllowedAt("launches", paths, config.wake.launchesPerHour) : 0;
    return [{ kind: "adopt", at: freeAt > now && Number.isFinite(freeAt) ? freeAt : 0, run }];
  });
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

export function isTemporary(hold: Hold): boolean {
  return hold.reason === "backoff" || hold.reason === "elsewhere" || endsByItself(hold) || isPersonsLimit(hold);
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
