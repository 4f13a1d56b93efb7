import { detailText } from "../../base/attempt-detail.ts";
import { HUMAN } from "../../base/names.ts";
import type { Suggestion } from "../../base/suggestion.ts";
import { suggest } from "../../base/suggestion.ts";
import { clockTime, DAY, duration, MINUTE, timeOf } from "../../base/time.ts";
import { findNotice } from "../../board/inbox/evolve-delivery.ts";
import { isInOtherCheckout } from "../../board/inbox/windows.ts";
import { runIn } from "../../board/landing/turn.ts";
import { holdText, progressText, withoutWorktree } from "../../board/landing/wording.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { lastSeen } from "../../board/model/presence.ts";
import {
  callsToAct,
  endsByItself,
  exceeds,
  type Hold,
  handsOverWork,
  type Notice,
  type Task,
} from "../../board/model/task.ts";
import { type BoardView, type CallerView, isKeptForRun, suitsRun } from "../../board/model/view.ts";
import { lifeOfRun } from "../../board/runs/liveness.ts";
import { formerRunOf } from "../../board/runs/run-rules.ts";
import { wayToLand } from "../../board/tasks/next-step.ts";
import { type Context, callerViewOf, isSandboxed } from "../../context/context.ts";
import { isTemporary, plan } from "../../delivery/plan.ts";
import { reachedBy } from "../../delivery/plan-queue.ts";
import { hasEars, type OpenSession, openSessions, wokenRunOf } from "../../delivery/reach.ts";
import { itemsOf, type Step } from "../../delivery/step.ts";
import { hostNamed } from "../../hosts/registry.ts";
import { fallbacksFor } from "../../runs/fallback.ts";
import { hostOf } from "../../settings/config.ts";
import { pauseHold } from "../../settings/limits.ts";
import { windowElsewhere } from "./checkouts.ts";
import { holdUp } from "./hold-up.ts";
import { textOf } from "./read.ts";
import { rehome } from "./rehome.ts";
import { lacksWorktree } from "./run-options.ts";

/** How an item will get to its recipient. It promises nothing that has not happened. */
export interface Forecast {
  text: string;
  /** The command that would move it. Absent while it is on its way. */
  remedy?: Suggestion;
  /** Where there is a choice to make. Commands in it stand in backticks. */
  waysOut?: string;
}

/** Advice that a send has given is not given again within this time. */
const ADVICE_LASTS = 10 * MINUTE;

/** For the person or agent whose turn it now is. With `isAsked`, it also says what the caller has just been told. */
export async function forecast(task: Task, context: Context, isAsked = false): Promise<Forecast | undefined> {
  if (task.held) return holdUp(task, context);
  if (isOnItsWay(task)) return ofLanding(task, context);
  const notice = task.notices.findLast(({ kind }) => callsToAct(kind));
  if (!notice) return undefined;
  const { to } = notice;
  if (to === null) {
    return {
      text: "Any agent that checks in may claim it; nobody is woken.",
      remedy: suggest("reassign", task.id, { to: "NAME" }),
    };
  }
  if (to === HUMAN)
    return { text: `It waits in ${context.caller.actor.name === HUMAN ? "your" : "the person's"} inbox.` };

  const view = callerViewOf(context);
  const reach = reachedBy({ about: task, notice }, openSessions(to, view, context.config), view);
  const { text, remedy } = await route(task, { ...notice, to }, reach, context);
  const hooked = reach.find(({ session }) => session.via === "hook")?.session;
  // How to reach a window is beside the point for a task that no window will get.
  const isForRun = isKeptForRun(task) || runIn(task, view.board) !== undefined;
  const caveat = hooked ? hostNamed(hooked.host)?.hook?.deafness : !isForRun && howToReach(to, context);
  const isBeyondLevel = reach.length > 0 && handsOverWork(notice.kind) && !exceeds(task.permissions, "plan");
  const level =
    isBeyondLevel && `The ${task.permissions} level binds only a run: an open session keeps its own permissions.`;
  const place = notice.kind === "task" && placeOfWindows(task, to, reach, context);
  const advice = !isAsked && wasJustAdvised(task, notice, view) ? [] : [absenceOf(to, view), caveat];
  return { text: [text, place, ...advice, level].filter(Boolean).join(" "), remedy };
}

