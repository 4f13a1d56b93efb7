import { badInput } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { LOST_AFTER } from "../../base/time.ts";
import type { Board } from "../../board/model/board.ts";
import { ALL } from "../../board/model/post.ts";
import type { Run } from "../../board/model/run.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { type Context, dispatch } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { refuseAllButPerson } from "../../context/own-terminal.ts";
import { looks } from "../../context/patience.ts";
import { type Pauses, pauseOf, readPauses, savePauses } from "../../settings/pauses.ts";
import { steadyNow } from "../../system/awake-clock.ts";

interface Changed {
  /** An agent's, or `all`. */
  name: string;
  pauses: Pauses;
}

/** With `now`, it returns once the runs have stopped. One whose supervisor does not answer is named as still working. */
export async function pause(
  context: Context,
  { agent, now }: { agent?: string; now?: boolean },
): Promise<Changed & { stopped: string[]; working: string[] }> {
  const name = nameIn(agent, context);
  const pauses: Pauses = name === ALL ? new Map() : readPauses(context.paths);
  savePauses(pauses.set(name, now ? "stopped" : "paused"), context.paths);
  const atWork = () => runsAtWork(context.store.state).filter((run) => name === ALL || run.agent === name);
  const before = atWork();
  if (now) await untilNone(() => atWork().filter((run) => run.agent !== WORKFLOW), context);
  await dispatch(context);
  const working = atWork().map(({ id }) => id);
  const stopped = now ? before.map(({ id }) => id).filter((id) => !working.includes(id)) : [];
  return { name, pauses, stopped, working };
}

export async function resume(context: Context, agent: string | undefined): Promise<Changed & { wasPaused: boolean }> {
  const name = nameIn(agent, context);
  const pauses = readPauses(context.paths);
  const wasPaused = name === ALL ? pauses.size > 0 : pauseOf(name, pauses) !== undefined;
  if (name === ALL) pauses.clear();
  else if (pauses.has(ALL)) pauses.set(name, "resumed");
  else pauses.delete(name);
  savePauses(pauses, context.paths);
  await dispatch(context);
  return { name, pauses, wasPaused };
}

export function runsAtWork({ runs }: Board): Run[] {
  return [...runs.values()].filter(({ machine, queued }) => !machine && !queued);
}

/** Follows the board until none of these is left, or their supervisors have had long enough. */
export async function untilNone(left: () => unknown[], context: Context): Promise<void> {
  const deadline = steadyNow() + LOST_AFTER;
  if (left().length === 0) return;
  for await (const _ of looks(context, undefined, () => deadline))
    if (left().length === 0 || steadyNow() >= deadline) return;
}

function nameIn(agent: string | undefined, context: Context): string {
  refuseAllButPerson(context, "what is paused");
  if (agent === undefined || agent.toLowerCase() === ALL) return ALL;
  // A name that has left the team can still be resumed.
  const name = readPauses(context.paths).has(agent) ? agent : checkRecipient(agent, context);
  if (name === HUMAN) throw badInput("Nothing launches or wakes the person.", "Name an agent, or none for all.");
  return name;
}
