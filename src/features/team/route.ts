import { isGone, lastSeen } from "../../board/model/presence.ts";
import { isOpen } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { dutyOf } from "../../board/oversight/duty.ts";
import { cooldownOf } from "../../board/runs/quota.ts";
import type { Candidate, Routing } from "../../board/team/choose-candidate.ts";
import { chooseCandidate } from "../../board/team/choose-candidate.ts";
import type { Context } from "../../context/context.ts";
import { openSessions } from "../../delivery/reach.ts";
import { programOf } from "../../runs/rights/permit.ts";
import { profileOf } from "./profile.ts";

/** Finds the assignee for a task that names only a skill. Nobody is sent their own task, or one that they are to review. */
export function route(skill: string, reviewer: string | undefined, view: CallerView, context: Context): Routing {
  const { board, actor } = view;
  const loads = loadsOf(view);
  const team = [...new Set([...board.agents.keys(), ...context.config.agents.keys()])].map((name): Candidate => {
    const isDisabled = context.config.agents.get(name)?.enabled === false;
    return {
      name,
      ...profileOf(name, context),
      availability: availabilityOf(name, view, context),
      load: loads.get(name) ?? 0,
      seenAt: lastSeen({ name }, view),
      excuse:
        name === actor.name ? "the sender" : name === reviewer ? "the reviewer" : isDisabled ? "disabled" : undefined,
    };
  });
  return chooseCandidate(skill, team);
}

/** In every project, and with what is still held back, so that a plan that is sent at once is shared out. */
function loadsOf(view: CallerView): Map<string | null, number> {
  const loads = new Map<string | null, number>();
  for (const { task, ids } of view.board.tasks.batches()) {
    const { to } = dutyOf(task, view) ?? task;
    if (isOpen(task)) loads.set(to, (loads.get(to) ?? 0) + ids.length);
  }
  return loads;
}

function availabilityOf(name: string, view: CallerView, context: Context): Candidate["availability"] {
  const { board, project, now } = view;
  if (cooldownOf(board, name, now)) return "rate_limited";
  const isHere = (place: { project?: string }) => project === null || place.project === project;
  const open = openSessions(name, view, context.config).filter(({ session }) => isHere(session));
  if (open.some(({ isBusy }) => !isBusy)) return "idle";
  if (open.length > 0 || [...board.runs.values()].some((run) => run.agent === name && isHere(run))) return "busy";
  // A worker that only runs commands has no session, so its last command is all there is to go by.
  const hasSessions = [...board.sessions.values()].some((session) => session.name === name);
  if (!hasSessions && !isGone({ name }, view)) return "recent";
  const isLaunchable = project !== null && context.config.wake.enabled && typeof programOf(name, context) !== "string";
  return isLaunchable ? "launchable" : "away";
}
