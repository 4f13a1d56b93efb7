import { HUMAN } from "../../base/names.ts";
import { MINUTE, timeOf } from "../../base/time.ts";
import { machinesWith } from "../../board/model/machines.ts";
import type { ContextSize } from "../../board/model/meters.ts";
import { isGone, lastSeen, sessionsOf } from "../../board/model/presence.ts";
import type { Profile } from "../../board/model/routing.ts";
import { isClaimable, isOpen, type Task } from "../../board/model/task.ts";
import type { Outline, Summary } from "../../board/model/task-table.ts";
import { type BoardView, type CallerView, isVisible } from "../../board/model/view.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { type Context, callerViewOf, noteRead } from "../../context/context.ts";
import { mayNotify } from "../../delivery/plan.ts";
import { openSessions } from "../../delivery/reach.ts";
import { lastCalled } from "../../store/sessions/presence-files.ts";
import { profileOf } from "./profile.ts";

const WAYS = ["hook", "wake", "launch", "notification"] as const;
export type Way = (typeof WAYS)[number];

/** An agent that works by commands alone may think for minutes between two of them. */
const ACTIVE_FOR = 5 * MINUTE;

export interface Standing {
  /** Without an open session that we know of, it is `active` while it runs commands, and otherwise `away`. */
  state: "busy" | "idle" | "active" | "away";
  seenAt: number;
  working: string[];
  /** How an item would get to it now. With none, it has to look by itself. */
  reach: Way[];
}

export interface TeamSession extends Standing {
  id: string;
  host: string | null;
  context?: ContextSize;
  project: string | null;
}

export interface Teammate extends Standing, Profile {
  name: string;
  coordinates: boolean;
  waiting: number;
  sessions: TeamSession[];
}

/** Everyone who has acted, been added, set up or configured, or has work here. */
export async function agents(context: Context): Promise<Teammate[]> {
  await noteRead(context);
  const view = callerViewOf(context);
  const { board, actor } = view;
  const { config } = context;
  const isShown = (task: Outline | Summary) => task.status === "working" && isVisible(task, view);
  const working = board.tasks.where(isShown, isShown).sort((a, b) => Number(a.id) - Number(b.id));
  const waiting = countWaiting(view);
  const { programOf } = await import("../../runs/rights/permit.ts");
  const names = new Set([
    ...board.agents.keys(),
    ...config.agents.keys(),
    ...board.coordinators.values(),
    ...waiting.keys(),
    ...["claude", "codex", ...Object.keys(config.wired)].map((host) => config.wired[host]?.name ?? host),
    actor.name,
    HUMAN,
  ]);
  // The recipient of a workflow's own tasks is nobody.
  names.delete(WORKFLOW);
  return [...names].sort().map((name) => {
    const sessions = teamSessions(name, working, view, context);
    const ways = new Set(sessions.flatMap(({ reach }) => reach));
    if (config.wake.enabled && typeof programOf(name, context) !== "string") ways.add("launch");
    if (machinesWith(name, view.project ?? undefined, view).length > 0) ways.add("launch");
    if (name === HUMAN && mayNotify(context)) ways.add("notification");
    return {
      name,
      ...profileOf(name, context),
      coordinates: board.coordinators.get(view.project ?? "") === name,
      state:
        (["busy", "idle"] as const).find((state) => sessions.some((one) => one.state === state)) ??
        (isActive(name, working, view, context) ? "active" : "away"),
      seenAt: name === actor.name ? view.now : lastSeen({ name }, view),
      working: working.filter(({ to }) => to === name).map(({ id }) => id),
      waiting: waiting.get(name) ?? 0,
      reach: WAYS.filter((way) => ways.has(way)),
      sessions,
    };
  });
}

/** The last signs of a window that has closed, or of a run that has ended, do not count. */
function isActive(name: string, working: Task[], view: BoardView, { paths }: Context): boolean {
  const holdsTask = working.some(({ holder }) => holder?.name === name && !holder.session);
  if (holdsTask && !isGone({ name }, view)) return true;
  const calledAt = name === HUMAN ? lastSeen({ name }, view) : lastCalled(paths.data, name);
  return view.now - Math.max(calledAt, timeOf(view.board.agents.get(name)?.calledAt)) < ACTIVE_FOR;
}

/** Everyone who has an open task here, with how many of them can be claimed. */
function countWaiting(view: CallerView): Map<string, number> {
  const waiting = new Map<string, number>();
  for (const { task, ids } of view.board.tasks.batches((summary) => isVisible(summary, view))) {
    if (task.to === null || !isOpen(task) || !isVisible(task, view)) continue;
    waiting.set(task.to, (waiting.get(task.to) ?? 0) + (isClaimable(task) ? ids.length : 0));
  }
  return waiting;
}

function teamSessions(name: string, working: Task[], view: BoardView, { config }: Context): TeamSession[] {
  const runs = sessionsOf(name, view)
    .filter(({ via }) => via === "launch")
    .map((session) => ({ session, isBusy: true, waker: undefined }));
  return [...runs, ...openSessions(name, view, config)].map(
    ({ session: { id, host, project, via, context }, isBusy, waker }) => ({
      id,
      host: host ?? null,
      context,
      project: project ?? null,
      state: isBusy ? "busy" : "idle",
      seenAt: lastSeen({ name, session: id }, view),
      working: working.filter(({ holder }) => holder?.session === id).map((task) => task.id),
      reach: WAYS.filter(
        (way) => ({ hook: via === "hook", wake: waker, launch: via === "launch", notification: false })[way],
      ),
    }),
  );
}
