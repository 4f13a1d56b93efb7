import type { Outcome } from "../../board/runs/run-end.ts";
import type { Env } from "../../settings/paths.ts";

export type Left = Pick<Outcome, "worktree" | "handIn" | "facts">;

/** The checkout that a run works in, if there is more to that than a folder. */
export interface Workplace {
  /** Set if it is the task's own. */
  worktree?: string;
  /** Its counterpart of a folder in the original. */
  placeOf(folder: string): string;
  /** The variables that have to differ there. */
  variables?(env: Env): Env;
  /** What the agent is told of it. */
  briefing?: string;
  close(): Promise<Left>;
}
