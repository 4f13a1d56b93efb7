import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { startOf, type Text } from "../../base/text.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { isMemory, type Post } from "../../board/model/post.ts";
import { MAX_MEMORY_CHARACTERS, memoryOf } from "../../board/posts/memory.ts";
import { checkWords, optionalWords } from "../../board/posts/post-input.ts";
import { act, type Context, callerViewOf, noteRead } from "../../context/context.ts";
import { wholeText } from "../../store/board-store.ts";
import { makePost, type PostList, requirePost } from "../items/posts.ts";

const MAX_ENTRIES = 500;

export interface Remembered {
  entry: Post;
  /** The same words were there, so nothing was stored. */
  isRepeat: boolean;
}

export async function remember(
  context: Context,
  kind: "convention" | "decision",
  words?: string,
  why?: string,
): Promise<Remembered> {
  const body = checkWords(words, kind, `memory ${kind === "decision" ? kind : "add"} '…'`).trim();
  const reason = optionalWords(why, "reason")?.trim();
  const { length } = [...(body + (reason ?? ""))];
  if (length > MAX_MEMORY_CHARACTERS) {
    throw badInput(
      `The ${kind} has ${length} characters; the limit is 1,500, as every new session is given it.`,
      "Keep the details in a file of the project, and name that file here.",
    );
  }
  const { board, project } = callerViewOf(context);
  const isSame = async (text: Text = "", whole = "") =>
    whole.startsWith(startOf(text).slice(0, -1)) && (await wholeText(context.store, text)) === whole;
  const entries = memoryOf(board, project);
  for (const entry of entries) {
    if (entry.kind === kind && (await isSame(entry.body, body)) && (await isSame(entry.reason, reason)))
      return { entry, isRepeat: true };
  }
  if (entries.length >= MAX_ENTRIES) {
    const message = `This project's memory has ${entries.length} entries, which is the limit.`;
    throw new BridgeError("CONFLICT", message, "Run `agentbridge memory list`, and remove those that no longer hold.");
  }
  return {
    entry: await makePost(context, async () => ({ draft: { kind, priority: "normal", body, reason } })),
    isRepeat: false,
  };
}

/** In the order in which a new session is given them. From outside any project, every project's. */
export async function memory(context: Context, limit?: number): Promise<PostList> {
  await noteRead(context);
  const { board, project } = callerViewOf(context);
  const elsewhere = [...board.posts.values()].filter((post) => isMemory(post) && !post.closed && post.project !== null);
  const entries = [...memoryOf(board, project), ...(project === null ? elsewhere : [])];
  return { shown: entries.slice(0, limit), total: entries.length };
}

/** It stays in the history, where `show` and `search` find it. */
export async function forget(context: Context, id: string | undefined): Promise<Post> {
  if (id === undefined)
    throw badInput("memory remove needs the entry's id.", "Run `agentbridge memory list` to find it.");
  const { entry } = await act(context, async () => {
    const entry = await requirePost(context, id, ["convention", "decision"], "memory list");
    const events: BoardEvent[] = entry.closed ? [] : [{ type: "post.closed", post: entry.id, how: "removed" }];
    return { entry, events };
  });
  return entry;
}
