import type { Opened } from "../runs/worktree/checkout.ts";
import type { Ledger, Target } from "../runs/worktree/ledger.ts";
import type { Change } from "../worktree/trees/merge.ts";
import type { Job } from "./job.ts";

/** A change, and the checkout that it is about to go into. */
export interface Landing extends Opened {
  job: Job;
  ledger: Ledger;
  target: Target;
  change: Change;
}
