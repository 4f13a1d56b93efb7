import { detailText } from "../board/attempt-detail.ts";
import { findNotice } from "../board/evolve-delivery.ts";
import { lifeOfRun } from "../board/liveness.ts";
import { lastSeen } from "../board/presence.ts";
import { formerRunOf } from "../board/run-rules.ts";
import { suitsRun, type World } from "../board/situation.ts";
import { callsToAct, exceeds, type Hold, HUMAN, handsOverWork, type Notice, type Task } from "../board/task.ts";
import { DAY, duration, MINUTE } from "../board/time.ts";
import { isTemporary, plan } from "../delivery/plan.ts";
import { reachedBy } from "../delivery/plan-queue.ts";
import { hasEars, type OpenSession, openSessions, wokenRunOf } from "../delivery/reach.ts";
import { itemsOf, type Step } from "../delivery/step.ts";
import { hostNamed } from "../hosts/registry.ts";
import { fallbacksFor } from "../runs/cooldown.ts";
import { hostOf } from "../settings/config.ts";
import { mayWriteTrusted } from "../settings/known-folders.ts";
import { type Bridge, hasSandboxMarkers, situationOf } from "./bridge.ts";
import { holdUp } from "./hold-up.ts";

/** How an item will get to its recipient. It promises nothing that has not happened. */ import { rehome } from "./rehome.ts";

export interface Outlook {
  text: string;
  /** The command that would move it. Absent while it is on its way. */
  remedy?: string;
  /** Where there is a choice to make. Commands in it stand in backticks. */
  waysOut?: string;
}

/** For the person or agent whose turn it now is. */
export async function outlook(task: Task, bridge: Bridge): Promise<Outlook | undefined> {
  if (task.held) return holdUp(task, bridge);
  const notice = task.notices.findLast(({ kind }) => callsToAct(kind));
  if (!notice) return undefined;
  const { to } = notice;
  if (to === null) {
    return {
      text: "Any agent that checks in may claim it; nobody is woken.",
      remedy: `agentbridge reassign ${task.id} --to NAME`,
    };
  }
  if (to === HUMAN) return { text: "It waits in the person's inbox." };

  const world = situationOf(bridge);
  const reach = reachedBy({ about: task, notice }, openSessions(to, world, bridge.config));
  const { text, remedy } = await route(task, { ...notice, to }, reach, bridge);
  const hooked = reach.find(({ session }) => session.via === "hook")?.session;
  const caveat = hooked ? hostNamed(hooked.host)?.hook?.deafness : howToReach(to, bridge);
  const isBeyondLevel = reach.length > 0 && handsOverWork(notice.kind) && !exceeds(task.permissions, "plan");
  const level =
    isBeyondLevel && `The ${task.permissions} level binds only a run: an open session keeps its own permissions.`;
  return { text: [text, absenceOf(to, world), caveat, level].filter(Boolean).join(" "), remedy };
}

/** What a name with no open session needs, where that is not obvious. */
export function howToReach(name: string, { config, store }: Bridge): string | undefined {
  const renamed = config.wired[name]?.name;
  if (renamed)
    return `Setup has named that host ${renamed}, and its open sessions get only what is sent to ${renamed}.`;
  const wasJoined = [...store.state.sessions.values()].some((session) => session.joined && session.name === name);
  return (
    hostOf(name, config)?.waker?.caveat ??
    (wasJoined ? `An open session gets it once it runs \`agentbridge join ${name}\`.` : undefined)
  );
}

async function route(
  task: Task,
  notice: Notice & { to: string },
  reach: OpenSession[],
  bridge: Bridge,
): Promise<Outlook> {
  const { to } = notice;
  const later = `It waits for the next check-in of ${to}.`;
  const wake = `agentbridge wake ${to}`;
  const reassign = `agentbridge reassign ${task.id} --to NAME`;
  if (!bridge.config.wake.enabled)
    return { text: `Nobody is woken, as wake.enabled is off. ${later}`, remedy: reassign };
  if (!notice.wake) return { text: `Nobody is woken. ${later}`, remedy: wake };

  const world = situationOf(bridge);
  const steps = plan(world, bridge).filter((step) =>
    itemsOf(step).some((item) => item.about.id === task.id && item.notice.seq === notice.seq && item.notice.to === to),
  );
  const step = <Kind extends Step["kind"]>(kind: Kind) =>
    steps.find((step): step is Extract<Step, { kind: Kind }> => step.kind === kind && step.at <= world.now);
  const due = step("wake") ?? step("launch");
  const hold: Hold | undefined = step("hold")?.hold ?? (due ? undefined : notice.hold);
  const successors =
    step("hold")?.hold.reason === "cooldown" && handsOverWork(notice.kind) && fallbacksFor(task, bridge.config);
  if (successors && successors.length > 0)
    return {
      text: `${to} has hit its rate limit, so it is handed to the first of these that can take it: ${successors.join(", ")}.`,
    };
  if (hold) {
    const text = `No run starts now, as ${detailText(hold.detail)}. ${later}`;
    if (hold.reason === "unavailable") return { text, remedy: await remedyFor(task, to, bridge) };
    return { text, remedy: hold.reason === "cooldown" || !isTemporary(hold) ? wake : undefined };
  }
  const former = handsOverWork(notice.kind) && formerRunOf(task, world.board);
  if (former) return { text: `${to} is woken for it once ${former.id}, which had it before, has ended.` };
  const machines = steps.flatMap((step) => (step.kind === "wait" ? (step.machines ?? []) : []));
  if (machines.length > 0)
    return { text: `It is left to ${machines.join(" or ")}, where ${to} can be launched in this project.` };
  if (due && isSandboxed(bridge) && bridge.caller.runLevel === undefined) {
    const verb = due.kind === "wake" ? "wake" : "start";
    return { text: `This command cannot ${verb} ${to} from a sandbox; the next agentbridge hook or MCP server does.` };
  }
  if (due?.kind === "wake") return { text: `An idle session of ${to} is being woken (${due.waker.title}).` };
  if (due) {
    const permit = (await import("../runs/permit.ts")).permit(due.batch, bridge);
    return typeof permit === "string"
      ? { text: `No run can start, as ${permit}. ${later}`, remedy: await remedyFor(task, to, bridge) }
      : { text: `A headless run of ${to} is being started.` };
  }
  if (reach.length === 0 || (steps.length === 0 && !reach.some(({ isBusy }) => isBusy)))
    return behindRuns(task, notice, bridge);
  return { text: throughSession(notice, reach, world, await isLaunchable(task, to, bridge)) };
}

