// What another machine's commits mean on this one. Its paths, processes, logins and limits are its own.

import { isoTime, MINUTE } from "../../base/time.ts";
import type { Board } from "../model/board.ts";
import type { BoardEvent } from "../model/events.ts";
import type { ProcessId, Run } from "../model/run.ts";
import type { Hold, Task } from "../model/task.ts";

/** How far two machines' clocks may be apart. */
const MAX_SKEW = 10 * MINUTE;
/** Another machine may well be able to launch what one cannot. */
const OWN_REASONS: Hold["reason"][] = [
  "unavailable",
  "hourly_limit",
  "wake_limit",
  "elsewhere",
  "paused",
  "daily_budget",
  "task_budget",
];

/** The time from which patience counts. Only after a long absence is a commit much older than its arrival. */
export function arrivalOf(madeAt: string, cameAt: string): string {
  return isoTime(Math.min(Date.parse(madeAt) + MAX_SKEW, Date.parse(cameAt) || Number.POSITIVE_INFINITY));
}

/** Undefined if it is no concern of this machine. */
export function asSeenHere(event: BoardEvent, machine: string): BoardEvent | undefined {
  switch (event.type) {
    // Files are reserved within one checkout.
    case "files.reserved":
    case "files.unreserved":
    case "quota.read":
    case "run.identified":
    case "files.edited":
    // Each machine has its own drivers.
    case "landing.driven":
    case "landing.writing":
      return undefined;
    case "landing.placed":
      return { ...event, worktree: event.worktree && far(event.worktree, machine) };
    case "landing.recorded":
      return { ...event, handIn: event.handIn && { ...event.handIn, workTree: far(event.handIn.workTree, machine) } };
    case "landing.held":
      return { ...event, folder: undefined };
    case "project.added":
      return { ...event, root: far(event.root, machine) };
    case "session.seen":
      return {
        ...event,
        facts: {
          ...event.facts,
          workTree: undefined,
          pid: undefined,
          serverPid: undefined,
          pidSpace: undefined,
          machine,
        },
      };
    case "task.sent":
      return { ...event, workTree: undefined, land: event.land && { machine, ...event.land } };
    case "task.changed": {
      const { workTree, code, landing } = event;
      const handIn = code?.handIn && { ...code.handIn, workTree: far(code.handIn.workTree, machine) };
      return Object.assign({}, event, {
        workTree: workTree && far(workTree, machine),
        code: code && { ...code, handIn },
        landing: landing && { ...landing, stint: farStint(landing.stint, machine) },
      });
    }
    case "task.restored":
      return { ...event, record: farTask(event.record, machine) };
    case "task.imported":
      return { ...event, record: farTask(event.record, machine) };
    case "delivery.attempted": {
      // Each desktop is notified for itself.
      if (event.channel === "notification") return undefined;
      const { hold } = event;
      if (!hold || !OWN_REASONS.includes(hold.reason)) return event;
      const detail = `on ${machine}, ${hold.detail}`;
      return { ...event, detail, hold: { ...hold, detail, machine } };
    }
    case "run.started":
      return { ...event, run: farRun(event.run, machine) };
    case "run.held":
      return {
        ...event,
        hold: event.hold && { ...event.hold, detail: `on ${machine}, ${event.hold.detail}`, machine },
      };
    case "run.adopted":
      return { ...event, supervisor: farProcess(event.supervisor, machine) };
    case "run.launched":
      return { ...event, folder: far(event.folder, machine), worktree: event.worktree && far(event.worktree, machine) };
    case "run.ended": {
      const { worktree } = event;
      const patch = worktree?.patch && far(worktree.patch, machine);
      return { ...event, worktree: worktree && { ...worktree, path: far(worktree.path, machine), patch } };
    }
    case "workflow.started":
    case "workflow.driven":
      return { ...event, driver: event.driver && farProcess(event.driver, machine) };
    default:
      return event;
  }
}

/** For the state that another machine has restated after damage, from before it joined the team. */
export function restateAsSeenHere(board: Board, machine: string): void {
  for (const project of board.projects.values())
    Object.assign(project, { root: far(project.root, machine), machine, mark: undefined, formerRoots: undefined });
  for (const session of board.sessions.values())
    Object.assign(session, { pid: undefined, serverPid: undefined, machine });
  for (const [id, run] of board.runs) board.runs.set(id, farRun(run, machine));
  for (const workflow of board.workflows.values()) workflow.machine = machine;
  for (const task of board.tasks.values()) Object.assign(task, farTask(task, machine));
  board.reservations = [];
}

/** As scp writes it, so that it can be shown, and is the path of nothing here. */
export function far(path: string, machine: string): string {
  return isFar(path) || path === "" ? path : `${machine}:${path}`;
}

/** A drive's letter is not a machine's name. */
export function isFar(path: string): boolean {
  return /^[\w.-]{2,}:/.test(path);
}

function farProcess({ pid, pidSpace }: ProcessId, machine: string): ProcessId {
  return { pid, pidSpace: `${machine} ${pidSpace}` };
}

function farRun<Words>(run: Run<Words>, machine: string): Run<Words> {
  const { workTree, supervisor, job } = run;
  return {
    ...run,
    machine,
    workTree: far(workTree, machine),
    conversation: undefined,
    supervisor: supervisor && farProcess(supervisor, machine),
    job: job && { ...job, cwd: far(job.cwd, machine) },
  };
}

function farTask<
  Whole extends Pick<Task, "claimedIn" | "runWorktree" | "lastAsk" | "land"> &
    Partial<Pick<Task, "landing">> & { code?: { handIn?: { workTree: string } } },
>(task: Whole, machine: string): Whole {
  const { claimedIn, runWorktree, lastAsk, code, land, landing } = task;
  const handIn = code?.handIn && { ...code.handIn, workTree: far(code.handIn.workTree, machine) };
  return {
    ...task,
    workTree: undefined,
    conversation: undefined,
    claimedIn: claimedIn && far(claimedIn, machine),
    runWorktree: runWorktree && far(runWorktree, machine),
    lastAsk: lastAsk && far(lastAsk, machine),
    code: code && { ...code, handIn },
    land: land && { machine, ...land },
    landing: landing && { ...landing, driver: undefined, stint: farStint(landing.stint, machine) },
  };
}

function farStint<Place extends { folder: string }>(stint: Place | undefined, machine: string): Place | undefined {
  return stint && { ...stint, folder: far(stint.folder, machine) };
}

export function machineOf(path: string | undefined): string | undefined {
  return path !== undefined && isFar(path) ? path.split(":")[0] : undefined;
}
