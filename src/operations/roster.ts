import { machinesWith } from "../board/machines.ts";
import type { Context } from "../board/meters.ts";
import { lastSeen, sessionsOf } from "../board/presence.ts";
import type { Profile } from "../board/routing.ts";
import { isVisible, type Situation, type World } from "../board/situation.ts";
import { HUMAN, isClaimable, isOpen, type Task } from "../board/task.ts";
import { WORKFLOW } from "../board/workflow.ts";
import { mayNotify } from "../delivery/plan.ts";
import { openSessions } from "../delivery/reach.ts";
import { type Bridge, noteRead, situationOf } from "./bridge.ts";
import { profileOf } from "./profile.ts";

const WAYS = ["hook", "wake", "launch", "notification"] as const;
export type Way = (typeof WAYS)[number];

export interface Standing {
  /** `away` is no open session that we know of. */
  state: "busy" | "idle" | "away";
  seenAt: number;
  working: string[];
  /** How an item would get to it now. With none, it has to look by itself. */
  reach: Way[];
}

export interface TeamSession extends Standing {
  id: string;
  host: string | null;
  context?: Context;
  project: string | null;
}

export interface Teammate extends Standing, Profile {
  name: string;
  coordinates: boolean;
  waiting: number;
  sessions: TeamSession[];
}

/** Everyone who has acted, been added, set up or configured, or has work here. */
export async function agents(bridge: Bridge): Promise<Teammate[]> {
  await noteRead(bridge);
  const situation = situationOf(bridge);
  const { board, actor } = situation;
  const { config } = bridge;
  const working = board.tasks
    .where(({ status }) => status === "working")
    .filter((task) => isVisible(task, situation))
    .sort((a, b) => Number(a.id) - Number(b.id));
  const waiting = countWaiting(situation);
  const { programOf } = await import("../runs/permit.ts");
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
    const sessions = teamSessions(name, working, situation, bridge);
    const ways = new Set(sessions.flatMap(({ reach }) => reach));
    if (config.wake.enabled && typeof programOf(name, bridge) !== "string") ways.add("launch");
    if (machinesWith(name, situation.project ?? undefined, situation).length > 0) ways.add("launch");
    if (name === HUMAN && mayNotify(bridge)) ways.add("notification");
    return {
      name,
      ...profileOf(name, bridge),
      coordinates: board.coordinators.get(situation.project ?? "") === name,
      state: (["busy", "idle"] as const).find((state) => sessions.some((one) => one.state === state)) ?? "away",
      seenAt: name === actor.name ? situation.now : lastSeen({ name }, situation),
      working: working.filter(({ to }) => to === name).map(({ id }) => id),
      waiting: waiting.get(name) ?? 0,
      reach: WAYS.filter((way) => ways.has(way)),
      sessions,
    };
  });
}

/** Everyone who has an open task here, with how many of them can be claimed. */
function countWaiting(situation: Situation): Map<string, number> {
  const waiting = new Map<string, number>();
  situation.board.tasks.census().forEach((amount, task) => {
    if (task.to === null || !isOpen(task) || !isVisible(task, situation)) return;
    waiting.set(task.to, (waiting.get(task.to) ?? 0) + (isClaimable(task) ? amount : 0));
  });
  return waiting;
}

function teamSessions(name: string, working: Task[], world: World, { config }: Bridge): TeamSession[] {
  const runs = sessionsOf(name, world)
    .filter(({ via }) => via === "launch")
    .map((session) => ({ session, isBusy: true, waker: undefined }));
  return [...runs, ...openSessions(name, world, config)].map(
    ({ session: { id, host, project, via, context }, isBusy, waker }) => ({
      id,
      host: host ?? null,
      context,
      project: project ?? null,
      state: isBusy ? "busy" : "idle",
      seenAt: lastSeen({ name, session: id }, world),
      working: working.filter(({ holder }) => holder?.session === id).map((task) => task.id),
      reach: WAYS.filter(
        (way) => ({ hook: via === "hook", wake: waker, launch: via === "launch", notification: false })[way],
      ),
    }),
  );
}
