import { suggest } from "../../base/suggestion.ts";
import { count } from "../../base/text.ts";
import type { Post } from "../../board/model/post.ts";
import { labelOf } from "../../board/posts/post-wording.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { place } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import { postForecast } from "../items/post-forecast.ts";
import { postJson, postListJson } from "../items/post-json.ts";
import { postBlocks } from "../items/post-replies.ts";
import type { PostList } from "../items/posts.ts";
import type { Remembered } from "./memory.ts";

export function storedReply(post: Post, context: Context): Reply {
  const what = post.kind === "log" ? "log entry" : post.kind;
  return {
    parts: [
      `Stored ${what} ${post.id}${post.to ? ` for ${post.to}` : ""}${place(post.project)}.`,
      ...postForecast(post, context),
    ],
    json: () => postJson(post, context),
  };
}

export function rememberedReply({ entry, isRepeat }: Remembered, context: Context): Reply {
  const scope =
    entry.project === null
      ? "It was made outside any project, so it holds in all of them."
      : "New sessions and runs are given it.";
  return {
    parts: [
      isRepeat
        ? `${labelOf(entry)} says that already.`
        : `Stored ${entry.kind} ${entry.id}${place(entry.project)}. ${scope}`,
    ],
    next: suggest("memory list"),
    json: () => postJson(entry, context),
  };
}

export function forgottenReply(entry: Post, context: Context): Reply {
  return {
    parts: [`${labelOf(entry)} is removed, and stays in the history.`],
    next: suggest("memory list"),
    json: () => postJson(entry, context),
  };
}

const LISTS = {
  messages: { field: "messages", noun: "unread message", command: "messages" },
  "all messages": { field: "messages", noun: "message", command: "messages --all" },
  log: { field: "entries", noun: "log line", command: "log" },
  memory: { field: "entries", noun: "memory item", command: "memory list" },
};

export async function notesReply(name: keyof typeof LISTS, list: PostList, context: Context): Promise<Reply> {
  const { field, noun, command } = LISTS[name];
  const { shown, total } = list;
  const where = place(callerViewOf(context).project);
  const { parts, more } = await postBlocks(shown, context);
  return {
    parts: [total === 0 ? `No ${noun}s${where}.` : `${count(total, noun)}${where}:`, ...parts],
    more: [more, total > shown.length && `${total - shown.length} more: \`agentbridge ${command} --limit ${total}\`.`]
      .filter(Boolean)
      .join("\n"),
    json: () => postListJson(field, list, context),
  };
}
