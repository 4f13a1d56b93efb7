import { BridgeError } from "../../base/errors.ts";
import { badInput, checkText } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { parseExactly } from "../../base/parse-exactly.ts";
import { quoted } from "../../base/text.ts";
import { describeHolder, holds, isUpForGrabs } from "../../board/inbox/claims.ts";
import { mayAct } from "../../board/model/lifecycle.ts";
import { isRunId, type Job, type Route, type Run, tasksOfRun } from "../../board/model/run.ts";
import { routeFor } from "../../board/model/run-options.ts";
import { isOpen, isSpokenFor, type Task } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { objectionOfCode } from "../../board/tasks/decide.ts";
import { moveTask } from "../../board/tasks/move.ts";
import { act, type Context, callerViewOf, dispatch, launchingRun } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { projectAt, workTreeAt } from "../../context/locate.ts";
import { conversationBrief, taskBrief, turnsOf } from "../../delivery/brief.ts";
import { isRefusal, type Refusal, type Runner, runnerOf } from "../../runs/rights/runner.ts";
import { effortFor } from "../../runs/rights/shape.ts";
import { findTask, wholeText } from "../../store/board-store.ts";
import { requireTask } from "../items/find.ts";
import { requireRun } from "../items/find-run.ts";
import { rehome } from "../items/rehome.ts";
import { routeOf } from "../items/routes.ts";
import { type OptionsRequest, requestFor, routeText } from "../items/run-options.ts";
import { dispatchRun } from "../runs/ask.ts";
import { hasLostFolder } from "../runs/ask-place.ts";
import { type AskRequest, draftJob } from "../runs/ask-request.ts";
import { cancelRun, noteSeen } from "../runs/await-run.ts";

export interface HandoffRequest {
  /** A task's or a run's. */
  id?: string;
  to?: string;
  /** For a task, a note to its next assignee. For a conversation, what is asked next. */
  body?: string;
  wake: boolean;
  dryRun?: boolean;
}

interface HandedOff {
  to: string;
  brief: string;
  /** What has moved, or the run that goes on with the conversation. Neither is there after a dry run. */
  tasks: Task[];
  run?: Run;
}

const MAX_NOTE_CHARACTERS = 2000;

export async function handoff(context: Context, request: HandoffRequest): Promise<HandedOff> {
  const { id, to } = request;
  if (id === undefined || to === undefined)
    throw badInput("handoff needs a task's or a run's id, and an agent.", "Run `agentbridge handoff ID --to NAME`.");
  const named = isRunId(id) ? undefined : await requireTask(context, id, callerViewOf(context));
  const run = named && !named.runId ? undefined : await requireRun(context, named?.runId ?? id);
  if (run?.job) return handOffConversation(run, { ...request, to }, context);

  const isLeft = (task: Task) => isOpen(task) && task.to === run?.agent;
  const tasks = named ? [named] : tasksInHand(run as Run, context).filter(isLeft);
  if (tasks.length === 0)
    throw new BridgeError("CONFLICT", `${id} has no task left to hand off.`, `Run \`agentbridge runs show ${id}\`.`);
  return handOffTasks(tasks, { ...request, to: checkRecipient(to, context) }, context);
}

async function handOffTasks(
  tasks: Task[],
  request: HandoffRequest & { to: string },
  context: Context,
): Promise<HandedOff> {
  const { to, body = "", wake, dryRun } = request;
  if (body.length > MAX_NOTE_CHARACTERS || quoted(body).length > 2 * MAX_NOTE_CHARACTERS)
    throw badInput(
      "The note is over 2,000 characters, or 4,000 with its escapes, and the brief must stay short.",
      "Put the rest into a comment first.",
    );
  for (const task of tasks) refuse(task, to, callerViewOf(context));
  if (!dryRun) await stopRuns(tasks, context);
  const handed: HandedOff = { to, brief: "", tasks: [] };
  for (const { id } of tasks) {
    const task = await requireTask(context, id, callerViewOf(context));
    const note = body.trim() && ` Its note: ${quoted(body)}`;
    const lead = `${context.caller.actor.name} hands task ${id} from ${task.to ?? "nobody"} to ${to}, who is to go on from where it stands.${note}`;
    const brief = await taskBrief(task, lead, context);
    handed.brief ||= brief;
    if (dryRun) continue;
    await act(context, async (view) => {
      const current = await requireTask(context, id, view);
      refuse(current, to, view);
      const change = moveTask(current, "handoff", { to, body: brief, wake: wake || undefined });
      return { events: [change, ...rehome(current, context)] };
    });
    handed.tasks.push(await requireTask(context, id, callerViewOf(context)));
  }
  await dispatch(context);
  return handed;
}

/** Unlike `reassign`, it is the assignee's move too: it knows best when it is running out. */
function refuse(task: Task, to: string, view: CallerView): void {
  const { id, status, holder } = task;
  const { name } = view.actor;
  const conflict = (message: string, next = `show ${id}`) =>
    new BridgeError("CONFLICT", message, `Run \`agentbridge ${next}\`.`);
  const isSenders = mayAct(name, "reassign", task);
  if (!isSenders && name !== task.to) {
    const message = `Task ${id} can be handed off only by its sender, ${task.from}, or its assignee. You are ${name}.`;
    throw new BridgeError("NOT_ALLOWED", message, "Ask one of them, or the person.");
  }
  if (!isOpen(task)) throw conflict(`Task ${id} is ${status}, so it cannot be handed off.`, `reopen ${id} --no-wake`);
  if (isSpokenFor(task)) throw conflict(`Task ${id} is in the hands of a workflow, so it cannot be handed off.`);
  const objection = objectionOfCode(task, "reassign");
  if (objection) throw objection;
  if (to === task.to) throw conflict(`Task ${id} is with ${to} already.`);
  if (!isSenders && status === "working" && holder && !holds(task, view) && !isUpForGrabs(task, view))
    throw conflict(`Task ${id} is held by ${describeHolder(holder)}.`);
}

