import type { Board } from "../model/board.ts";
import { isMemory, type Post } from "../model/post.ts";

/** Every new session is given every entry. */
export const MAX_MEMORY_CHARACTERS = 1500;

/** A project's own entries and those made outside any: conventions first, and of each kind the newest first. */
export function memoryOf({ posts }: Board, project: string | null): Post[] {
  const entries = [...posts.values()].filter(
    (post) => isMemory(post) && !post.closed && (post.project === null || post.project === project),
  );
  return entries.reverse().sort((a, b) => Number(a.kind === "decision") - Number(b.kind === "decision"));
}
