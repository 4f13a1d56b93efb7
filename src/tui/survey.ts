// Reads the board for the lists. Nothing here acknowledges anything.
import { isOpen } from "../board/task.ts";
import { activity } from "../operations/activity.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import { lanes } from "../operations/lanes.ts";
import { type Need, needs } from "../operations/needs.ts";
import { agents, type Teammate } from "../operations/roster.ts";
import { listRuns, liveRuns } from "../operations/runs.ts";
import { quiet } from "./lines.ts";
import type { Table } from "./list.ts";
import { activityTable, agentsTable, needsTable, type Place, runsTable, tasksTable } from "./tables.ts";

export const TITLES = { needs: "Needs you", tasks: "Tasks", agents: "Agents", runs: "Runs", activity: "Activity" };
export type Part = keyof typeof TITLES;
export const PARTS = Object.keys(TITLES) as Part[];

const MAX_ACTIVITY = 200;
/** Or a quiet project's feed would be looked for in the whole history of the others. */
const ACTIVITY_SINCE = "7d";
const MAX_PAST_RUNS = 50;

export interface Survey {
  /** Who is looking, and at what. */
  name: string;
  scope: string;
  tables: Record<Part, Table>;
  liveRuns: Table;
  /** What is the person's, open, present and live. */
  counts: Partial<Record<Part, number>>;
  needs: Need[];
  team: Teammate[];
}

/** With `earlier`, the journal has not moved since, and only what the clock and presence change is read again. */
export async function survey(bridge: Bridge, earlier?: Survey): Promise<Survey> {
  const place = placeFor(bridge);
  const [waiting, team] = [await needs(bridge), await agents(bridge)];
  const rest = earlier ?? (await surveyJournal(bridge, place));
  return {
    name: bridge.caller.actor.name,
    scope: bridge.chosenProject ?? "all projects",
    tables: { ...rest.tables, needs: needsTable(waiting, place), agents: agentsTable(team, bridge.config.context) },
    liveRuns: rest.liveRuns,
    counts: {
      ...rest.counts,
      needs: waiting.filter(({ isYours }) => isYours).length,
      agents: team.filter(({ state }) => state !== "away").length,
    },
    needs: waiting,
    team,
  };
}

async function surveyJournal(bridge: Bridge, place: Place) {
  const { context } = bridge.config;
  const byState = lanes(bridge);
  const live = (await liveRuns(bridge)).map(({ run }) => run);
  const past = (await listRuns(bridge, {}, MAX_PAST_RUNS + live.length)).runs.filter(({ end }) => end);
  const { entries } = await activity(bridge, { limit: MAX_ACTIVITY, since: ACTIVITY_SINCE });
  return {
    tables: {
      tasks: tasksTable(byState, place),
      runs: runsTable(live, past, place, context),
      activity: activityTable(entries),
    },
    liveRuns: runsTable(live, [], place, context),
    counts: { tasks: byState.filter(isOpen).reduce((sum, { tasks }) => sum + tasks.length, 0), runs: live.length },
  };
}

/** Projects are named only where several may show. */
export function placeFor(bridge: Bridge): Place {
  const { project, board } = situationOf(bridge);
  return (name) => quiet(project === null && board.projects.size > 1 ? (name ?? "") : "");
}
