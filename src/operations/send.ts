import { unmetAmong } from "../board/dependencies.ts";
import { BridgeError } from "../board/errors.ts";
import type { TaskSent } from "../board/events.ts";
import { checkFiles, checkLabel, checkSubject, checkText } from "../board/input.ts";
import type { Routing } from "../board/routing.ts";
import type { Situation } from "../board/situation.ts";
import { exceeds, type Level, lowerOf, type Priority, type Task } from "../board/task.ts";
import { findTaskByKey, taskFinder } from "../store/board-store.ts";
import { act, type Bridge, dispatch } from "./bridge.ts";
import { requireTasks, resolveIds } from "./dependencies.ts";
import { noSuchTask } from "./find.ts";
import { checkRecipient } from "./introductions.ts";
import { filesFromRoot, projectAt } from "./locate.ts";

export interface SendRequest {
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

export async function send(bridge: Bridge, request: SendRequest): Promise<Sent> {
  const details = {
    subject: checkSubject(request.subject ?? ""),
    to: request.to === undefined ? null : checkRecipient(request.to, bridge),
    priority: request.priority ?? "normal",
    permissions: checkLevel(request.permissions, bridge),
    files: filesFromRoot(checkFiles(request.files), bridge.location, bridge.store.state),
    after: await resolveIds(request.after, bridge),
    skill: checkLabel(request.skill, "skill"),
    requiredReviewer: request.reviewer === undefined ? undefined : checkRecipient(request.reviewer, bridge),
    key: checkLabel(request.key, "key"),
    body: checkText(request.body ?? "", "body"),
    wake: request.wake || undefined,
  };

  if (details.requiredReviewer === details.to) {
    bridge.warn(`${details.to} is both the assignee and the reviewer, and so may approve its own work.`);
  }

  const { id, events, routing } = await act(bridge, async (situation) => {
    const { project, actor, board } = situation;
    const earlier = details.key && (await findTaskByKey(bridge.store, { from: actor.name, project, key: details.key }));
    if (earlier) return { id: earlier.id, events: [] };
    const id = String(board.nextId);
    const unmet = unmetAmong(await requireTasks(details.after, taskFinder(bridge.store), board));
    // Chosen in the same commit, so that tasks that are sent at once see each other's load.
    const routing =
      details.skill !== undefined && details.to === null
        ? (await import("./route.ts")).route(details.skill, details.requiredReviewer, situation, bridge)
        : undefined;
    const to = routing?.to ?? details.to;
    const event: TaskSent = { type: "task.sent", task: id, ...place(bridge, situation), ...details, to, unmet };
    return { id, events: [event], routing };
  });
  const task = await taskFinder(bridge.store)(id);
  if (!task) throw noSuchTask(id);
  await dispatch(bridge);
  return { task, isRepeat: events.length === 0, routing };
}

/** A woken agent works in the sender's own checkout. */
function place({ location }: Bridge, { board, project }: Situation): Pick<Task, "project" | "workTree" | "sentFrom"> {
  const here = projectAt(location, board);
  if (here?.name !== project) return { project, sentFrom: here?.name };
  const workTree = location.repository?.workTree;
  return { project, workTree: workTree === here.root ? undefined : workTree };
}

export function checkLevel(wanted: Level | undefined, { config, caller, paths }: Bridge): Level {
  const limit = lowerOf(config.ceiling, caller.runLevel ?? "full");
  if (wanted === undefined || !exceeds(wanted, limit)) return wanted ?? lowerOf("edit", limit);
  const isCeiling = exceeds(wanted, config.ceiling);
  throw new BridgeError(
    "NOT_ALLOWED",
    `The ${wanted} level is above ${isCeiling ? `the ceiling, which is ${config.ceiling}` : `this run's own, which is ${limit}`}.`,
    `Ask for ${limit} or lower${isCeiling ? `, or have the user raise "ceiling" in ${paths.config}` : ""}.`,
  );
}
