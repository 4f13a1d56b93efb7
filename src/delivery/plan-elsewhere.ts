// Which machine of a team launches a run. Where several could, the commit that starts it settles that.

import { MINUTE } from "../base/time.ts";
import { machinesWith } from "../board/model/machines.ts";
import type { Task } from "../board/model/task.ts";
import type { BoardView } from "../board/model/view.ts";
import { machineOf } from "../board/team/elsewhere.ts";
import type { Item, Step } from "./step.ts";

const PATIENCE = 10 * MINUTE;

/** The steps for an item that this machine leaves to others. Undefined if it has to try itself, or say why it cannot. */
export function planElsewhere(item: Item<Task>, view: BoardView): Step[] | undefined {
  if (!view.isShared) return undefined;
  const { about: task, notice } = item;
  const agent = notice.to ?? "";
  const able = machinesWith(agent, task.project ?? "", view);
  // Work that has begun goes on where its edits are.
  const where = machineOf(task.runWorktree ?? task.lastAsk ?? (task.code?.start && task.claimedIn));
  const home = able.find(({ name }) => name === where);
  if (!home && able.some(({ isThis }) => isThis)) return undefined;
  const machines = (home ? [home] : able).map(({ name }) => name);
  // Only the machine that an item comes from reports on it.
  if (notice.machine) return [{ kind: "wait", at: Number.POSITIVE_INFINITY, items: [item], machines }];
  if (machines.length === 0) return undefined;

  const steps: Step[] = [{ kind: "wait", at: Number.POSITIVE_INFINITY, items: [item], machines }];
  if (notice.hold && notice.hold.reason !== "backoff") return steps;
  const signs = [notice.at, task.attempts?.at(-1)?.at, view.board.agents.get(agent)?.seenAt];
  const at = Math.max(...signs.map((time) => Date.parse(time ?? "") || 0)) + PATIENCE;
  const detail = `it has waited ten minutes for ${machines.join(" or ")}, where \`agentbridge remote follow\` has to be running`;
  return [...steps, { kind: "hold", at, hold: { reason: "elsewhere", detail }, items: [item] }];
}
