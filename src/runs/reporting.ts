import type { BoardEvent } from "../board/model/events.ts";
import type { Route, RunErrorCode } from "../board/model/run.ts";
import type { Outcome } from "../board/runs/run-end.ts";
import type { LaunchRequest } from "../hosts/launch/launcher.ts";
import type { Supervisor } from "./monitor.ts";
import type { Form } from "./rights/grant.ts";
import type { Permit } from "./rights/permit.ts";

/**
 * How a run's result arrives, which is all that tells one kind of run from another. It is either its last message
 * (`by-answer.ts`), or what it does on the board (`delivery/by-board.ts`).
 */
export interface Reporting {
  /** The one that was checked, and counted against the hourly cap, in the commit that started the run. */
  permit?: Permit;
  /** The agents to try within this run, in order. */
  routes(supervisor: Supervisor): Route[];
  /** Whether an agent outside this run takes over after this error. */
  hasHeir?(code: RunErrorCode): boolean;
  /** Whether the run's own hooks tell it the board's news. */
  hasEars?(): boolean;
  instructions(permit: Permit, supervisor: Supervisor): Promise<Instructions>;
  /** What to store at once when the agent has started, since its own commands follow. */
  onStart?(permit: Permit): BoardEvent[];
  /** Stores the end. `notes` come first in that commit. */
  finish(outcome: Outcome, notes: BoardEvent[]): Promise<void>;
}

/** What an agent is told, and what it is given to report with. */
export interface Instructions {
  request: LaunchRequest;
  /** Set if its last message counts, and says what is wrong with one. */
  answer?: { form?: Form };
}
