// Sends several tasks that wait for each other, in one commit.

import { BridgeError, isBridgeError } from "../../base/errors.ts";
import { badInput, checkDependencies, checkLabel, didYouMean } from "../../base/input.ts";
import { suggest } from "../../base/suggestion.ts";
import { count, LIST_LENGTH, quoted } from "../../base/text.ts";
import { describeCycle, findCycle, namedTasks, unmetAmong } from "../../board/inbox/dependencies.ts";
import type { TaskSent } from "../../board/model/events.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { act, type Context, dispatch } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { findTaskByKey, taskFinder } from "../../store/board-store.ts";
import { requireTasks, tasksAmong } from "../items/dependencies.ts";
import { forecast } from "../items/forecast.ts";
import { listJson, taskSummaryJson } from "../items/task-json.ts";
import { checkSize } from "./limits.ts";
import { type Prepared, place, prepareSend, type SendRequest } from "./send.ts";

interface Step extends Omit<SendRequest, "wake" | "key" | "skill"> {
  name?: string;
}

interface PlanRequest extends Omit<SendRequest, "subject" | "body" | "skill"> {
  /** The command line gives this, and the other faces the tasks. */
  file?: string;
  tasks?: object[];
  inOrder?: boolean;
}

interface Draft {
  details: Prepared;
  /** The places of the tasks in the plan that it waits for. */
  follows: number[];
}

/** For the `plan` of the tool that sends a task. What else it is given holds for each task. */
export async function sendInPlaceOfOne(context: Context, tasks: object[], request: SendRequest): Promise<Reply<never>> {
  const { subject, body, skill, ...shared } = request;
  if (subject || body || skill) {
    throw badInput(
      "A plan has no subject, body or skill of its own. Nothing was sent.",
      "Leave them out, and give each of its tasks all that it needs.",
    );
  }
  // A tool's caller reads only the text.
  return (await sendPlan(context, { ...shared, tasks })) as Reply<never>;
}

export async function sendPlan(context: Context, request: PlanRequest): Promise<Reply<Shape<"Tasks">>> {
  const { file, tasks: given = [], inOrder = false, key: wantedKey, ...shared } = request;
  const steps: Step[] = file === undefined ? given : await (await import("./plan-file.ts")).readPlan(file);
  if (steps.length === 0) throw badInput("The plan has no tasks.", "Give at least one, with a subject.");
  checkSize(steps, "The plan");
  const key = checkLabel(wantedKey, "key");
  const drafts = await draftsOf(steps, shared, inOrder, context);

  const { ids, events } = await act(context, async (view) => {
    const { board, actor, project } = view;
    const find = taskFinder(context.store);
    const earlier = key && (await findTaskByKey(context.store, { from: actor.name, project, key }));
    const idAt = (index: number) => String((earlier ? Number(earlier.id) : board.nextId) + index);
    const ids = drafts.map((_, index) => idAt(index));
    if (earlier) {
      // The first task has the key, and the others were stored in the same moment.
      const tasks = await tasksAmong(ids, find);
      return { ids: tasks.filter(({ createdAt }) => createdAt === earlier.createdAt).map(({ id }) => id), events: [] };
    }
    const placed = place(context, view);
    const events: TaskSent[] = [];
    for (const [index, { details, follows }] of drafts.entries()) {
      const within = follows.map((other) => ({ id: idAt(other), status: "pending" as const }));
      const before = [...(await requireTasks(details.after, find, board)), ...within];
      const order = { after: checkDependencies(before.map(({ id }) => id)), unmet: unmetAmong(before) };
      events.push({
        type: "task.sent",
        task: idAt(index),
        ...placed,
        ...details,
        ...order,
        ...(index === 0 && { key }),
      });
    }
    return { ids, events };
  });
  await dispatch(context);
  return planReply(await tasksAmong(ids, taskFinder(context.store)), events.length === 0, context);
}

