import { SECOND, timeOf } from "../base/time.ts";
import { type Budget, type Run, type Spent, tasksOfRun } from "../board/model/run.ts";
import { optionsOf } from "../board/model/run-options.ts";
import { sumUsage, USAGE_FIELDS, type Usage } from "../board/model/usage.ts";
import { leftUndone } from "../board/runs/end-on-board.ts";
import { allowanceOf, hasDayBudget, usedToday } from "../settings/limits.ts";
import { dayFolder, keepBudget, keptBudget, saveShare, taskFolder } from "../settings/spending.ts";
import { type Pauses, steadyNow } from "../system/awake-clock.ts";
import { uniqueId } from "../system/files.ts";
import { ownShare } from "./budget.ts";
import type { Supervisor } from "./monitor.ts";

/** Counts what one run uses as it works, so that other runs see it, and a kill does not lose it. */
export class Spending {
  /** Its task's, for all the runs of that. */
  readonly budget: Budget | undefined;
  /** By the earlier ones. */
  readonly before: Spent | undefined;
  /** The deadline goes by another clock, and may come a moment before this one says so. */
  isOutOfTime = false;
  readonly #run: Run;
  readonly #pauses: Pauses;
  readonly #supervisor: Supervisor;
  readonly #taskFolder: string | undefined;
  /** Several boards may share the settings, and each has a run of this id. */
  readonly #name = uniqueId();
  #used: Usage = {};
  #day: { folder: string; usedBefore: Usage } | undefined;

  constructor(run: Run, pauses: Pauses, supervisor: Supervisor) {
    [this.#run, this.#pauses, this.#supervisor] = [run, pauses, supervisor];
    const { store, paths } = supervisor;
    const stated = optionsOf(run).budget;
    const tasks = run.job
      ? tasksOfRun(run).flatMap((id) => store.state.tasks.get(id) ?? [])
      : leftUndone(run, store.state);
    const task = tasks.find((one) => keptBudget(one, paths)) ?? tasks[0];
    // A step has its budget from the saved workflow, and anew for each round.
    const isKept = task && !task.step && (stated || keptBudget(task, paths));
    if (isKept && stated && !keptBudget(task, paths)) keepBudget(task, stated, paths);
    const allowance = isKept ? allowanceOf(task, paths) : undefined;
    this.budget = allowance?.budget ?? stated;
    this.before = allowance?.spent ?? (stated && task?.spent);
    this.#taskFolder = isKept ? taskFolder(task, paths) : undefined;
  }

  /** `used` is all that the run has used so far, without its children. */
  note(used: Usage): void {
    if (JSON.stringify(used) === JSON.stringify(this.#used)) return;
    const { config, paths } = this.#supervisor;
    if (hasDayBudget(config)) {
      const folder = dayFolder(Date.now(), paths);
      if (this.#day?.folder !== folder) this.#day = { folder, usedBefore: this.#used };
      saveShare(folder, this.#name, { usage: ownShare(used, this.#day.usedBefore, USAGE_FIELDS), seconds: 0 });
    }
    this.#used = used;
    this.noteForTask();
  }

  noteForTask(): void {
    if (!this.#taskFolder) return;
    const { id, createdAt } = this.#run;
    const usage = sumUsage(this.#used, this.#supervisor.store.state.runs.get(id)?.delegated);
    const least = this.isOutOfTime ? Math.ceil((this.budget?.seconds ?? 0) - (this.before?.seconds ?? 0)) : 0;
    const seconds = Math.max(0, least, (Date.now() - timeOf(createdAt) - (steadyNow() - this.#pauses.now())) / SECOND);
    saveShare(this.#taskFolder, this.#name, { usage, seconds });
  }

  /** For a host that reports its cost only at the end, and can stop at an amount by itself. */
  costLeftToday(): number | undefined {
    const { config, paths } = this.#supervisor;
    const { dailyCostUsd } = config.budget;
    return dailyCostUsd && dailyCostUsd - (usedToday(paths).costUsd ?? 0);
  }
}
