// What needs the person is worked out above this layer, so the command that runs a courier says how.

import type { Supervisor } from "../../runs/monitor.ts";

export interface StandingNeed {
  /** The same for as long as it stands. */
  cause: string;
  at: string;
  by: string;
  /** For a person to read, such as on a phone. */
  message: string;
  need: { project: string | null };
}

type NeedFinder = (courier: Supervisor) => Promise<StandingNeed[]>;

let finder: NeedFinder | undefined;

export function useNeedFinder(given: NeedFinder): void {
  finder = given;
}

export function findNeeds(courier: Supervisor): Promise<StandingNeed[]> {
  if (!finder) throw new Error("This courier has not been told how to find what needs the person.");
  return finder(courier);
}