/** No run starts for it while the name has a woken one in that project, or while there is no room. */
function behindRuns(task: Task, { to, kind, session }: Notice & { to: string }, bridge: Bridge): Outlook {
  const world = situationOf(bridge);
  const { board } = world;
  const asker = board.runs.get(session ?? "");
  const run = asker?.job ? asker : wokenRunOf(to, task.project, board);
  if (!run)
    return { text: `It is queued for the next run of ${to}, which starts once there is room (runs.maxConcurrency).` };
  const queued = `It is queued for the next run of ${to}`;
  if (lifeOfRun(run, world).state === "suspended")
    return {
      text: `${queued}, behind ${run.id}, whose supervisor is suspended.`,
      remedy: `agentbridge runs cancel ${run.id}`,
    };
  if (run.items.some((item) => item.task === task.id && findNotice(task, item)?.kind === kind))
    return { text: `${run.id} has it in its prompt, but has not taken it yet.` };
  if (handsOverWork(kind) && !suitsRun(task, run, board))
    return { text: `${queued}, as ${run.id} works in another folder or at another level.` };
  const ears = !run.job && hasEars(run, board, bridge.config) ? `, which hears of it after its next tool call` : "";
  return { text: `${queued}, or for the one in progress, ${run.id}${ears}.` };
}

async function isLaunchable({ project }: Task, to: string, bridge: Bridge): Promise<boolean> {
  return project !== null && typeof (await import("../runs/permit.ts")).programOf(to, bridge) !== "string";
}

/** Waking again helps only if there is a session to wake or a program to launch. */
export async function remedyFor(task: Task, to: string, bridge: Bridge): Promise<string> {
  const hasWindow = openSessions(to, situationOf(bridge), bridge.config).some(({ waker, isBusy }) => waker || isBusy);
  // A wake also moves a task whose checkout has gone.
  const { workTree } = rehome(task, bridge)[0] ?? task;
  const isReachable = hasWindow || (await isLaunchable({ ...task, workTree }, to, bridge));
  return isReachable ? `agentbridge wake ${to}` : `agentbridge reassign ${task.id} --to NAME`;
}

function throughSession({ to, told, woke }: Notice, reach: OpenSession[], { now }: World, mayLaunch: boolean): string {
  const lead = `${to} has an open session`;
  const heard = told ? "has been told, but has not taken it yet" : undefined;
  const busy = reach.find(({ isBusy }) => isBusy);
  if (busy) {
    const state = heard ?? "gets it at its next check-in";
    return `${lead}, which is busy and ${state}. No second agent is started beside it.${silenceOf(now - busy.seenAt)}`;
  }
  const isWoken = woke || reach.some(({ isUnanswered }) => isUnanswered);
  const state = heard ?? (isWoken ? "has been woken, but has not checked in yet" : "gets it at its next check-in");
  const patience = duration(Math.max(...reach.map(({ waitUntil }) => waitUntil)) - now);
  return `${lead}, which ${state}.${mayLaunch ? ` If it stays silent for ${patience}, a headless run is tried.` : ""}`;
}

/** No hook says that a host is showing a dialog. */
export function silenceOf(busyFor: number): string {
  return busyFor < 2 * MINUTE
    ? ""
    : ` It has been silent for ${duration(busyFor)}: its window may be asking for an approval.`;
}

function absenceOf(name: string, world: World): string | undefined {
  const seenAt = lastSeen({ name }, world);
  if (seenAt === 0) return `${name} has never checked in.`;
  return world.now - seenAt >= DAY ? `${name} was last seen ${duration(world.now - seenAt)} ago.` : undefined;
}

export function isSandboxed(bridge: Bridge): boolean {
  return hasSandboxMarkers(bridge) || !mayWriteTrusted(bridge.paths);
}
