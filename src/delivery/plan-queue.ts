import { isAhead, MAX_BACKOFF, MINUTE, SECOND, timeOf, unlessAhead } from "../base/time.ts";
import { hasHeard } from "../board/inbox/news.ts";
import { hasOnlyWindowsElsewhere, isKeptFrom, isWorthATurn } from "../board/inbox/windows.ts";
import { runIn } from "../board/landing/turn.ts";
import type { Board } from "../board/model/board.ts";
import { getsWorktree } from "../board/model/landing.ts";
import { type Run, tasksOfRun } from "../board/model/run.ts";
import { callsToAct, handsOverWork, type Task } from "../board/model/task.ts";
import type { NoticeOutline, Outline } from "../board/model/task-table.ts";
import { type BoardView, isKeptForRun, type Placed } from "../board/model/view.ts";
import { formerRunOf } from "../board/runs/run-rules.ts";
import type { Settings } from "../settings/config.ts";
import { nextAllowedAt } from "../settings/hourly-count.ts";
import { planElsewhere } from "./plan-elsewhere.ts";
import { hasRunToItself, isAskedAgain, planLaunch } from "./plan-launch.ts";
import { IDLE_PATIENCE, type OpenSession, openSessions, wokenRunOf } from "./reach.ts";
import { hold, type Item, isAboutTask, type Step } from "./step.ts";

export const BUSY_PATIENCE = 10 * MINUTE;
/** While something waits for a session whose turn may end without a hook. */
const LOOK_AGAIN_AFTER = 15 * SECOND;

type Wake = Extract<Step, { kind: "wake" }>;

/** Goes down the ladder for all that waits for one name in one project: a busy session, an idle one, a launch. */
export function planQueue(queue: Item[], view: BoardView, settings: Settings): Step[] {
  const { board, now } = view;
  const [{ about, notice }] = queue as [Item];
  const agent = notice.to ?? "";
  const isRunning = wokenRunOf(agent, about.project, board) !== undefined;
  const sessions = openSessions(agent, view, settings.config);

  const steps: Step[] = [];
  const wakes = new Map<string, Wake>();
  const ready: Item<Task>[] = [];
  let isWorthAnotherLook = false;
  for (const item of queue) {
    // What a run has asked for is kept for that run.
    if (board.runs.get(item.notice.session ?? "")?.job) continue;
    const reach = reachedBy(item, sessions, view);
    const isAsked = isAboutTask(item) && isAskedAgain(item);
    const isBehindRun = isRunning && !(isAboutTask(item) && hasRunToItself(item));
    // The run in progress takes whatever is not kept for an open session.
    if (isBehindRun && !reach.some(({ session }) => session.id === item.notice.session)) continue;
    if (isAboutTask(item) && isTaken(item, board)) {
      // Whoever ends a run looks at the outbox again.
      steps.push({ kind: "wait", at: Number.POSITIVE_INFINITY, items: [item] });
      continue;
    }
    isWorthAnotherLook ||= reach.some(({ mayEndUnannounced }) => mayEndUnannounced);
    const wake = wakeFor(item, reach, now);
    if (wake && wake.at > now) steps.push(wake);
    else if (wake) {
      const joined = wakes.get(wake.session.id);
      if (joined) joined.items.push(item);
      else wakes.set(wake.session.id, wake);
      continue;
    }
    if (!isAboutTask(item) || !callsToAct(item.notice.kind) || isBehindRun) continue;

    if (reach.some(({ isBusy }) => isBusy) && !item.notice.alerted) {
      steps.push({ kind: "alert", at: Date.parse(item.notice.at) + BUSY_PATIENCE, items: [item] });
    }
    const retryAt = item.notice.hold?.reason === "backoff" ? timeOf(item.notice.hold.until) : 0;
    // No pause is longer, unless the clock has gone back.
    const backoff = isAhead(retryAt - MAX_BACKOFF, now) ? 0 : retryAt;
    // Only its own machine knows whether a session there is at work or can be woken.
    const turn = reach.some(({ session }) => session.machine)
      ? unlessAhead(timeOf(item.notice.at), now) + IDLE_PATIENCE
      : 0;
    const at = Math.max(backoff, turn, ...reach.map(({ waitUntil }) => waitUntil));
    const others =
      at > now ? [{ kind: "wait" as const, at, items: [item] }] : isAsked ? undefined : planElsewhere(item, view);
    if (others) steps.push(...others);
    else ready.push(item);
  }
  if (isWorthAnotherLook) steps.push({ kind: "wait", at: now + LOOK_AGAIN_AFTER, items: [] });
  return [
    ...[...wakes.values()].flatMap((wake) => withinCap(wake, now, settings)),
    ...steps,
    ...planLaunch(agent, ready, view, settings),
  ];
}

