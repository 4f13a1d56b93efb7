import { countMissed, evolveDelivery } from "./inbox/evolve-delivery.ts";
import { type Board, taskInPlay } from "./model/board.ts";
import type { BoardEvent, EventContext } from "./model/events.ts";
import { evolveMachines } from "./model/machines.ts";
import { evolveMeters } from "./model/meters.ts";
import type { Carrier } from "./model/post.ts";
import { evolveProjects } from "./model/projects.ts";
import { evolveReadings } from "./model/readings.ts";
import { evolveReservations } from "./model/reservations.ts";
import { evolveRouting } from "./model/routing.ts";
import type { Run } from "./model/run.ts";
import type { Task } from "./model/task.ts";
import { evolvePostDelivery, evolvePosts } from "./posts/evolve-posts.ts";
import { evolveRun } from "./runs/evolve-runs.ts";
import { noteDenial } from "./runs/requests.ts";
import { countArchived } from "./tasks/archive-counts.ts";
import { holdBack, linkTask } from "./tasks/evolve-dependencies.ts";
import { editTask } from "./tasks/evolve-edit.ts";
import { evolveImport } from "./tasks/evolve-import.ts";
import { evolveLanding } from "./tasks/evolve-landing.ts";
import { addEntry, changeTask, createTask } from "./tasks/evolve-task.ts";
import { evolveWorkflow } from "./tasks/evolve-workflow.ts";
import { evolveSession, noteActor } from "./team/evolve-sessions.ts";

/** Keeps the board small for a sender that never reads its inbox. The rest are counted, and stay in the archive. */
const MAX_UNREAD = 200;

/**
 * Applies one event, and returns what it moved to the archive, if any. The board is changed in place, because
 * copying 10,000 tasks for each event would make replay quadratic. An event about something unknown is skipped: that
 * happens only where the journal is damaged.
 */
export function evolve(board: Board, event: BoardEvent, context: EventContext): Carrier | Run | undefined {
  // A name does not join the team by reading.
  const isStrangersReading = event.type === "constitution.read" && !board.agents.has(context.actor.name);
  if (context.event === 0 && !isStrangersReading) noteActor(board, context);
  const archived = apply(board, event, context);
  evolveReservations(board, event, context);
  evolveReadings(board, event, context);
  return archived;
}

function apply(board: Board, event: BoardEvent, context: EventContext): Carrier | Run | undefined {
  switch (event.type) {
    case "task.sent":
      createTask(board, event, context);
      return;
    case "task.changed":
      changeTask(board, event, context);
      return;
    case "task.linked":
      linkTask(board, event, context);
      return;
    case "task.edited":
      editTask(board, event, context);
      return;
    case "task.noted": {
      const task = board.tasks.get(event.task);
      if (task) addEntry(task, event.kind, event.body, context);
      if (task && event.denied) noteDenial(task, event.denied, context);
      return;
    }
    case "task.archived":
      return archive(board, event.task);
    case "task.restored":
      if (!board.tasks.has(event.task)) countArchived(board.archived, event.record, -1);
      board.tasks.set(event.task, taskInPlay(board, event.task) ?? structuredClone(event.record));
      board.unread.delete(event.task);
      return;
    case "delivery.attempted":
    case "delivery.acknowledged":
    case "delivery.renewed":
    case "delivery.returned":
    case "delivery.stalled":
    case "delivery.unclaimed":
    case "delivery.orphaned": {
      const post = board.posts.get(event.task);
      if (post) evolvePostDelivery(board, post, event, context);
      else evolveDelivery(board, event, context);
      // A task that waits for others keeps its renewed notice for when they are complete.
      const renewed = event.type === "delivery.renewed" ? board.tasks.get(event.task) : undefined;
      if (renewed?.held) holdBack(renewed);
      return;
    }
    case "task.imported":
    case "post.imported":
    case "board.imported":
      return evolveImport(board, event, context);
    case "agent.described":
    case "coordinator.set":
      evolveRouting(board, event);
      return;
    case "files.reserved":
    case "files.unreserved":
    case "constitution.read":
      return;
    case "agent.added":
      if (!board.agents.has(event.name)) board.agents.set(event.name, { name: event.name });
      return;
    case "agent.removed":
      board.agents.delete(event.name);
      for (const [project, name] of board.coordinators) if (name === event.name) board.coordinators.delete(project);
      return;
    case "agent.caught_up":
      delete board.agents.get(event.name)?.missed;
      return;
    case "project.added":
    case "task.rehomed":
      evolveProjects(board, event, context);
      return;
    case "machine.described":
      evolveMachines(board, event, context);
      return;
    case "session.seen":
    case "session.told":
    case "session.joined":
    case "session.alive":
    case "session.prompted":
    case "session.advised":
    case "session.cleared":
    case "session.ended":
    case "session.forgotten":
      evolveSession(board, event, context);
      return;
    case "quota.read":
    case "session.measured":
      evolveMeters(board, event, context);
      return;
    case "run.started":
    case "run.adopted":
    case "run.admitted":
    case "run.launched":
    case "run.identified":
    case "run.asked":
    case "run.answered":
    case "run.listening":
    case "run.moved":
    case "run.held":
    case "run.canceled":
    case "run.ended":
    case "run.kept":
      return evolveRun(board, event, context);
    case "landing.driven":
    case "landing.placed":
    case "landing.recorded":
    case "landing.checked":
    case "landing.held":
    case "landing.queued":
    case "landing.writing":
    case "landing.refused":
    case "landing.warned":
    case "files.edited":
      evolveLanding(board, event, context);
      return;
    case "workflow.started":
    case "workflow.driven":
    case "workflow.advanced":
    case "workflow.ended":
    case "step.begun":
    case "step.paused":
      evolveWorkflow(board, event, context);
      return;
    default:
      return evolvePosts(board, event, context);
  }
}

function archive(board: Board, id: string): Task | undefined {
  const task = board.tasks.get(id);
  if (!task) return;
  board.tasks.delete(id);
  countArchived(board.archived, task, 1);
  if (task.notices.length > 0) board.unread.set(id, task);
  for (const oldest of board.unread.values()) {
    if (board.unread.size <= MAX_UNREAD) break;
    board.unread.delete(oldest.id);
    countMissed(board, oldest);
  }
  return { ...task, notices: [], attempts: task.attempts?.slice(), thread: task.thread?.slice() };
}
