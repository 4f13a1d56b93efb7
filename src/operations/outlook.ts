import { lastSeen } from "../board/presence.ts";
import type { World } from "../board/situation.ts";
import { callsToAct, type Hold, HUMAN, type Notice, type Task } from "../board/task.ts";
import { oneLine } from "../board/text.ts";
import { DAY, duration } from "../board/time.ts";
import { isTemporary, plan } from "../delivery/plan.ts";
import { reachedBy } from "../delivery/plan-queue.ts";
import { type OpenSession, openSessions } from "../delivery/reach.ts";
import { itemsOf, type Step } from "../delivery/step.ts";
import { hostNamed } from "../hosts/registry.ts";
import { hostOf } from "../settings/config.ts";
import { mayWriteTrusted } from "../settings/known-folders.ts";
import { type Bridge, hasSandboxMarkers, situationOf } from "./bridge.ts";

/** How an item will get to its recipient. It promises nothing that has not happened. */
export interface Outlook {
  text: string;
  /** The command that would move it. Absent while it is on its way. */
  remedy?: string;
}

/** For the person or agent whose turn it now is. */
export async function outlook(task: Task, bridge: Bridge): Promise<Outlook | undefined> {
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
  const reach = reachedBy({ task, notice }, openSessions(to, world, bridge.config));
  const { text, remedy } = await route(task, { ...notice, to }, reach, bridge);
  const hooked = reach.find(({ session }) => session.via === "hook")?.session;
  const caveat = hooked ? hostNamed(hooked.host)?.hook?.deafness : hostOf(to, bridge.config)?.waker?.caveat;
  return { text: [text, absenceOf(to, world), caveat].filter(Boolean).join(" "), remedy };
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
    itemsOf(step).some((item) => item.task.id === task.id && item.notice.seq === notice.seq && item.notice.to === to),
  );
  const step = <Kind extends Step["kind"]>(kind: Kind) =>
    steps.find((step): step is Extract<Step, { kind: Kind }> => step.kind === kind && step.at <= world.now);
  const due = step("wake") ?? step("launch");
  const hold: Hold | undefined = step("hold")?.hold ?? (due ? undefined : notice.hold);
  if (hold) {
    const remedy =
      hold.reason === "unavailable"
        ? await remedyFor(task, to, bridge)
        : hold.reason === "cooldown" || !isTemporary(hold)
          ? wake
          : undefined;
    return { text: `No run starts now, as ${oneLine(hold.detail)}. ${later}`, remedy };
  }
  if (due && isSandboxed(bridge) && bridge.caller.runLevel === undefined) {
    return { text: `This command cannot start ${to} from a sandbox; the next agentbridge hook or MCP server does.` };
  }
  if (due?.kind === "wake") return { text: `An idle session of ${to} is being woken (${due.waker.title}).` };
  if (due) {
    const permit = (await import("../runs/permit.ts")).permit(due.batch, bridge);
    return typeof permit === "string"
      ? { text: `No run can start, as ${permit}. ${later}`, remedy: await remedyFor(task, to, bridge) }
      : { text: `A headless run of ${to} is being started.` };
  }
  if (steps.length === 0 || reach.length === 0) {
    return { text: `It is queued for the next run of ${to}, or for the one in progress.` };
  }
  return { text: throughSession(notice, reach, world) };
}

/** Waking again helps only if there is a program to launch, once whatever stood in its way has been put right. */
async function remedyFor({ id, project }: Task, to: string, bridge: Bridge): Promise<string> {
  const { programOf } = await import("../runs/permit.ts");
  const isHopeless = project === null || typeof programOf(to, bridge) === "string";
  return isHopeless ? `agentbridge reassign ${id} --to NAME` : `agentbridge wake ${to}`;
}

function throughSession({ to, told, woke }: Notice, reach: OpenSession[], { now }: World): string {
  const lead = `${to} has an open session`;
  const heard = told ? "has been told, but has not taken it yet" : undefined;
  if (reach.some(({ isBusy }) => isBusy)) {
    return `${lead}, which is busy and ${heard ?? "gets it at its next check-in"}. No second agent is started beside it.`;
  }
  const isWoken = woke || reach.some(({ isUnanswered }) => isUnanswered);
  const state = heard ?? (isWoken ? "has been woken, but has not checked in yet" : "gets it at its next check-in");
  const patience = duration(Math.max(...reach.map(({ waitUntil }) => waitUntil)) - now);
  return `${lead}, which ${state}. If it stays silent for ${patience}, a headless run is tried.`;
}

function absenceOf(name: string, world: World): string | undefined {
  const seenAt = lastSeen({ name }, world);
  if (seenAt === 0) return `${name} has never checked in.`;
  return world.now - seenAt >= DAY ? `${name} was last seen ${duration(world.now - seenAt)} ago.` : undefined;
}

export function isSandboxed(bridge: Bridge): boolean {
  return hasSandboxMarkers(bridge) || !mayWriteTrusted(bridge.paths);
}
