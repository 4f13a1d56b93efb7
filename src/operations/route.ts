import { dutyOf } from "../board/duty.ts";
import { isGone, lastSeen } from "../board/presence.ts";
import { cooldownOf } from "../board/quota.ts";
import { type Candidate, chooseCandidate, type Routing } from "../board/routing.ts";
import type { Situation } from "../board/situation.ts";
import { isOpen } from "../board/task.ts";
import { openSessions } from "../delivery/reach.ts";
import { programOf } from "../runs/permit.ts";
import type { Bridge } from "./bridge.ts";
import { profileOf } from "./profile.ts";

/** Finds the assignee for a task that names only a skill. Nobody is sent their own task, or one that they are to review. */
export function route(skill: string, reviewer: string | undefined, situation: Situation, bridge: Bridge): Routing {
  const { board, actor } = situation;
  const loads = loadsOf(situation);
  const team = [...new Set([...board.agents.keys(), ...bridge.config.agents.keys()])].map((name): Candidate => {
    const isDisabled = bridge.config.agents.get(name)?.enabled === false;
    return {
      name,
      ...profileOf(name, bridge),
      availability: availabilityOf(name, situation, bridge),
      load: loads.get(name) ?? 0,
      seenAt: lastSeen({ name }, situation),
      excuse:
        name === actor.name ? "the sender" : name === reviewer ? "the reviewer" : isDisabled ? "disabled" : undefined,
    };
  });
  return chooseCandidate(skill, team);
}

/** In every project, and with what is still held back, so that a plan that is sent at once is shared out. */
function loadsOf(situation: Situation): Map<string | null, number> {
  const loads = new Map<string | null, number>();
  for (const [task, amount] of situation.board.tasks.census()) {
    const { to } = dutyOf(task, situation) ?? task;
    if (isOpen(task)) loads.set(to, (loads.get(to) ?? 0) + amount);
  }
  return loads;
}

function availabilityOf(name: string, situation: Situation, bridge: Bridge): Candidate["availability"] {
  const { board, project, now } = situation;
  if (cooldownOf(board, name, now)) return "rate_limited";
  const isHere = (place: { project?: string }) => project === null || place.project === project;
  const open = openSessions(name, situation, bridge.config).filter(({ session }) => isHere(session));
  if (open.some(({ isBusy }) => !isBusy)) return "idle";
  if (open.length > 0 || [...board.runs.values()].some((run) => run.agent === name && isHere(run))) return "busy";
  // A worker that only runs commands has no session, so its last command is all there is to go by.
  const hasSessions = [...board.sessions.values()].some((session) => session.name === name);
  if (!hasSessions && !isGone({ name }, situation)) return "recent";
  const isLaunchable = project !== null && bridge.config.wake.enabled && typeof programOf(name, bridge) !== "string";
  return isLaunchable ? "launchable" : "away";
}
