import { CHECK_RESULTS } from "../board/model/landing.ts";
import { Need } from "./needs.ts";
import { amount, described, list, maybe, nullable, object, oneOf, record, text, time, whole } from "./schema.ts";

const cost = object({
  runs: whole,
  costUsd: described("The sum of what was reported; null if nothing was", amount),
  runsWithoutCost: described("Those whose cost is not known in full. With any, costUsd is only a least figure", whole),
  tokens: described("The sum of what was reported; null if nothing was", amount),
});

const figures = object({ costUsd: amount, tokens: amount, seconds: amount });

export const TaskCost = object({
  cost: described("Of all its runs, and of the runs that they asked for", cost),
  sharedRuns: described("How many of those runs also worked on other tasks", whole),
  budget: described("The limits that hold for it", nullable(figures)),
  spent: described("What counts against them: its runs' use since it was sent or reopened", nullable(figures)),
});

const closed = {
  id: text,
  subject: text,
  to: maybe,
  project: maybe,
  at: time,
  cost: described("Of all its runs, also those before the period, and of the runs that they asked for", cost),
  deniedCalls: described("How many its runs were denied", whole),
  sharedRuns: described("How many of those runs also worked on other tasks", whole),
};

export const Report = object({
  since: time,
  landed: list(
    object({
      ...closed,
      mode: text,
      commit: maybe,
      branch: maybe,
      size: object({ files: nullable(whole), added: nullable(whole), removed: nullable(whole) }),
      check: nullable(object({ result: oneOf(CHECK_RESULTS), command: text })),
    }),
  ),
  completed: described("With no change that has landed", list(object({ ...closed, result: text }))),
  failed: list(object({ ...closed, reason: text })),
  canceled: list(object(closed)),
  needs: described("What waits for the person now, however long it has", list(Need)),
  open: described("How many tasks have each open status now", record(whole)),
  cost: described("Of the runs that have ended in the period or are at work, each counted once", cost),
});
