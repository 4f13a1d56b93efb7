// The machines that share a board.

import { DAY } from "../../base/time.ts";
import type { Board } from "./board.ts";
import type { EventContext } from "./events.ts";
import type { BoardView } from "./view.ts";

/** What a machine can launch, and where. */
export interface Machine {
  name: string;
  agents: string[];
  projects: string[];
  hasLeft?: true;
  isThis?: true;
  describedAt: string;
}

export type MachineEvent = { type: "machine.described" } & Omit<Machine, "isThis" | "describedAt">;

/** A follower says this often that its machine is still there. A container may go without a word. */
export const DESCRIBE_AGAIN_AFTER = DAY;
const GONE_AFTER = 3 * DAY;

export function teamMachines({ board, now, isShared }: BoardView): Machine[] {
  const isThere = ({ hasLeft, describedAt }: Machine) => !hasLeft && now - Date.parse(describedAt) < GONE_AFTER;
  return isShared ? [...board.machines.values()].filter(isThere) : [];
}

/** Those that have this agent, and this project if there is one to have. */
export function machinesWith(agent: string, project: string | undefined, view: BoardView): Machine[] {
  return teamMachines(view).filter(
    ({ agents, projects }) => agents.includes(agent) && (project === undefined || projects.includes(project)),
  );
}

export function evolveMachines(board: Board, event: MachineEvent, { machine, heardAt }: EventContext): void {
  const { name, agents, projects, hasLeft } = event;
  board.machines.set(name, {
    name,
    agents,
    projects,
    hasLeft,
    describedAt: heardAt,
    isThis: machine ? undefined : true,
  });
  for (const agent of agents) if (!board.agents.has(agent)) board.agents.set(agent, { name: agent });
}