async function draftsOf(steps: Step[], shared: SendRequest, inOrder: boolean, context: Context): Promise<Draft[]> {
  const places = placesOf(steps);
  const warnings = new Set<string>();
  const drafts: Draft[] = [];
  for (const [index, { name: _, after = [], ...step }] of steps.entries()) {
    const inPlan = after.flatMap((other) => places.get(other) ?? []);
    const outside = [...(shared.after ?? []), ...after.filter((other) => !places.has(other))];
    const own = Object.fromEntries(Object.entries(step).filter(([, value]) => value !== undefined));
    const gathering = { ...context, warn: (warning: string) => void warnings.add(warning) };
    const details = await prepareSend(gathering, { ...shared, ...own, after: outside }).catch((error) => {
      throw inStep(error, index, outside, [...places.keys()]);
    });
    drafts.push({ details, follows: [...new Set([...(inOrder && index > 0 ? [index - 1] : []), ...inPlan])] });
  }
  const cycle = findCycle(Object.keys(drafts), (index) => drafts[Number(index)]?.follows.map(String));
  if (cycle) {
    const names = cycle.map((index) => quoted(steps[Number(index)]?.name ?? `task ${Number(index) + 1}`, 60));
    const message = `These tasks of the plan wait for each other, so none could start: ${describeCycle(names)}.`;
    throw badInput(message, "Take one of those waits out.");
  }
  for (const warning of warnings) context.warn(warning);
  return drafts;
}

function placesOf(steps: Step[]): Map<string, number> {
  const places = new Map<string, number>();
  for (const [index, step] of steps.entries()) {
    const name = checkLabel(step.name || undefined, "name of a task");
    if (name === undefined) continue;
    if (/^#?\d+$/.test(name.trim()))
      throw badInput(`The name ${quoted(name)} would be taken for the id of a task.`, "Give it a name with a letter.");
    if (places.has(name)) throw badInput(`Two tasks of the plan are named ${quoted(name)}.`, "Rename one of them.");
    places.set(name, index);
  }
  return places;
}

function inStep(error: unknown, index: number, outside: string[], names: string[]): unknown {
  if (!isBridgeError(error)) return error;
  const lead = `In task ${index + 1} of the plan:`;
  const stranger = outside.find((other) => /\D/.test(other) && error.message.includes(other));
  if (stranger === undefined) return new BridgeError(error.code, `${lead} ${error.message}`, error.next);
  return badInput(
    `${lead} No task is named ${quoted(stranger, 60)}.${didYouMean(stranger, names)}`,
    "In `after`, give the name of a task in the plan, or the id of one on the board.",
  );
}

async function planReply(tasks: Task[], isRepeat: boolean, context: Context): Promise<Reply<Shape<"Tasks">>> {
  const ready = tasks.filter((task) => isOpen(task) && !task.held);
  const firsts = ready.filter(({ to }, index) => ready.findIndex((other) => other.to === to) === index);
  const prospects: string[] = [];
  for (const task of isRepeat ? [] : firsts) {
    const prospect = await forecast(task, context, true);
    if (prospect) prospects.push(`Task ${task.id}: ${prospect.text}`);
  }
  const lead = isRepeat ? "That key was used before, and nothing new was sent. It made" : "Sent";
  const last = tasks.at(-1);
  return {
    parts: [`${lead} ${count(tasks.length, "task")}:`, ...tasks.slice(0, LIST_LENGTH).map(sentLine), ...prospects],
    more: tasks.length > LIST_LENGTH ? `The others go up to task ${last?.id}: \`agentbridge board\`.` : undefined,
    next: last && suggest(isOpen(last) ? "wait" : "show", last.id),
    json: () => listJson(tasks, tasks.length, (task) => taskSummaryJson(task, context)),
  };
}

export function sentLine({ id, to, subject, after }: Pick<Task, "id" | "to" | "subject" | "after">): string {
  return `  ${id} ${quoted(subject, 100)} for ${to ?? "anyone"}${after ? `, after ${namedTasks(after)}` : ""}`;
}
