import type { Post } from "../board/post.ts";
import { labelOf } from "../board/post-wording.ts";
import { count } from "../board/text.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import type { Remembered } from "../operations/memory.ts";
import { postOutlook } from "../operations/post-outlook.ts";
import type { PostList } from "../operations/posts.ts";
import { place } from "./cells.ts";
import { postBlocks } from "./post.ts";
import { postJson, postListJson } from "./post-json.ts";
import type { Reply } from "./reply.ts";

export function storedReply(post: Post, bridge: Bridge): Reply {
  const what = post.kind === "log" ? "log entry" : post.kind;
  return {
    parts: [
      `Stored ${what} ${post.id}${post.to ? ` for ${post.to}` : ""}${place(post.project)}.`,
      ...postOutlook(post, bridge),
    ],
    json: () => postJson(post, bridge),
  };
}

export function rememberedReply({ entry, isRepeat }: Remembered, bridge: Bridge): Reply {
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
    next: "agentbridge memory list",
    json: () => postJson(entry, bridge),
  };
}

export function forgottenReply(entry: Post, bridge: Bridge): Reply {
  return {
    parts: [`${labelOf(entry)} is removed, and stays in the history.`],
    next: "agentbridge memory list",
    json: () => postJson(entry, bridge),
  };
}

const LISTS = {
  messages: { field: "messages", noun: "unread message", command: "messages" },
  "all messages": { field: "messages", noun: "message", command: "messages --all" },
  log: { field: "entries", noun: "log line", command: "log" },
  memory: { field: "entries", noun: "memory item", command: "memory list" },
};

export async function notesReply(name: keyof typeof LISTS, list: PostList, bridge: Bridge): Promise<Reply> {
  const { field, noun, command } = LISTS[name];
  const { shown, total } = list;
  const where = place(situationOf(bridge).project);
  const { parts, more } = await postBlocks(shown, bridge);
  return {
    parts: [total === 0 ? `No ${noun}s${where}.` : `${count(total, noun)}${where}:`, ...parts],
    more: [more, total > shown.length && `${total - shown.length} more: \`agentbridge ${command} --limit ${total}\`.`]
      .filter(Boolean)
      .join("\n"),
    json: () => postListJson(field, list, bridge),
  };
}
