// Reads the board for the lists. Nothing here acknowledges anything.
import { HUMAN } from "../base/names.ts";
import { isOpen } from "../board/model/task.ts";
import { type Context, callerViewOf } from "../context/context.ts";
import { activity } from "../features/history/activity.ts";
import { type Need, needs } from "../features/needs/needs.ts";
import { standingLimits } from "../features/pauses/standing.ts";
import { listRuns, liveRuns } from "../features/runs/runs.ts";
import { lanes } from "../features/tasks/lanes.ts";
import { agents, type Teammate } from "../features/team/roster.ts";
import { quiet, type Span } from "./parts/lines.ts";
import type { Table } from "./parts/list.ts";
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
  /** A pause, and the day's budget. */
  limits: Span[];
}

/** With `earlier`, the journal has not moved since, and only what the clock and presence change is read again. */
export async function survey(context: Context, earlier?: Survey): Promise<Survey> {
  const place = placeFor(context);
  const [waiting, team] = [await needs(context), await agents(context)];
  const rest = earlier ?? (await surveyJournal(context, place));
  const { pause, today } = standingLimits(context);
  return {
    limits: [pause ? { text: pause, tone: "attention" as const } : [], today ? quiet(today) : []].flat(),
    name: context.caller.actor.name,
    scope: context.chosenProject ?? "all projects",
    tables: { ...rest.tables, needs: needsTable(waiting, place), agents: agentsTable(team, context.config.context) },
    liveRuns: rest.liveRuns,
    counts: {
      ...rest.counts,
      needs: waiting.filter(({ isYours }) => isYours).length,
      agents: team.filter(({ name, state }) => state !== "away" && name !== HUMAN).length,
    },
    needs: waiting,
    team,
  };
}

async function surveyJournal(context: Context, place: Place) {
  const thresholds = context.config.context;
  const byState = lanes(context);
  const live = (await liveRuns(context)).map(({ run }) => run);
  const past = (await listRuns(context, {}, MAX_PAST_RUNS + live.length)).runs.filter(({ end }) => end);
  const { entries } = await activity(context, { limit: MAX_ACTIVITY, since: ACTIVITY_SINCE });
  return {
    tables: {
      tasks: tasksTable(byState, place),
      runs: runsTable(live, past, place, thresholds),
      activity: activityTable(entries),
    },
    liveRuns: runsTable(live, [], place, thresholds),
    counts: { tasks: byState.filter(isOpen).reduce((sum, { tasks }) => sum + tasks.length, 0), runs: live.length },
  };
}

/** Projects are named only where several may show. */
export function placeFor(context: Context): Place {
  const { project, board } = callerViewOf(context);
  return (name) => quiet(project === null && board.projects.size > 1 ? (name ?? "") : "");
}
