import { BridgeError } from "../../base/errors.ts";
import { HUMAN } from "../../base/names.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { byUrgency, isSpokenFor, type Task } from "../../board/model/task.ts";
import { isVisible } from "../../board/model/view.ts";
import { dutyOf } from "../../board/oversight/duty.ts";
import { act, type Context, callerViewOf, dispatch } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { type Forecast, forecast } from "../items/forecast.ts";
import { rehome } from "../items/rehome.ts";

export interface Woken {
  agent: string;
  /** Most urgent first. With none, nobody is woken: that would only cost tokens. */
  tasks: Task[];
  /** Those of its tasks that wait for others, and are delivered once those are complete. */
  held: Task[];
  forecast?: Forecast;
}

/** Starts the ladder again for all that waits for a name here, be it sent with `--no-wake`, given up on or ignored. */
export async function wake(context: Context, input: string): Promise<Woken> {
  const agent = checkRecipient(input, context);
  if (!context.config.wake.enabled) {
    const next = `Have the user set wake.enabled to true in ${context.paths.config}.`;
    throw new BridgeError("NOT_ALLOWED", "Waking is switched off.", next);
  }
  const { ids } = await act(context, (view) => {
    const { board } = view;
    const inRuns = new Set(
      [...board.runs.values()].flatMap((run) => (run.agent === agent ? run.items.map(({ task }) => task) : [])),
    );
    const waiting = board.tasks
      .values()
      .filter((task) => isVisible(task, view))
      .sort(byUrgency)
      .flatMap((task) => {
        const duty = dutyOf(task, view);
        return duty?.to === agent ? [{ task, kind: duty.kind }] : [];
      });
    const events = waiting
      .filter(({ task }) => !inRuns.has(task.id))
      .flatMap(({ task, kind }): BoardEvent[] => [
        ...rehome(task, context),
        { type: "delivery.renewed", to: agent, task: task.id, kind },
      ]);
    const unwoken = board.tasks.where(({ held, to }) => held !== undefined && !held.wake && to === agent);
    for (const task of unwoken.filter((task) => isVisible(task, view) && !isSpokenFor(task))) {
      const kind = task.status === "pending" ? "task" : "changes";
      events.push(...rehome(task, context), { type: "delivery.renewed", to: agent, task: task.id, kind });
    }
    return { events, ids: waiting.map(({ task }) => task.id) };
  });
  const tasks = ids.flatMap((id) => context.store.state.tasks.get(id) ?? []);
  const [first] = tasks;
  const prospect = first && (await forecast(first, context, true));
  await dispatch(context);
  if (first && prospect?.remedy && agent !== HUMAN) {
    throw new BridgeError(
      "UNREACHABLE",
      `${agent} cannot be woken. ${prospect.text}`,
      `Run \`agentbridge why ${first.id}\`.`,
    );
  }
  const view = callerViewOf(context);
  const held = view.board.tasks.where((task) => task.held !== undefined && task.to === agent && isVisible(task, view));
  return { agent, tasks, held: held.sort(byUrgency), forecast: prospect };
}
