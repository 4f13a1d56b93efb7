import type { Code } from "./code.ts";
import type { Post, PostDetails } from "./post.ts";
import type { Round } from "./rounds.ts";
import type { Task, ThreadEntry } from "./task.ts";

/** The `source` of what came from another agentbridge board. */
export const OWN_SOURCE = "agentbridge";

/** A task as it travels: with its whole texts, and nothing that belongs to a session or to the outbox. */
export interface WholeTask extends Omit<Task, "body" | "result" | "thread" | "code" | "notices" | "held"> {
  body: string;
  result?: string;
  thread?: WholeEntry[];
  code?: Code<string>;
}

export interface WholeEntry extends ThreadEntry {
  body: string;
}

export interface WholePost extends PostDetails<string>, Omit<Post, keyof PostDetails | "seq" | "notices"> {
  /** Those whom it has yet to reach. */
  unseenBy?: string[];
}

export type ImportEvent =
  | { type: "task.imported"; task: string; record: WholeTask; archived?: true; wake?: true }
  | { type: "post.imported"; post: string; record: WholePost; archived?: true }
  | BoardImported;

/** Ends an import's first commit. The counter sets its ids aside. Rounds are given only where the ids were kept. */
interface BoardImported {
  type: "board.imported";
  format: string;
  advisors: { project: string | null; name: string }[];
  nextId?: number;
  rounds?: Round[];
}
