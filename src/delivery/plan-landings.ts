import { existsSync } from "node:fs";
import { DAY, SECOND, timeOf } from "../base/time.ts";
import { turns } from "../board/landing/turn.ts";
import type { Task } from "../board/model/task.ts";
import type { BoardView } from "../board/model/view.ts";
import type { Settings } from "../settings/config.ts";
import { isKnownFolder } from "../settings/known-folders.ts";
import { branchAt, isRealCheckout, operationAt } from "../worktree/head.ts";
import type { Step } from "./step.ts";

/** Git tells nobody when the person is back on a branch, so a courier looks. After a day that is left to the next command. */
const LOOK_EVERY = 2 * SECOND;
const WATCHED_FOR = DAY;

/** A step for each task whose code needs a driver. One whose driver is alive is looked at again later. */
export function planLandings(view: BoardView, { paths }: Settings): Step[] {
  const isLifted = ({ landing }: Task) => {
    const { folder, branch } = landing?.hold ?? {};
    const isThere =
      folder !== undefined && isKnownFolder(folder, paths) && existsSync(folder) && isRealCheckout(folder);
    return isThere && !operationAt(folder) && branchAt(folder) === branch;
  };
  let isAwaited = false;
  const isOver = (task: Task) => {
    if (isLifted(task)) return true;
    isAwaited ||= task.landing?.hold?.folder !== undefined && view.now - timeOf(task.updatedAt) < WATCHED_FOR;
    return false;
  };
  const steps = turns(view, isOver).map(
    ({ task, phase, life }): Step => ({
      kind: "land",
      at: life?.lookAt ?? 0,
      task: task.id,
      phase,
      beatAt: life?.beatAt,
      isDriven: life !== undefined && life.state !== "dead" && life.state !== "silent",
    }),
  );
  return isAwaited ? [...steps, { kind: "wait", at: view.now + LOOK_EVERY, items: [] }] : steps;
}
