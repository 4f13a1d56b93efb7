// What runs ask the person for, and the bad news that the person has not opened.

import { HUMAN } from "../../base/names.ts";
import { entryFor } from "../../board/inbox/wording.ts";
import { tasksInPlay } from "../../board/model/board.ts";
import type { Task } from "../../board/model/task.ts";
import { type CallerView, isVisible } from "../../board/model/view.ts";
import { askingRuns } from "../../board/runs/requests.ts";
import { possibleActions } from "../../board/tasks/decide.ts";
import type { Context } from "../../context/context.ts";
import { requestText } from "../../runs/requests/wording.ts";
import { askedElsewhere, requestOf, waysToSettle } from "../items/requests.ts";
import type { Found } from "./need.ts";

type BadNews = "failed" | "denied" | "refused";

export function newsNeeds(context: Context, view: CallerView): Found[] {
  const unopened = (news: BadNews) =>
    tasksInPlay(view.board, ({ notices }) => notices.some(({ kind, to }) => kind === news && to === HUMAN)).filter(
      (task) => isVisible(task, view),
    );
  return [
    ...permissionNeeds(context, view),
    ...unopened("denied").map(denialNeed),
    ...unopened("failed").map((task) => failureNeed(task, view)),
    ...unopened("refused").map(refusalNeed),
  ];
}

function permissionNeeds(context: Context, view: CallerView): Found[] {
  return askingRuns(view.board).flatMap(({ id, asking, agent, machine }): Found[] => {
    const task = asking && view.board.tasks.get(asking.task);
    if (!task || !isVisible(task, view)) return [];
    const request = requestOf(task, context);
    const text = request
      ? `${requestText(request)}\n${waysToSettle(request)}`
      : machine && askedElsewhere(task, machine);
    if (!text) return [];
    const always = request?.kind === "command" ? (["always"] as const) : [];
    const actions: Found["actions"] = request ? ["allow", ...always, "deny"] : [];
    const words = { text, by: agent, at: asking.since, cause: [id, request?.id ?? asking.since] };
    return [{ ...words, ...personsTurn(task), kind: "permission", request, actions }];
  });
}

function denialNeed(task: Task): Found {
  const words = wordsOf(task, "denied");
  return { ...words, ...personsTurn(task), kind: "denied", by: task.to ?? task.from, actions: ["dismiss"] };
}

function failureNeed(task: Task, view: CallerView): Found {
  const again: Found["actions"] = task.workflow
    ? ["workflow resume"]
    : possibleActions(task, view).filter((action) => action === "reopen");
  return { ...wordsOf(task, "failed"), ...personsTurn(task), kind: "failure", actions: [...again, "dismiss"] };
}

function refusalNeed(task: Task): Found {
  return { ...wordsOf(task, "refused"), ...personsTurn(task), kind: "failure", actions: ["dismiss"] };
}

function wordsOf(task: Task, news: BadNews) {
  const notice = task.notices.findLast(({ kind }) => kind === news);
  const { body = "", by = task.from, at = task.updatedAt } = entryFor(task, news, notice) ?? {};
  return { text: body, by, at, cause: [task.id, at] };
}

function personsTurn(task: Task) {
  return { item: task, task, waitingFor: HUMAN, isYours: true };
}