/** Only this task and the one before it are looked at, so that a send reads no more of a large board. */
function wasJustAdvised(task: Task, { kind, to }: Notice, { board, actor, now }: CallerView): boolean {
  const sent = kind === "task" ? board.tasks.get(String(Number(task.id) - 1)) : task;
  return actor.name === HUMAN && sent?.from === HUMAN && sent.to === to && now - timeOf(sent.createdAt) < ADVICE_LASTS;
}

function placeOfWindows(task: Task, to: string, reach: OpenSession[], context: Context): string | undefined {
  const view = callerViewOf(context);
  if (reach.length > 0) return windowElsewhere(task, reach, view, context);
  if (isKeptForRun(task)) return undefined;
  const windows = openSessions(to, view, context.config).filter(({ session }) => session.project === task.project);
  if (windows.some(({ session, hasAsked }) => hasAsked && !isInOtherCheckout(session, task)))
    return `Its open session has asked its person something, and is left alone.`;
  const other = windowElsewhere(task, windows, view, context);
  return other && `An open session of ${to} gets it only if no run can start. ${other}`;
}

/** Why a task is held, as things stand now. */
export async function heldText(task: Task, context: Context): Promise<string> {
  const text = await textOf(context, holdText(task));
  return lacksWorktree(task) ? withoutWorktree(text, task) : text;
}

async function ofLanding(task: Task, context: Context): Promise<Forecast> {
  if (task.landing?.hold) return { text: await heldText(task, context), remedy: wayToLand(task) };
  return { text: progressText(task, runIn(task, context.store.state)?.id) };
}

/** What a name with no open session needs, where that is not obvious. */
export function howToReach(name: string, { config, store }: Context): string | undefined {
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
  context: Context,
): Promise<Forecast> {
  const { to } = notice;
  const later = `It waits for the next check-in of ${to}.`;
  const wake = suggest("wake", to);
  const reassign = suggest("reassign", task.id, { to: "NAME" });
  if (!context.config.wake.enabled)
    return { text: `Nobody is woken, as wake.enabled is off. ${later}`, remedy: reassign };
  // No check-in brings a task that is kept for a run.
  const meanwhile = isKeptForRun(task) && handsOverWork(notice.kind) ? "It waits for a run of its own." : later;
  if (!notice.wake) return { text: `Nobody is woken. ${meanwhile}`, remedy: wake };

  const view = callerViewOf(context);
  const steps = plan(view, context).filter((step) =>
    itemsOf(step).some((item) => item.about.id === task.id && item.notice.seq === notice.seq && item.notice.to === to),
  );
  const step = <Kind extends Step["kind"]>(kind: Kind) =>
    steps.find((step): step is Extract<Step, { kind: Kind }> => step.kind === kind && step.at <= view.now);
  const due = step("wake") ?? step("launch");
  const marked = due || step("lift") ? undefined : notice.hold;
  // A task that no run has yet waits for a pause, even if a session has its turn first.
  const isFree = !due && !reach.some(({ isBusy }) => isBusy) && !runIn(task, view.board);
  const hold: Hold | undefined = step("hold")?.hold ?? marked ?? (isFree ? pauseHold(to, context.paths) : undefined);
  const successors =
    step("hold")?.hold.reason === "cooldown" &&
    handsOverWork(notice.kind) &&
    fallbacksFor(task, "RATE_LIMITED", context.config);
  if (successors && successors.length > 0)
    return {
      text: `${to} has hit its rate limit, so it is handed to the first of these that can take it: ${successors.join(", ")}.`,
    };
  if (hold) {
    const until = endsByItself(hold)
      ? steps.find(({ kind, at }) => kind === "wait" && Number.isFinite(at))?.at
      : undefined;
    const after = until === undefined ? meanwhile : `It goes on by itself ${clockTime(until, view.now)}.`;
    const text = `No run starts now, as ${detailText(hold.detail)}. ${after}`;
    if (hold.reason === "paused" && context.caller.actor.name === HUMAN) return { text, remedy: suggest("resume", to) };
    if (hold.reason === "unavailable") return { text, remedy: await remedyFor(task, to, context) };
    return { text, remedy: hold.reason === "cooldown" || !isTemporary(hold) ? wake : undefined };
  }
  const former = handsOverWork(notice.kind) && formerRunOf(task, view.board);
  if (former) return { text: `${to} is woken for it once ${former.id}, which had it before, has ended.` };
  const machines = steps.flatMap((step) => (step.kind === "wait" ? (step.machines ?? []) : []));
  if (machines.length > 0)
    return { text: `It is left to ${machines.join(" or ")}, where ${to} can be launched in this project.` };
  if (due && isSandboxed(context) && context.caller.runLevel === undefined) {
    const verb = due.kind === "wake" ? "wake" : "start";
    return { text: `This command cannot ${verb} ${to} from a sandbox; the next agentbridge hook or MCP server does.` };
  }
  if (due?.kind === "wake") return { text: `An idle session of ${to} is being woken (${due.waker.title}).` };
  if (due) {
    // An asked run is checked once it has its turn, and its task then fails with the reason.
    const permit = due.batch.lastAsk
      ? due.batch
      : (await import("../../runs/rights/permit.ts")).permit(due.batch, context);
    if ("reason" in permit)
      return { text: `No run can start, as ${permit.reason}. ${later}`, remedy: await remedyFor(task, to, context) };
    const [tooOld] = (await import("../../runs/rights/permit.ts")).oldHostsAmong([to], context);
    if (tooOld) return { text: `A headless run of ${to} is tried, but the last one was refused. ${tooOld}` };
    return { text: `A headless run of ${to} is being started.` };
  }
  if (reach.length === 0 || (steps.length === 0 && !reach.some(({ isBusy }) => isBusy)))
    return behindRuns(task, notice, context);
  return { text: throughSession(notice, reach, view, await isLaunchable(task, to, context)) };
}

