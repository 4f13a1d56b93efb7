// What `land`, `undo` and a comment on a line need before they are stored, and their outcome.
import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { suggest } from "../../base/suggestion.ts";
import { acknowledgements } from "../../board/inbox/inbox.ts";
import type { LandMode } from "../../board/model/landing.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { type Change, decideChange, impliedTask } from "../../board/tasks/decide.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import { type Context, callerViewOf, record } from "../../context/context.ts";
import { projectAt } from "../../context/locate.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { targetAt } from "../../runs/worktree/checkout.ts";
import { giveLeave, leaveFor } from "../../runs/worktree/leave.ts";
import { homeOf, keyOf, type Target } from "../../runs/worktree/ledger.ts";
import { ensureStateFolder } from "../../settings/state-folder.ts";
import type { Call } from "../../verbs/verb.ts";
import { openRepository } from "../../worktree/repository.ts";
import { isInHand, isUndone, outcomeOf, untilAtRest } from "../items/at-rest.ts";
import { requireTask } from "../items/find.ts";
import { show } from "../items/read.ts";
import { taskJson } from "../items/task-json.ts";
import { isThePerson } from "../items/terms.ts";
import { type LineComment, withLines } from "./line.ts";

interface StepRequest extends Partial<LineComment> {
  id?: string;
  force?: boolean;
  comments?: object[];
  mode?: LandMode;
  here?: boolean;
}

/** Hosts and browsers give up on a call after a minute or so. */
const CALL_SECONDS = 25;

export async function prepareStep(change: Change, request: StepRequest, context: Context): Promise<Change> {
  const view = callerViewOf(context);
  const task =
    request.id === undefined ? impliedTask(change.action, view) : await requireTask(context, request.id, view);
  // It throws if the step is not to be had, before anything is read or allowed.
  decideChange(task, change, view);
  if (change.action === "land") return { ...change, landing: await allowLanding(task, request, context) };
  if (change.action !== "undo") return withLines(change, request, task, context);
  const isInPlace = task.landing?.landed ? task.landing.landed.mode === "in-place" : !task.landing?.stint?.isAside;
  if (!isInPlace || request.force) return change;
  throw new BridgeError(
    "CONFLICT",
    `Task ${task.id} was done in the checkout, so its change also has whatever anybody typed there meanwhile. Nothing was changed.`,
    `Read \`agentbridge diff ${task.id}\`. If all of that is to go, run \`agentbridge undo ${task.id} --force\`.`,
  );
}

async function allowLanding(
  task: Task,
  { mode, here, force }: StepRequest,
  context: Context,
): Promise<Change["landing"]> {
  const isPerson = isThePerson(context);
  if ((here || force) && !isPerson) {
    const message = `Only the person can land a task ${force ? "unchecked" : "in another place than it was sent from"}.`;
    throw new BridgeError("NOT_ALLOWED", message, "Ask them to run it in a terminal of their own.");
  }
  if (isPerson) {
    const ledger = { home: homeOf(ensureStateFolder(context), keyOf(task)) };
    giveLeave(ledger, { isUnchecked: force, target: here ? await ownTarget(task, context) : leaveFor(ledger)?.target });
  }
  const isElsewhere = isFar(task.runWorktree ?? task.landing?.stint?.folder ?? "");
  return { mode, isHere: here || undefined, isHandIn: isElsewhere ? undefined : true };
}

async function ownTarget({ id, project }: Task, { location, store, env }: Context): Promise<Target> {
  const checkout = location.repository?.workTree;
  if (checkout && projectAt(location, store.state)?.name === project)
    return targetAt(await openRepository(checkout, env));
  throw badInput(
    `${location.folder} is in no checkout of the project of task ${id}.`,
    "Run it in one, or leave out --here.",
  );
}

/** It fails unless the task has landed or been undone, or is still on its way there. */
export async function outcomeReply(
  { id }: Task,
  action: "land" | "undo",
  context: Context,
  call: Call,
): Promise<Reply<Shape<"Task">>> {
  const seconds = call.face === "mcp" || call.face === "http" ? CALL_SECONDS : undefined;
  await untilAtRest(context, id, { signal: call.signal, seconds });
  const task = await show(context, id);
  const outcome = await outcomeOf(task, context);
  const isDone = action === "land" ? ["completed", "review_requested"].includes(task.status) : isUndone(task);
  if (!isDone && !isInHand(task)) {
    if (action === "undo" && call.face === "cli") await noteRefusalShown(id, context);
    throw new BridgeError("CONFLICT", outcome, `Run \`agentbridge show ${id}\`.`);
  }
  const next = isOpen(task) ? suggest("wait", id) : isInHand(task) ? suggest("show", id) : undefined;
  return { parts: [outcome], next, json: () => taskJson(task, context) };
}

/** A command that fails leaves no receipts, but this error tells all of the refusal, so that is no news afterwards. */
async function noteRefusalShown(id: string, context: Context): Promise<void> {
  const decide = async (view: CallerView) => ({
    events: acknowledgements([await requireTask(context, id, view)], view, ({ kind }) => kind === "refused"),
  });
  await record(context, decide, "note");
}
