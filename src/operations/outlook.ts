import { lastSeen } from "../board/presence.ts";
import type { World } from "../board/situation.ts";
import { callsToAct, HUMAN, type Task } from "../board/task.ts";
import { DAY, duration } from "../board/time.ts";
import { itemsOf, plan } from "../delivery/plan.ts";
import { mayWriteTrusted } from "../settings/known-folders.ts";
import { type Bridge, hasSandboxMarkers, situationOf } from "./bridge.ts";

/** How the person or agent whose turn it now is will hear of a task. It promises nothing that has not happened. */
export async function outlook(task: Task, bridge: Bridge): Promise<string | undefined> {
  const notice = task.notices.findLast(({ kind }) => callsToAct(kind));
  if (!notice) return undefined;
  const { to } = notice;
  if (to === null) return "Any agent that checks in may claim it; nobody is woken.";
  if (to === HUMAN) return "It waits in the person's inbox.";

  const situation = situationOf(bridge);
  const absence = absenceOf(to, situation);
  const later = `It waits for the next check-in of ${to}.${absence}`;
  if (!notice.wake || !bridge.config.wake.enabled) return `Nobody is woken. ${later}`;
  if (notice.hold) return `No run starts now, as ${notice.hold.detail}. ${later}`;

  const steps = plan(situation, bridge).filter((step) => itemsOf(step).some((item) => item.notice === notice));
  const hold = steps.find((step) => step.kind === "hold")?.hold;
  const batch = steps.find((step) => step.kind === "launch")?.batch;
  if (hold) return `No run starts now, as ${hold.detail}. ${later}`;
  if (steps.length === 0) return `It is queued for the next run of ${to}, or for the one in progress.`;
  if (!batch)
    return `${to} has an open session, which gets it at its next check-in. If that stays idle, a headless run starts.`;
  if (isSandboxed(bridge) && bridge.caller.runLevel === undefined) {
    return `This command cannot start ${to} from a sandbox; the next agentbridge hook or MCP server does.${absence}`;
  }
  const permit = (await import("../runs/permit.ts")).permit(batch, bridge);
  return typeof permit === "string"
    ? `No run can start, as ${permit}. ${later}`
    : `A headless run of ${to} is being started.${absence}`;
}

function absenceOf(name: string, world: World): string {
  const seenAt = lastSeen({ name }, world);
  if (seenAt === 0) return ` ${name} has never checked in.`;
  return world.now - seenAt >= DAY ? ` ${name} was last seen ${duration(world.now - seenAt)} ago.` : "";
}

export function isSandboxed(bridge: Bridge): boolean {
  return hasSandboxMarkers(bridge) || !mayWriteTrusted(bridge.paths);
}
