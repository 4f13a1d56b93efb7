import { BridgeError } from "../../base/errors.ts";
import { badInput, checkFiles, checkSubject, checkText } from "../../base/input.ts";
import { suggest } from "../../base/suggestion.ts";
import { isOnItsWay } from "../../board/model/landing.ts";
import { tasksOfRun } from "../../board/model/run.ts";
import { isOpen, type Priority, type Task } from "../../board/model/task.ts";
import { act, type Context, callerViewOf, dispatch } from "../../context/context.ts";
import { filesFromRoot } from "../../context/locate.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { requireTask } from "../items/find.ts";
import type { OptionsRequest } from "../items/run-options.ts";
import { taskJson } from "../items/task-json.ts";
import { decideEdit, hasBeenSeen, objectionToEdit } from "./decide-edit.ts";
import { budgetIn, grantBudget, isOnlyBudget } from "./edit-budget.ts";
import { optionsAfter, unsetAmong } from "./edit-options.ts";

interface EditRequest extends OptionsRequest {
  id?: string;
  subject?: string;
  body?: string;
  priority?: Priority;
  files?: string[];
  unset?: string[];
}

export async function editTask(context: Context, request: EditRequest): Promise<Reply<Shape<"Task">>> {
  const { id: input, subject, body, priority, files, unset: names, ...options } = request;
  if (input === undefined) throw badInput("edit needs the task's id.", "Run `agentbridge board` to find it.");
  if (Object.entries(request).every(([name, value]) => name === "id" || value === undefined)) {
    const next = `Give a subject, a body, a priority, files or a run option: \`agentbridge edit ${Number(input) || "ID"} --subject '…'\`.`;
    throw badInput("edit was given nothing to change.", next);
  }
  if (subject?.trim() === "") throw badInput("The subject is empty.", "Give one, or leave it out to keep the task's.");
  const unset = unsetAmong(names, request);
  const budget = budgetIn(options, unset);
  const wanted = {
    subject: subject && checkSubject(subject),
    body: body && checkText(body, "body"),
    priority,
    files:
      files || unset.has("files")
        ? (filesFromRoot(checkFiles(files), context.location, context.store.state) ?? [])
        : undefined,
  };

  const { id, changed, wasSeen } = await act(context, async (view) => {
    const task = await requireTask(context, input, view);
    const objection = objectionToEdit(task, context);
    if (objection) throw objection;
    // The next run of a task that was asked takes its budget from the task, and all else from the request.
    const isNewBudget = task.lastAsk && !task.runId && Object.keys(budget).length > 0 && isOnlyBudget(options, unset);
    const changes = {
      ...wanted,
      options: isNewBudget
        ? { ...task.options, budget: { ...task.options?.budget, ...budget } }
        : optionsAfter(task, options, unset, context),
    };
    if (changes.options !== undefined && !isNewBudget && (task.runId || task.lastAsk)) {
      const message = `Task ${task.id} was asked of ${task.runId ?? task.lastAsk}, whose options are part of that request.`;
      throw new BridgeError("CONFLICT", message, `Run \`agentbridge cancel ${task.id}\` if it is open, and ask again.`);
    }
    return { id: task.id, wasSeen: hasBeenSeen(task), ...(await decideEdit(task, changes, context, view)) };
  });
  const task = await requireTask(context, id, callerViewOf(context));
  const caveats = grantBudget(task, budget, context);
  await dispatch(context);
  const json = () => taskJson(task, context);
  if (changed.length === 0) return { parts: [`Task ${id} is like that already. Nothing was changed.`], json };
  return {
    parts: [
      `Changed the ${changed.join(", ")} of task ${id}.`,
      ...effects(task, changed, wasSeen, context),
      ...caveats,
    ],
    next: suggest(isOpen(task) ? "show" : "reopen", id),
    json,
  };
}

function effects(task: Task, changed: string[], wasSeen: boolean, { store }: Context): string[] {
  if (!isOpen(task)) return [`It stays ${task.status} until it is reopened.`];
  if (isOnItsWay(task) || task.status === "review_requested")
    return ["Its work has been handed in already, and is not done again for this."];
  const run = [...store.state.runs.values()].find((one) => !one.queued && tasksOfRun(one).includes(task.id));
  return [
    wasSeen ? `${task.to} has seen it, and is told in a comment.` : [],
    run && changed.includes("run options") ? `${run.id} keeps the options that it began with.` : [],
  ].flat();
}
