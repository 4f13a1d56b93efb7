import type { Agent } from "../board/model/board.ts";
import type { WholePost, WholeTask } from "../board/model/import-events.ts";
import type { Round } from "../board/model/rounds.ts";

/** A board on its way in or out, in our terms but still with the ids and project names of its source. */
export interface BoardData {
  format: "agentbridge" | "agent-bridge-v1" | "agent-bridge-v2" | "beads";
  tasks: Item<WholeTask>[];
  posts: Item<WholePost>[];
  agents: Pick<Agent, "name" | "skills" | "strengths">[];
  projects: { name: string; root?: string }[];
  coordinators: Office[];
  advisors: Office[];
  rounds: Round[];
  nextId?: number;
  /** The folder that the source belongs to, where it has no projects of its own. */
  folder?: string;
  /** What the user should know of how it was read. */
  notes: string[];
}

export interface Item<Whole> {
  record: Whole;
  archived?: boolean;
  /** It was sent with `--no-wake`, and is still held back. */
  noWake?: boolean;
  /** Its file and line. Working that out is slow, so it is left for when something is wrong. */
  where?: () => string;
}

export interface Office {
  project: string | null;
  name: string;
}

export function emptyBoardData(format: BoardData["format"]): BoardData {
  return {
    format,
    tasks: [],
    posts: [],
    agents: [],
    projects: [],
    coordinators: [],
    advisors: [],
    rounds: [],
    notes: [],
  };
}
