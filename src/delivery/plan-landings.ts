import { existsSync } from "node:fs";
import { turns } from "../board/landing/turn.ts";
import type { Task } from "../board/model/task.ts";
import type { BoardView } from "../board/model/view.ts";
import type { Settings } from "../settings/config.ts";
import { isKnownFolder } from "../settings/known-folders.ts";
import { branchAt, isRealCheckout, operationAt } from "../worktree/head.ts";
import type { Step } from "./step.ts";

/** A step for each task whose code needs a driver. One whose driver is alive is looked at again later. */
export function planLandings(view: BoardView, { paths }: Settings): Step[] {
  const isLifted = ({ landing }: Task) => {
    const { folder, branch } = landing?.hold ?? {};
    const isThere =
      folder !== undefined && isKnownFolder(folder, paths) && existsSync(folder) && isRealCheckout(folder);
    return isThere && !operationAt(folder) && branchAt(folder) === branch;
  };
  return turns(view, isLifted).map(({ task, phase, life }) => ({
    kind: "land",
    at: life?.lookAt ?? 0,
    task: task.id,
    phase,
    beatAt: life?.beatAt,
    isDriven: life !== undefined && life.state !== "dead" && life.state !== "silent",
  }));
}