/** Whether a run or a driver is still at work on the task, in the worktree that the next would need. */
function isTaken({ about: task, notice }: Item<Task>, board: Board): boolean {
  const isReviewed = (run: Run) => run.isReview && tasksOfRun(run).includes(task.id);
  if (notice.kind === "review") return [...board.runs.values()].some(isReviewed);
  if (!handsOverWork(notice.kind)) return false;
  return Boolean(formerRunOf(task, board) || runIn(task, board) || (task.landing?.driver && getsWorktree(task)));
}

/** A post launches nothing, so the person hears of a blocker that no session can be told of, or that none looks at. */
export function planBlocker(item: Item, view: BoardView, { config }: Settings): Step[] {
  const { about, notice } = item;
  if (about.priority !== "blocker" || !notice.wake || notice.alerted) return [];
  const isInReach = reachedBy(item, openSessions(notice.to ?? "", view, config), view).some(
    ({ session, isBusy, waker, isUnanswered }) =>
      session.via === "hook" && (session.machine || isBusy || waker || isUnanswered),
  );
  const isInRun = [...view.board.runs.values()].some(({ agent, job }) => !job && agent === notice.to);
  const patience = isInReach || isInRun || notice.told ? BUSY_PATIENCE : 0;
  return [{ kind: "alert", at: Date.parse(notice.at) + patience, items: [item] }];
}

/** No run can start for a task that was kept from the windows in other checkouts, so one of those is woken after all. */
export function planLastResort(item: Item<Task>, view: BoardView, { config, paths }: Settings): Step[] {
  const { notice } = item;
  const reach = reachedBy(item, openSessions(notice.to ?? "", view, config), view);
  const { session, waker } = reach.find(({ isBusy, waker }) => waker && !isBusy) ?? {};
  if (!session || !waker) return [];
  const freeAt = nextAllowedAt("idle-wakes", paths, config.wake.idleWakesPerHour);
  return [{ kind: "wake", at: freeAt > view.now ? freeAt : 0, session, waker, items: [item] }];
}

export function needsLastResort(
  task: Outline,
  { kind, wake, hold, told, woke }: NoticeOutline,
  view: BoardView,
): boolean {
  const isUnheard = kind === "task" && wake === true && !told && !woke;
  return isUnheard && hold?.reason === "unavailable" && hasOnlyWindowsElsewhere(task, view);
}

export function reachedBy(item: Item, sessions: OpenSession[], view: BoardView): OpenSession[] {
  const { about, notice } = item;
  if (isAboutTask(item) && handsOverWork(notice.kind) && isKeptForRun(item.about)) return [];
  const waiting = sessions.find(({ session }) => session.id === notice.session);
  if (waiting) return [waiting];
  const { project: home, sentFrom, from, fromSession }: Placed & { fromSession?: string } = about;
  const isSpared = ({ session, hasAsked }: OpenSession) =>
    notice.kind === "task" && isAboutTask(item) && (hasAsked || isKeptFrom(session, item.about, view));
  return sessions
    .filter(
      ({ session: { id, project = null } }) =>
        (home === null || project === home || (project === sentFrom && notice.to === from)) &&
        !((notice.kind === "task" || notice.kind === "post") && id === fromSession),
    )
    .filter((open) => !isSpared(open));
}

/** An item wakes one session, once. */
function wakeFor(item: Item, reach: OpenSession[], now: number): Wake | undefined {
  const { about, notice } = item;
  const unaware = reach.filter(
    ({ session, hasAsked }) => !hasHeard(session, about, notice) && isWorthATurn(notice, { id: session.id, hasAsked }),
  );
  if (notice.woke || reach.some((open) => open.isBusy && !unaware.includes(open))) return undefined;
  const idle = unaware.find(({ isBusy, waker }) => waker && !isBusy);
  // No hook reports an interrupted turn, so a silent session may only look busy. A bell costs nothing if it is not.
  const { session, waker, activeAt = 0 } = idle ?? unaware.find(({ waker }) => waker?.kind === "bell") ?? {};
  if (!session || !waker) return undefined;
  const at = idle
    ? 0
    : Math.max(...[activeAt, timeOf(notice.at)].map((time) => unlessAhead(time, now))) + IDLE_PATIENCE;
  return { kind: "wake", at, session, waker, items: [item] };
}

/** At the cap no run starts instead, as that would cost more. */
function withinCap(wake: Wake, now: number, { config, paths }: Settings): Step[] {
  const { idleWakesPerHour } = config.wake;
  const freeAt = nextAllowedAt("idle-wakes", paths, idleWakesPerHour);
  if (freeAt <= now) return [wake];
  const detail = `the limit of ${idleWakesPerHour} idle wakes an hour is reached (wake.idleWakesPerHour)`;
  return [...hold(wake.items, { reason: "wake_limit", detail }), { kind: "wait", at: freeAt, items: wake.items }];
}
