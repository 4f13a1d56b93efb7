import { BridgeError } from "../../base/errors.ts";
import { count, quoted } from "../../base/text.ts";
import { MAX_CLOSED } from "../../board/housekeeping.ts";
import { unmetAmong } from "../../board/inbox/dependencies.ts";
import type { Board } from "../../board/model/board.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isOpen, isUnclaimed, lowerOf } from "../../board/model/task.ts";
import { act, type Context } from "../../context/context.ts";
import type { BoardData, TaskItem } from "../../transfer/board-data.ts";
import { type Tally, tallyOf } from "../../transfer/tally.ts";
import { hasImportAfter, lineFrom, storeRest } from "./import-commits.ts";
import { Numbering } from "./import-ids.ts";
import type { Translation } from "./import-items.ts";
import { findPresent } from "./import-present.ts";
import { placeProjects, projectsIn } from "./import-projects.ts";
import { partiesTo, teamEvents, vacancies } from "./import-team.ts";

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

/** The first commit, but for the items in it. */
interface Opening {
  translation: Translation;
  team: BoardEvent[];
}

const MAX_TRIES = 8;
const MAX_NAMED = 5;

/**
 * Checks everything, and then stores what is new in short commits. The first of them sets all the ids aside. If it is
 * cut short, the board has whole items with all that they wait for, and the same import adds the rest.
 */
export async function importBoard(context: Context, data: BoardData, dryRun = false): Promise<Imported> {
  const { store } = context;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const { seq } = store.position;
    const { nextId } = store.state;
    const open = await prepare(context, data);
    if (dryRun) return reportOf(open(store.state), dryRun);
    const { first } = await act(context, async ({ board }) => {
      const opening = open(board);
      const hasLostItsIds = opening.translation.numbering.keepsIds && nextId === 1 && board.nextId > 1;
      if (hasLostItsIds || (await hasImportAfter(seq, store))) return { events: [], first: undefined };
      const { events, end } = await lineFrom(0, opening.translation, store);
      return { events: firstEvents(opening, events, board), first: { opening, end, seq: store.position.seq + 1 } };
    });
    if (!first) continue;
    await storeRest(context, first.opening.translation, first);
    return reportOf(first.opening, dryRun);
  }
  throw new BridgeError("CONFLICT", "Another import is under way. Nothing was stored.", "Repeat this one after it.");
}

/** Does all that takes long. What it returns is quick, so that it can win the race with other writers. */
async function prepare(context: Context, data: BoardData): Promise<(board: Board) => Opening> {
  const { store, caller, config } = context;
  const present = await findPresent(data, store);
  const numbering = new Numbering(data, present, store.state.nextId);
  archiveSurplus(numbering.tasks);
  const [projects, parties] = [projectsIn(data), partiesTo(numbering.tasks)];
  // An exported task keeps its level, which a launch lowers to the ceiling. A run hands out no more than it has.
  const highestLevel = lowerOf(data.format === "agentbridge" ? "full" : config.ceiling, caller.runLevel ?? "full");
  // What a run imports belongs to no chain, and so would escape the limits on launches.
  const mayWake = !caller.runLevel;
  return (board) => {
    numbering.firstId = board.nextId;
    const placement = placeProjects(data, projects, context, board);
    const team = teamEvents(data, parties, placement, board);
    return { translation: { data, present, numbering, placement, highestLevel, mayWake }, team };
  };
}

/** Housekeeping would do the same at the next command, but with all of them in memory. */
function archiveSurplus(tasks: TaskItem[]): void {
  const closed = tasks.filter((task) => !isOpen(task) && !task.archived);
  if (closed.length <= MAX_CLOSED) return;
  closed.sort((a, b) => Number(a.updatedAt > b.updatedAt) - Number(a.updatedAt < b.updatedAt));
  for (const task of closed.slice(0, -MAX_CLOSED / 2)) task.archived = true;
}

function firstEvents({ translation, team }: Opening, items: BoardEvent[], board: Board): BoardEvent[] {
  const { data, numbering, placement } = translation;
  const projects = placement.added.map((project) => ({ type: "project.added" as const, ...project }));
  const events = [...projects, ...team, ...items];
  if (events.length === 0) return [];
  const advisors = vacancies(data.advisors, board.advisors, placement);
  const rounds =
    numbering.keepsIds && board.nextId === 1
      ? data.rounds.map((round) => ({ ...round, project: round.project && placement.projectFor(round.project) }))
      : undefined;
  return [...events, { type: "board.imported", format: data.format, advisors, nextId: numbering.nextId, rounds }];
}

function reportOf({ translation, team }: Opening, dryRun: boolean): Imported {
  const { data, present, numbering, placement } = translation;
  const { tasks, posts } = numbering;
  let [dependencies, held] = [0, 0];
  const dangling: string[] = [];
  for (const task of tasks) {
    const { found, missing } = numbering.dependenciesOf(task);
    dependencies += found.length;
    if (isUnclaimed(task) && unmetAmong(found)) held++;
    for (const id of missing) dangling.push(`${quoted(task.id, 40)} on ${quoted(id, 40)}`);
  }

  const notes = [...data.notes, ...placement.notes];
  if (dangling.length > 0) {
    const named = dangling.slice(0, MAX_NAMED).join(", ") + (dangling.length > MAX_NAMED ? ", …" : "");
    notes.push(
      `Left out: ${count(dangling.length, "wait")} for tasks that are neither in the source nor here (${named}).`,
    );
  }
  if (present.outdated > 0)
    notes.push(`Not updated: ${count(present.outdated, "task")} that changed in the source after an earlier import.`);
  const agents = team.filter((event) => event.type === "agent.added").length;
  return {
    format: data.format,
    dryRun,
    added: tallyOf(tasks, { dependencies, posts: posts.length, agents, projects: placement.added.length }),
    skipped: { tasks: data.tasks.length - tasks.length, posts: data.posts.length - posts.length },
    held,
    ids: tasks.map(({ id }) => [id, numbering.idFor(id) as string]),
    notes: [...new Set(notes)],
  };
}
