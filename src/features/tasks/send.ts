import { BridgeError } from "../../base/errors.ts";
import { checkFiles, checkLabel, checkSubject, checkText } from "../../base/input.ts";
import { unmetAmong } from "../../board/inbox/dependencies.ts";
import type { TaskSent } from "../../board/model/events.ts";
import { exceeds, type Level, lowerOf, type Priority, type Task } from "../../board/model/task.ts";
import { type CallerView, workTreeOf } from "../../board/model/view.ts";
import type { Routing } from "../../board/team/choose-candidate.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { act, type Context, callerViewOf, dispatch } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { filesFromRoot, projectAt, workTreeAt } from "../../context/locate.ts";
import { findTaskByKey, taskFinder } from "../../store/board-store.ts";
import { requireTasks, resolveIds } from "../items/dependencies.ts";
import { noSuchTask } from "../items/find.ts";
import { hasOptions, type OptionsRequest } from "../items/run-options.ts";
import { type TermsRequest, termsFor } from "../items/terms.ts";

export interface SendRequest extends OptionsRequest, TermsRequest {
  subject?: string;
  to?: string;
  body?: string;
  files?: string[];
  skill?: string;
  priority?: Priority;
  after?: string[];
  reviewer?: string;
  permissions?: Level;
  key?: string;
  wake: boolean;
}

export interface Sent {
  task: Task;
  /** Its key had been used, so nothing was stored. */
  isRepeat: boolean;
  /** How its assignee was chosen, if by its skill. */
  routing?: Routing;
}

/** All of a `task.sent` that does not depend on the state of the board. */
export type Prepared = Omit<TaskSent, "type" | "task" | "project">;

export async function prepareSend(context: Context, request: SendRequest): Promise<Prepared> {
  const details = {
    subject: checkSubject(request.subject ?? ""),
    to: request.to === undefined ? null : checkRecipient(request.to, context),
    priority: request.priority ?? "normal",
    permissions: checkLevel(request.permissions, context),
    files: filesFromRoot(checkFiles(request.files), context.location, context.store.state),
    after: await resolveIds(request.after, context),
    skill: checkLabel(request.skill, "skill"),
    requiredReviewer: request.reviewer === undefined ? undefined : checkRecipient(request.reviewer, context),
    key: checkLabel(request.key, "key"),
    body: checkText(request.body ?? "", "body"),
    wake: request.wake || undefined,
  };

  const land = await termsFor(request, { ...details, ...checkoutFor(context) }, context);
  // What an open session edits in the checkout is there at once, as files.
  const ofRuns = { ...request, worktree: request.worktree || (request.land ?? "files") !== "files" };
  const options = hasOptions(ofRuns)
    ? (await import("./send-options.ts")).optionsToSend(ofRuns, details, context)
    : undefined;
  if (details.requiredReviewer === details.to) {
    context.warn(`${details.to} is both the assignee and the reviewer, and so may approve its own work.`);
  }

  return { ...details, options, land };
}

export async function send(context: Context, request: SendRequest): Promise<Sent> {
  const details = await prepareSend(context, request);
  const { id, events, routing } = await act(context, async (view) => {
    const { project, actor, board } = view;
    const earlier =
      details.key && (await findTaskByKey(context.store, { from: actor.name, project, key: details.key }));
    if (earlier) return { id: earlier.id, events: [] };
    const id = String(board.nextId);
    const unmet = unmetAmong(await requireTasks(details.after, taskFinder(context.store), board));
    // Chosen in the same commit, so that tasks that are sent at once see each other's load.
    const routing =
      details.skill !== undefined && details.to === null
        ? (await import("../team/route.ts")).route(details.skill, details.requiredReviewer, view, context)
        : undefined;
    const to = routing?.to ?? details.to;
    const event: TaskSent = {
      type: "task.sent",
      task: id,
      ...place(context, view),
      ...details,
      to,
      unmet,
    };
    return { id, events: [event], routing };
  });
  const task = await taskFinder(context.store)(id);
  if (!task) throw noSuchTask(id);
  await dispatch(context);
  return { task, isRepeat: events.length === 0, routing };
}

function checkoutFor(context: Context): { project: string | null; checkout: string | undefined } {
  const view = callerViewOf(context);
  const placed = place(context, view);
  const isHere = placed.project !== null && projectAt(context.location, view.board)?.name === placed.project;
  const checkout = isHere ? workTreeAt(context.location, view.board) : workTreeOf(placed, view.board);
  return { project: placed.project, checkout: checkout && isFar(checkout) ? undefined : checkout };
}

/** A task's work starts from the sender's own checkout. */
export function place(
  { location }: Context,
  { board, project }: CallerView,
): Pick<Task, "project" | "workTree" | "sentFrom"> {
  const here = projectAt(location, board);
  if (here?.name !== project) return { project, sentFrom: here?.name };
  const workTree = location.repository?.workTree;
  return { project, workTree: workTree === here.root ? undefined : workTree };
}

export function checkLevel(wanted: Level | undefined, { config, caller, paths }: Context): Level {
  const limit = lowerOf(config.ceiling, caller.runLevel ?? "full");
  if (wanted === undefined || !exceeds(wanted, limit)) return wanted ?? lowerOf("edit", limit);
  const isCeiling = exceeds(wanted, config.ceiling);
  throw new BridgeError(
    "NOT_ALLOWED",
    `The ${wanted} level is above ${isCeiling ? `the ceiling, which is ${config.ceiling}` : `this run's own, which is ${limit}`}.`,
    `Ask for ${limit} or lower${isCeiling ? `, or have the user raise "ceiling" in ${paths.config}` : ""}.`,
  );
}
