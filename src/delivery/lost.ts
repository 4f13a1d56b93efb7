// What a courier does about a supervisor or a driver that has died or fallen silent. `board/runs/liveness.ts` has the rule.
import { rmSync } from "node:fs";
import { HEARTBEAT } from "../base/time.ts";
import { isRunId } from "../board/model/run.ts";
import type { BoardView } from "../board/model/view.ts";
import { lifeOfRun } from "../board/runs/liveness.ts";
import { endOfRun, lostOutcome } from "../board/runs/run-end.ts";
import { endLeftovers } from "../runs/process/process-tree.ts";
import { logPathOf } from "../runs/process/run-files.ts";
import { scratchFolder } from "../runs/process/scratch-files.ts";
import { forgetPresence } from "../store/sessions/presence-files.ts";
import { steadyNow } from "../system/awake-clock.ts";
import type { Courier } from "./courier.ts";
import type { Step } from "./step.ts";

/** After a sleep or a change of the clock, a live process's heartbeat is as old as a dead one's. It gets time to beat again. */
const SECOND_LOOK = 2 * HEARTBEAT;

/** Puts off the steps that rest on a heartbeat alone, until this process has itself watched it stand still. */
export class Suspects {
  #since = new Map<string, number>();

  weigh(steps: Step[], now: number): Step[] {
    const before = this.#since;
    this.#since = new Map();
    return steps.map((step) => {
      const key = step.at <= now && keyOf(step);
      if (!key) return step;
      const since = before.get(key) ?? steadyNow();
      this.#since.set(key, since);
      return { ...step, at: now + since + SECOND_LOOK - steadyNow() };
    });
  }

  has(step: Step): boolean {
    return this.#since.has(keyOf(step) ?? "");
  }
}

function keyOf(step: Step): string | undefined {
  if (!("beatAt" in step) || step.beatAt === undefined) return undefined;
  return `${step.kind} ${step.kind === "check" ? step.run.id : step.kind === "land" ? step.task : step.workflow} ${step.beatAt}`;
}

/** Its processes are ended first, so that the run which replaces it never works beside it. */
export async function giveUpOn({ run, beatAt }: Extract<Step, { kind: "check" }>, courier: Courier): Promise<void> {
  const { id, machine } = run;
  const { paths, config, store } = courier;
  if (!machine) await endLeftovers(id, paths.data);
  const outcome = { ...lostOutcome(run), logPath: logPathOf(paths.data, id) };
  // A replica that has just caught up may have had word of it.
  const isStillLost = (view: BoardView) => {
    const fresh = view.board.runs.get(id);
    const life = fresh && lifeOfRun(fresh, view);
    return life?.state === "dead" || (life?.state === "silent" && life.beatAt === beatAt);
  };
  await courier.record((view) => (isStillLost(view) ? endOfRun(run, outcome, view, config.wake.launchesPerItem) : []));
  if (store.state.runs.has(id)) return;
  forgetPresence(paths.data, id);
  if (isRunId(id)) rmSync(scratchFolder(paths, id), { recursive: true, force: true });
}
