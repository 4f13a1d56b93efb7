import type { Board } from "./board.ts";
import type { EventContext } from "./events.ts";
import type { Carrier, Post } from "./post.ts";
import { id, type Shape } from "./shapes.ts";
import type { Task } from "./task.ts";

export type ImportEvent =
  { type: "task.imported"; task: string; record: Task } | { type: "post.imported"; post: string; record: Post };

export const IMPORT_SHAPES: Record<ImportEvent["type"], Shape> = {
  "task.imported": { task: id },
  "post.imported": { post: id },
};

/** Returns what goes straight to the archive, if anything. */
export function evolveImport(_board: Board, _event: ImportEvent, _context: EventContext): Carrier | undefined {
  return undefined;
}
