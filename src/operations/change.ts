import { type Change, type ChangeDecision, decideChange, impliedTask } from "../board/decide.ts";
import { badInput, checkFiles, checkText } from "../board/input.ts";
import type { Action } from "../board/lifecycle.ts";
import type { Situation } from "../board/situation.ts";
import type { Task } from "../board/task.ts";
import { findTask } from "../store/board-store.ts";
import { refuseWhileBlocked } from "./blockers.ts";
import { act, type Bridge, dispatch, situationOf } from "./bridge.ts";
import { withCode } from "./code.ts";
import { withDependencies } from "./dependencies.ts";
import { noSuchTask, requireTask } from "./find.ts";
import { checkRecipient } from "./introductions.ts";
import { workTreeAt } from "./locate.ts";
import { rehome } from "./rehome.ts";

export interface ChangeRequest {
  action: Action;
  /** May be left out where only one task fits. */
  id?: string;
  body?: string;
  to?: string;
  reviewer?: string;
  files?: string[];
  /** Approve although the code has changed. */
  force?: boolean;
  wake: boolean;
}

const NEEDS_TEXT: ReadonlySet<Action> = new Set(["question", "answer", "fail", "comment"]);
/** These are too drastic, or too general, to guess the task for. */
const NEEDS_ID: ReadonlySet<Action> = new Set(["cancel", "reassign", "reopen", "comment"]);

const claimFiles = () => import("./claim-files.ts");

/** Takes any step of the lifecycle after `send`. */
export async function change(bridge: Bridge, request: ChangeRequest): Promise<Task> {
  const wanted = checkChange(request, bridge);
  const decide = (situation: Situation) => decideStep(request, wanted, bridge, situation);
  // A large work tree takes a second to survey, and other writers would wait that long for the lock.
  // A refusal here comes again below.
  if (wanted.action === "done" || wanted.action === "review") await decide(situationOf(bridge)).catch(() => {});
  const { id, refusal } = await act(bridge, decide);
  if (refusal) throw refusal;
  const task = await findTask(bridge.store, id);
  if (!task) throw noSuchTask(id);
  await dispatch(bridge);
  return task;
}

async function decideStep(
  { action, id, force = false }: ChangeRequest,
  wanted: Change,
  bridge: Bridge,
  situation: Situation,
): Promise<ChangeDecision & { id: string }> {
  const task = id === undefined ? await meantTask(action, bridge, situation) : await requireTask(bridge, id, situation);
  const decision = decideChange(task, wanted, situation);
  if (decision.refusal) return { id: task.id, ...decision };
  const reserving =
    action === "claim" && task.files ? (await claimFiles()).reserveForClaim(task, bridge, situation) : [];
  if (decision.events.length === 0) return { id: task.id, events: reserving };
  refuseWhileBlocked(action, situation);
  const noted = await withCode(await withDependencies(wanted, task, bridge), task, force, bridge);
  const { events, refusal } = decideChange(task, noted, situation);
  const rehoming = !refusal && (action === "reassign" || action === "reopen") ? rehome(task, bridge) : [];
  return { id: task.id, events: [...events, ...reserving, ...rehoming], refusal };
}

async function meantTask(action: Action, bridge: Bridge, situation: Situation): Promise<Task> {
  const task = impliedTask(action, situation);
  return action === "claim" && task.files ? (await claimFiles()).firstFree(task, bridge, situation) : task;
}

function checkChange({ action, id, body, to, reviewer, files, wake }: ChangeRequest, bridge: Bridge): Change {
  if (NEEDS_ID.has(action) && id === undefined)
    throw badInput(`${action} needs the task's id.`, "Run `agentbridge board` to find it.");
  if (NEEDS_TEXT.has(action) && !body?.trim()) {
    throw badInput(
      `${action} needs a body, and it is missing or empty.`,
      `Run \`agentbridge ${action} ${Number(id) || "ID"} --body '…'\`.`,
    );
  }
  if (action === "changes" && !body?.trim()) {
    throw badInput(
      "The verdict changes needs a body that says what has to change, and it is missing or empty.",
      `Run \`agentbridge review ${Number(id) || "ID"} --verdict changes --body '…'\`.`,
    );
  }
  if (action === "reassign" && to === undefined) {
    throw badInput("reassign needs the new assignee.", `Run \`agentbridge reassign ${Number(id) || "ID"} --to NAME\`.`);
  }
  if (reviewer !== undefined && action !== "review") {
    throw badInput(
      "A reviewer is named when asking for a review, not when giving the verdict.",
      "Leave out the reviewer or the verdict.",
    );
  }
  return {
    action,
    body: body === undefined ? undefined : checkText(body, action === "done" ? "result" : "body"),
    to: action === "reassign" && to !== undefined ? checkRecipient(to, bridge) : undefined,
    reviewer: reviewer === undefined ? undefined : checkRecipient(reviewer, bridge),
    files: checkFiles(files),
    workTree: action === "claim" ? workTreeAt(bridge.location, bridge.store.state) : undefined,
    wake: wake || undefined,
  };
}
