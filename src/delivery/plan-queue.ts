import { hasHeard } from "../board/news.ts";
import type { World } from "../board/situation.ts";
import { callsToAct } from "../board/task.ts";
import { MINUTE } from "../board/time.ts";
import type { Surroundings } from "../runs/permit.ts";
import { nextAllowedAt } from "../settings/hourly-count.ts";
import { planLaunch } from "./plan-launch.ts";
import { IDLE_PATIENCE, type OpenSession, openSessions } from "./reach.ts";
import { hold, type Item, type Step } from "./step.ts";

export const BUSY_PATIENCE = 10 * MINUTE;

type Wake = Extract<Step, { kind: "wake" }>;

/** Goes down the ladder for all that waits for one name in one project: a busy session, an idle one, a launch. */
export function planQueue(queue: Item[], world: World, surroundings: Surroundings): Step[] {
  const { board, now } = world;
  const [{ task, notice }] = queue as [Item];
  const agent = notice.to ?? "";
  const isRunning = [...board.runs.values()].some((run) => run.agent === agent && run.project === task.project);
  const sessions = openSessions(agent, world, surroundings.config);

  const steps: Step[] = [];
  const wakes = new Map<string, Wake>();
  const ready: Item[] = [];
  for (const item of queue) {
    const reach = reachedBy(item, sessions);
    // The run in progress takes whatever is not kept for an open session.
    if (isRunning && !reach.some(({ session }) => session.id === item.notice.session)) continue;
    const wake = wakeFor(item, reach);
    if (wake && wake.at > now) steps.push(wake);
    else if (wake) {
      const joined = wakes.get(wake.session.id);
      if (joined) joined.items.push(item);
      else wakes.set(wake.session.id, wake);
      continue;
    }
    if (!callsToAct(item.notice.kind) || isRunning) continue;

    if (reach.some(({ isBusy }) => isBusy) && !item.notice.alerted) {
      steps.push({ kind: "alert", at: Date.parse(item.notice.at) + BUSY_PATIENCE, items: [item] });
    }
    const backoff = item.notice.hold?.reason === "backoff" ? Date.parse(item.notice.hold.until ?? "") || 0 : 0;
    const at = Math.max(backoff, ...reach.map(({ waitUntil }) => waitUntil));
    if (at > now) steps.push({ kind: "wait", at, items: [item] });
    else ready.push(item);
  }
  return [
    ...[...wakes.values()].flatMap((wake) => withinCap(wake, now, surroundings)),
    ...steps,
    ...planLaunch(agent, ready, world, surroundings),
  ];
}

export function reachedBy({ task, notice }: Item, sessions: OpenSession[]): OpenSession[] {
  const waiting = sessions.find(({ session }) => session.id === notice.session);
  if (waiting) return [waiting];
  return sessions.filter(
    ({ session: { id, project = null } }) =>
      (task.project === null || project === task.project || (project === task.sentFrom && notice.to === task.from)) &&
      !(notice.kind === "task" && id === task.fromSession),
  );
}

/** An item wakes one session, once. */
function wakeFor(item: Item, reach: OpenSession[]): Wake | undefined {
  const { task, notice } = item;
  const unaware = reach.filter(({ session }) => !hasHeard(session, task, notice));
  if (notice.woke || reach.some((open) => open.isBusy && !unaware.includes(open))) return undefined;
  const idle = unaware.find(({ isBusy, waker }) => waker && !isBusy);
  // No hook reports an interrupted turn, so a silent session may only look busy. A bell costs nothing if it is not.
  const { session, waker, seenAt = 0 } = idle ?? unaware.find(({ waker }) => waker?.kind === "bell") ?? {};
  if (!session || !waker) return undefined;
  const at = idle ? 0 : Math.max(seenAt, Date.parse(notice.at) || 0) + IDLE_PATIENCE;
  return { kind: "wake", at, session, waker, items: [item] };
}

/** At the cap no run starts instead, as that would cost more. */
function withinCap(wake: Wake, now: number, { config, paths }: Surroundings): Step[] {
  const { idleWakesPerHour } = config.wake;
  const freeAt = nextAllowedAt("idle-wakes", paths, idleWakesPerHour);
  if (freeAt <= now) return [wake];
  const detail = `the limit of ${idleWakesPerHour} idle wakes an hour is reached (wake.idleWakesPerHour)`;
  return [...hold(wake.items, { reason: "wake_limit", detail }), { kind: "wait", at: freeAt, items: wake.items }];
}
