import { dutyOf } from "../board/duty.ts";
import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { isVisible } from "../board/situation.ts";
import { byUrgency, HUMAN, type Task } from "../board/task.ts";
import { act, type Bridge, dispatch, situationOf } from "./bridge.ts";
import { checkRecipient } from "./introductions.ts";
import { type Outlook, outlook } from "./outlook.ts";
import { rehome } from "./rehome.ts";

export interface Woken {
  agent: string;
  /** Most urgent first. With none, nobody is woken: that would only cost tokens. */
  tasks: Task[];
  /** Those of its tasks that wait for others, and are left alone. */
  held: Task[];
  outlook?: Outlook;
}

/** Starts the ladder again for all that waits for a name here, be it sent with `--no-wake`, given up on or ignored. */
export async function wake(bridge: Bridge, input: string): Promise<Woken> {
  const agent = checkRecipient(input, bridge);
  if (!bridge.config.wake.enabled) {
    const next = `Have the user set wake.enabled to true in ${bridge.paths.config}.`;
    throw new BridgeError("NOT_ALLOWED", "Waking is switched off.", next);
  }
  const { ids } = await act(bridge, (situation) => {
    const { board } = situation;
    const inRuns = new Set(
      [...board.runs.values()].flatMap((run) => (run.agent === agent ? run.items.map(({ task }) => task) : [])),
    );
    const waiting = board.tasks
      .values()
      .filter((task) => isVisible(task, situation))
      .sort(byUrgency)
      .flatMap((task) => {
        const duty = dutyOf(task, situation);
        return duty?.to === agent ? [{ task, kind: duty.kind }] : [];
      });
    const events = waiting
      .filter(({ task }) => !inRuns.has(task.id))
      .flatMap(({ task, kind }): BoardEvent[] => [
        ...rehome(task, bridge),
        { type: "delivery.renewed", to: agent, task: task.id, kind },
      ]);
    return { events, ids: waiting.map(({ task }) => task.id) };
  });
  const tasks = ids.flatMap((id) => bridge.store.state.tasks.get(id) ?? []);
  const [first] = tasks;
  const prospect = first && (await outlook(first, bridge));
  await dispatch(bridge);
  if (first && prospect?.remedy && agent !== HUMAN) {
    throw new BridgeError(
      "UNREACHABLE",
      `${agent} cannot be woken. ${prospect.text}`,
      `Run \`agentbridge why ${first.id}\`.`,
    );
  }
  const situation = situationOf(bridge);
  const held = situation.board.tasks.where(
    (task) => task.held !== undefined && task.to === agent && isVisible(task, situation),
  );
  return { agent, tasks, held: held.sort(byUrgency), outlook: prospect };
}