/** No run starts for it while the name has a woken one in that project, or while there is no room. */
function behindRuns(task: Task, { to, kind, session }: Notice & { to: string }, context: Context): Forecast {
  const view = callerViewOf(context);
  const { board } = view;
  const asker = board.runs.get(session ?? "");
  // A courier that was there already may have started the task's own run by now.
  const run = asker?.job ? asker : (runIn(task, board) ?? wokenRunOf(to, task.project, board));
  if (!run)
    return { text: `It is queued for the next run of ${to}, which starts once there is room (runs.maxConcurrency).` };
  const queued = `It is queued for the next run of ${to}`;
  if (lifeOfRun(run, view).state === "suspended")
    return {
      text: `${queued}, behind ${run.id}, whose supervisor is suspended.`,
      remedy: suggest("runs cancel", run.id),
    };
  if (run.items.some((item) => item.task === task.id && findNotice(task, item)?.kind === kind))
    return { text: `${run.id} has it in its prompt, but has not taken it yet.` };
  if (handsOverWork(kind) && !suitsRun(task, run, board))
    return { text: `${queued}, as ${run.id} works in another folder, at another level or with other options.` };
  const ears = !run.job && hasEars(run, board, context.config) ? `, which hears of it after its next tool call` : "";
  return { text: `${queued}, or for the one in progress, ${run.id}${ears}.` };
}

async function isLaunchable({ project }: Task, to: string, context: Context): Promise<boolean> {
  return project !== null && typeof (await import("../../runs/rights/permit.ts")).programOf(to, context) !== "string";
}

/** Waking again helps only if there is a session to wake or a program to launch. */
export async function remedyFor(task: Task, to: string, context: Context): Promise<Suggestion> {
  const hasWindow = openSessions(to, callerViewOf(context), context.config).some(
    ({ waker, isBusy }) => waker || isBusy,
  );
  // A wake also moves a task whose checkout has gone.
  const { workTree } = rehome(task, context)[0] ?? task;
  const isReachable = hasWindow || (await isLaunchable({ ...task, workTree }, to, context));
  return isReachable ? suggest("wake", to) : suggest("reassign", task.id, { to: "NAME" });
}

function throughSession(
  { to, told, woke }: Notice,
  reach: OpenSession[],
  { now }: BoardView,
  mayLaunch: boolean,
): string {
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

function absenceOf(name: string, view: BoardView): string | undefined {
  const seenAt = lastSeen({ name }, view);
  if (seenAt === 0) return `${name} has never checked in.`;
  return view.now - seenAt >= DAY ? `${name} was last seen ${duration(view.now - seenAt)} ago.` : undefined;
}
