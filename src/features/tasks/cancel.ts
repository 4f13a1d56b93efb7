import { badInput } from "../../base/input.ts";
import { suggest } from "../../base/suggestion.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { act, type Context, dispatch } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { taskFinder } from "../../store/board-store.ts";
import { tasksAmong } from "../items/dependencies.ts";
import { resolveId } from "../items/find.ts";
import { listJson, taskSummaryJson } from "../items/task-json.ts";
import { checkChange, decideStep } from "./change.ts";
import { checkAmount } from "./limits.ts";

/** One commit, so that a task which cannot be canceled leaves all the others as they are. */
export async function cancelTasks(
  context: Context,
  { ids: inputs, body, wake }: { ids: string[]; body?: string; wake: boolean },
): Promise<Reply<Shape<"Tasks">>> {
  if (inputs.length === 0) throw badInput("cancel needs the tasks' ids.", "Run `agentbridge board` to find them.");
  checkAmount(inputs.length, "The list");
  const request = { action: "cancel", id: inputs[0], body, wake } as const;
  const wanted = checkChange(request, context);
  const { ids } = await act(context, async (view) => {
    const ids = new Set<string>();
    for (const input of inputs) ids.add(await resolveId(context, input, view));
    const events: BoardEvent[] = [];
    for (const id of ids) {
      const decision = await decideStep({ ...request, id }, wanted, context, view);
      if (decision.refusal) throw decision.refusal;
      events.push(...decision.events);
    }
    return { events, ids: [...ids] };
  });
  await dispatch(context);
  const tasks = await tasksAmong(ids, taskFinder(context.store));
  const followers = ids.flatMap((id) => context.store.state.tasks.following(id)).filter(({ held }) => held);
  const stuck = [...new Set(followers.map(({ id }) => id))].sort((a, b) => Number(a) - Number(b));
  return {
    parts: [`Canceled ${namedTasks(ids)}.`, ...(stuck.length > 0 ? [`That holds back ${namedTasks(stuck)}.`] : [])],
    next: stuck[0] ? suggest("why", stuck[0]) : suggest("board"),
    json: () => listJson(tasks, tasks.length, (task) => taskSummaryJson(task, context)),
  };
}