/** Two agents must not edit the same files, and the brief should have the first one's last words. */
async function stopRuns(tasks: Task[], context: Context): Promise<void> {
  const ids = tasks.map(({ id }) => id);
  for (const run of [...context.store.state.runs.values()].filter(({ job }) => !job)) {
    const own = tasksInHand(run, context).filter((task) => isOpen(task) && task.to === run.agent);
    if (run === launchingRun(context) || !own.some(({ id }) => ids.includes(id))) continue;
    const isStoppable =
      own.every(({ id }) => ids.includes(id)) && own.every((task) => mayAct(context.caller.actor.name, "cancel", task));
    if (isStoppable) await cancelRun(context, run.id, "its work was handed off");
    else
      context.warn(
        `${run.id} goes on, as it has other work or is not yours to stop. The next agent is woken once it has ended.`,
      );
  }
}

function tasksInHand(run: Run, { store }: Context): Task[] {
  const claimed = store.state.tasks.where(({ holder }) => holder?.session === run.id);
  return [...new Set([...tasksOfRun(run).flatMap((id) => store.state.tasks.get(id) ?? []), ...claimed])];
}

/** A host cannot read another's session, so a new run starts from a brief of it. */
async function handOffConversation(
  first: Run,
  request: HandoffRequest & { to: string },
  context: Context,
): Promise<HandedOff> {
  const { store, caller, location } = context;
  const { job } = first;
  const task = await findTask(store, job?.task ?? "");
  if (!job || !task || task.step)
    throw new BridgeError(
      "CONFLICT",
      `${first.id} is a workflow's step, so it cannot be handed off.`,
      "Give the step a fallback.",
    );
  if (![job.from, HUMAN].includes(caller.actor.name))
    throw new BridgeError(
      "NOT_ALLOWED",
      `${first.id} works for ${job.from}, so ${caller.actor.name} cannot hand it off.`,
      "Ask the person to.",
    );
  if (!request.wake)
    throw badInput("A conversation goes on only in a new run.", "Leave out --no-wake, or add --dry-run.");

  const asked = async (run: Run): Promise<AskRequest> => {
    const isRepeat = !request.body?.trim() && run.end?.status !== "completed";
    const next = request.body?.trim() ? checkText(request.body, "body") : "Say in a few lines where this stands.";
    const lead = `You take over a conversation from ${run.agent}.`;
    const standing = (await turnsOf(run, store)).find((turn) => turn.job?.systemPrompt)?.job?.systemPrompt;
    const instructions = standing && (await wholeText(store, standing));
    const route = routeOf(request.to, undefined, context);
    const heir = runnerOf(route.agent, context);
    const isInline = instructions && !isRefusal(heir) && heir.launcher.lacks["system-prompt"];
    const prompt = isRepeat ? await wholeText(store, task.body) : next;
    const isInProject = projectAt(location, store.state)?.name === run.project;
    return {
      cwd: isInProject && hasLostFolder(run, store.state) ? workTreeAt(location, store.state) : undefined,
      ...{ agent: request.to, permissions: run.permissions, toolsets: job.toolsets },
      ...carriedOver(run.agent, route, heir, job),
      prompt: isInline ? `${prompt}\n\nThese instructions still stand:\n${instructions}` : prompt,
      systemPrompt: isInline ? undefined : instructions,
      schema:
        isRepeat && job.schema ? (parseExactly(await wholeText(store, job.schema)) as AskRequest["schema"]) : undefined,
      takesOver: { run, brief: await conversationBrief(run, lead, context), isRepeat },
    };
  };
  let next = await asked(first);
  // Before anything is stopped.
  const to = (await draftJob(context, next)).job.routes[0]?.agent ?? request.to;
  if (!request.dryRun && !first.end)
    next = await asked(await noteSeen(context, await cancelRun(context, first.id, `it was handed to ${to}`)));
  const run = request.dryRun ? undefined : await dispatchRun(context, next);
  return { to, brief: next.takesOver?.brief ?? "", tasks: [], run };
}

/** The new run has the old one's limits and fallbacks, and a model or an account only if that was chosen for its agent. */
function carriedOver(from: string, named: Route, heir: Runner | Refusal, job: Job): OptionsRequest {
  const { model, account } = routeFor(job, named.agent);
  const others = job.routes.slice(1).filter(({ agent }) => agent !== from && agent !== named.agent);
  return {
    ...requestFor(job),
    // It takes over the old run's worktree.
    worktree: undefined,
    effort: isRefusal(heir) ? undefined : effortFor(heir, { job }),
    model: named.model ?? model,
    account,
    fallback: others.map(routeText),
    fallbackOn: others.length > 0 ? job.fallbackOn : undefined,
  };
}
