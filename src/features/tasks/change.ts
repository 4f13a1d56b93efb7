import { badInput, checkFiles, checkText } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import type { LandMode } from "../../board/model/landing.ts";
import { type Action, needs } from "../../board/model/lifecycle.ts";
import type { Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import type { Meant } from "../../board/tasks/calls.ts";
import { type Change, type ChangeDecision, decideChange, impliedTask } from "../../board/tasks/decide.ts";
import { act, type Context, callerViewOf, dispatch } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { workTreeAt } from "../../context/locate.ts";
import { findTask } from "../../store/board-store.ts";
import { refuseWhileBlocked } from "../guidance/blockers.ts";
import { withCode } from "../items/code.ts";
import { withDependencies } from "../items/dependencies.ts";
import { noSuchTask, requireTask } from "../items/find.ts";
import { rehome } from "../items/rehome.ts";
import type { LineComment } from "../landing/line.ts";

export interface ChangeRequest extends Meant {
  action: Action;
  /** May be left out where only one task fits. */
  id?: string;
  body?: string;
  to?: string;
  reviewer?: string;
  files?: string[];
  /** Approve although the code has changed, land without a check, or undo work that was done in place. */
  force?: boolean;
  /** `FILE:LINE`, for a comment. */
  at?: string;
  side?: LineComment["side"];
  since?: number;
  /** For a verdict. Each face checks them as `LineComment`s. */
  comments?: object[];
  mode?: LandMode;
  here?: boolean;
  wake: boolean;
}

const claimFiles = () => import("../reservations/claim-files.ts");

/** Takes any step of the lifecycle after `send`. */
export async function change(context: Context, request: ChangeRequest): Promise<Task> {
  const checked = checkChange(request, context);
  const isOnLines = request.at !== undefined || Boolean(request.comments?.length);
  const isOfCode = request.action === "land" || request.action === "undo" || isOnLines;
  const there =
    request.here && request.id !== undefined && context.caller.via === "http"
      ? await (await import("./own-checkout.ts")).inOwnCheckout(context, request.id)
      : context;
  const wanted = isOfCode ? await (await import("../landing/steps.ts")).prepareStep(checked, request, there) : checked;
  const decide = (view: CallerView) => decideStep(request, wanted, context, view);
  // A large work tree takes a second to survey, and other writers would wait that long for the lock.
  // A refusal here comes again below.
  if (wanted.action === "done" || wanted.action === "review") await decide(callerViewOf(context)).catch(() => {});
  const { id, refusal } = await act(context, decide);
  if (refusal) throw refusal;
  const task = await findTask(context.store, id);
  if (!task) throw noSuchTask(id);
  await dispatch(context);
  return task;
}

export async function decideStep(
  { action, id, force = false }: ChangeRequest,
  wanted: Change,
  context: Context,
  view: CallerView,
): Promise<ChangeDecision & { id: string }> {
  const task = id === undefined ? await meantTask(action, context, view) : await requireTask(context, id, view);
  const decision = decideChange(task, wanted, view);
  if (decision.refusal) return { id: task.id, ...decision };
  const reserving = action === "claim" && task.files ? (await claimFiles()).reserveForClaim(task, context, view) : [];
  if (decision.events.length === 0) return { id: task.id, events: reserving };
  refuseWhileBlocked(action, view);
  const noted = await withCode(await withDependencies(wanted, task, context), task, force, context);
  const { events, refusal } = decideChange(task, noted, view);
  const rehoming = !refusal && (action === "reassign" || action === "reopen") ? rehome(task, context) : [];
  return { id: task.id, events: [...events, ...reserving, ...rehoming], refusal };
}

async function meantTask(action: Action, context: Context, view: CallerView): Promise<Task> {
  const task = impliedTask(action, view);
  return action === "claim" && task.files ? (await claimFiles()).firstFree(task, context, view) : task;
}

export function checkChange(request: ChangeRequest, context: Context): Change {
  const { action, id, body, to, reviewer, files, round, question, comments, at, wake } = request;
  // Comments on lines say what has to change too.
  const isWordless = !body?.trim() && !(action === "changes" && comments?.length);
  if (needs(action, "id") && id === undefined)
    throw badInput(`${action} needs the task's id.`, "Run `agentbridge board` to find it.");
  if (action === "changes" && isWordless) {
    throw badInput(
      "The verdict changes needs a body that says what has to change, and it is missing or empty.",
      `Run \`agentbridge review ${Number(id) || "ID"} --verdict changes --body '…'\`.`,
    );
  }
  if (needs(action, "body") && isWordless) {
    const misread = id && /^\p{L}+$/u.test(id) ? ` ${quoted(id, 40)} was read as the task's id.` : "";
    throw badInput(
      `${action} needs a body, and it is missing or empty.${misread}`,
      `Run \`agentbridge ${action} ${Number(id) || "ID"} --body '…'\`.`,
    );
  }
  if (needs(action, "to") && to === undefined) {
    throw badInput(
      `${action} needs the new assignee.`,
      `Run \`agentbridge ${action} ${Number(id) || "ID"} --to NAME\`.`,
    );
  }
  if (reviewer !== undefined && action !== "review") {
    throw badInput(
      "A reviewer is named when asking for a review, not when giving the verdict.",
      "Leave out the reviewer or the verdict.",
    );
  }
  return {
    action,
    meant: action === "comment" && at === undefined ? undefined : { round, question },
    body: body === undefined ? undefined : checkText(body, action === "done" ? "result" : "body"),
    to: needs(action, "to") && to !== undefined ? checkRecipient(to, context) : undefined,
    reviewer: reviewer === undefined ? undefined : checkRecipient(reviewer, context),
    files: checkFiles(files),
    workTree: action === "claim" ? workTreeAt(context.location, context.store.state) : undefined,
    wake: wake || undefined,
  };
}
