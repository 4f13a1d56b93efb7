import { BridgeError } from "../../base/errors.ts";
import { count } from "../../base/text.ts";
import type { Board } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isUnclaimed, lowerOf } from "../../board/model/task.ts";
import { act, type Context } from "../../context/context.ts";
import type { BoardData } from "../../transfer/board-data.ts";
import { type Tally, tallyOf } from "../../transfer/tally.ts";
import { everything } from "./export.ts";
import { numberItems } from "./import-ids.ts";
import { translatePosts, translateTasks } from "./import-items.ts";
import { placeProjects } from "./import-projects.ts";
import { teamEvents, vacancies } from "./import-team.ts";

export interface Imported {
  format: BoardData["format"];
  dryRun: boolean;
  added: Tally;
  /** What the board had already. */
  skipped: { tasks: number; posts: number };
  /** How many of the new tasks wait for others. */
  held: number;
  /** The source's id and the id here, of each new task. */
  ids: [old: string, here: string][];
  notes: string[];
}

/** Each try that loses its race leaves the whole import in the journal as a line that does not count. */
const MAX_TRIES = 8;

/** Stores all that is new in one commit, so that a kill leaves either all of it or none. */
export async function importBoard(context: Context, data: BoardData, dryRun = false): Promise<Imported> {
  const preview = dryRun ? await plan(data, context, context.store.state) : undefined;
  let tries = 0;
  const { outcome } =
    preview ??
    (await act(context, ({ board }) => {
      if (++tries <= MAX_TRIES) return plan(data, context, board);
      const message = "Others kept writing to the board during the import. Nothing was stored.";
      throw new BridgeError("CONFLICT", message, "Repeat the command when the agents are quieter.");
    }));
  return { format: data.format, dryRun, ...outcome };
}

async function plan(data: BoardData, context: Context, board: Board) {
  const { runLevel } = context.caller;
  const present = await everything(context.store);
  const numbering = numberItems(data, present, board.nextId);
  const placement = placeProjects(data, context, board);
  // An exported task keeps its level, which a launch lowers to the ceiling. A run hands out no more than it has.
  const highestLevel = lowerOf(data.format === "agentbridge" ? "full" : context.config.ceiling, runLevel ?? "full");
  const { tasks, notes } = translateTasks({ numbering, placement, highestLevel }, present.tasks);
  const posts = translatePosts({ numbering, placement, highestLevel });
  const team = teamEvents(data, tasks, placement, board);

  const events: BoardEvent[] = [
    ...placement.added.map((project) => ({ type: "project.added" as const, ...project })),
    ...team,
    ...tasks.map(({ record, archived, noWake }) => ({
      type: "task.imported" as const,
      task: record.id,
      record,
      archived: archived || undefined,
      // What a run imports belongs to no chain, and so would escape the limits on launches.
      wake: (record.unmet && !noWake && !runLevel) || undefined,
    })),
    ...posts.map(({ record, archived }) => ({
      type: "post.imported" as const,
      post: record.id,
      record,
      archived: archived || undefined,
    })),
  ];
  if (events.length > 0) {
    const { nextId, rounds } = data;
    const kept = {
      nextId,
      rounds: rounds.map((round) => ({ ...round, project: round.project && placement.projectFor(round.project) })),
    };
    const advisors = vacancies(data.advisors, board.advisors, placement);
    events.push({ type: "board.imported", format: data.format, advisors, ...(numbering.keepsIds && kept) });
  }

  const { outdated } = numbering;
  const changed = `Not updated: ${count(outdated, "task")} that changed in the source after an earlier import.`;
  const agents = team.filter((event) => event.type === "agent.added") as BoardData["agents"];
  const outcome = {
    added: tallyOf({ tasks, posts, agents, projects: placement.added }),
    skipped: { tasks: data.tasks.length - tasks.length, posts: data.posts.length - posts.length },
    held: tasks.filter(({ record }) => record.unmet && isUnclaimed(record)).length,
    ids: numbering.tasks.map(({ record: { id } }): [string, string] => [id, numbering.idFor(id) as string]),
    notes: [...new Set([...data.notes, ...placement.notes, ...notes, ...(outdated > 0 ? [changed] : [])])],
  };
  return { events, outcome };
}
