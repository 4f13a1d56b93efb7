// Which machine of a team launches a run. Where several could, the commit that starts it settles that.
import { machineOf } from "../board/elsewhere.ts";
import { machinesWith } from "../board/machines.ts";
import type { World } from "../board/situation.ts";
import type { Task } from "../board/task.ts";
import { MINUTE } from "../board/time.ts";
import type { Item, Step } from "./step.ts";

const PATIENCE = 10 * MINUTE;

/** The steps for an item that this machine leaves to others. Undefined if it has to try itself, or say why it cannot. */
export function planElsewhere(item: Item<Task>, world: World): Step[] | undefined {
  if (!world.isShared) return undefined;
  const { about: task, notice } = item;
  const agent = notice.to ?? "";
  const able = machinesWith(agent, task.project ?? "", world);
  // Work that has begun goes on where its edits are.
  const home = able.find(({ name }) => task.code?.start && name === machineOf(task.claimedIn));
  if (!home && able.some(({ isThis }) => isThis)) return undefined;
  const machines = (home ? [home] : able).map(({ name }) => name);
  // Only the machine that an item comes from reports on it.
  if (notice.machine) return [{ kind: "wait", at: Number.POSITIVE_INFINITY, items: [item], machines }];
  if (machines.length === 0) return undefined;

  const steps: Step[] = [{ kind: "wait", at: Number.POSITIVE_INFINITY, items: [item], machines }];
  if (notice.hold && notice.hold.reason !== "backoff") return steps;
  const signs = [notice.at, task.attempts?.at(-1)?.at, world.board.agents.get(agent)?.seenAt];
  const at = Math.max(...signs.map((time) => Date.parse(time ?? "") || 0)) + PATIENCE;
  const detail = `it has waited ten minutes for ${machines.join(" or ")}, where \`agentbridge remote follow\` has to be running`;
  return [...steps, { kind: "hold", at, hold: { reason: "elsewhere", detail }, items: [item] }];
}
