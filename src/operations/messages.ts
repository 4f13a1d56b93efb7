import { ALL, type Post } from "../board/post.ts";
import { checkWords } from "../board/post-input.ts";
import { HUMAN, type Priority } from "../board/task.ts";
import { type Bridge, situationOf } from "./bridge.ts";
import { checkAddress, listPosts, listWaiting, makePost, type PostList, recipientsOf } from "./posts.ts";

export interface MessageRequest {
  to?: string;
  body?: string;
  priority?: Priority;
  wake: boolean;
}

export function message(bridge: Bridge, request: MessageRequest): Promise<Post> {
  const { priority = "normal" } = request;
  const to = checkAddress(request.to ?? ALL, bridge);
  const body = checkWords(request.body, "message", "message --to NAME --body '…'");
  const wake = (request.wake && priority !== "normal") || undefined;
  return makePost(bridge, async (situation) => ({
    draft: { kind: "message", to, priority, body, recipients: recipientsOf(to, situation), wake },
  }));
}

/** Those that the caller has not seen. With `all`, every one from it or to it, and for the person everyone's. */
export function messages(bridge: Bridge, { all, limit }: { all?: boolean; limit?: number }): Promise<PostList> {
  if (!all) return listWaiting(bridge, "message", limit);
  const { name } = situationOf(bridge).actor;
  return listPosts(
    bridge,
    { limit },
    ({ kind, from, to }) => kind === "message" && (to === ALL || [from, to, HUMAN].includes(name)),
  );
}

export function log(bridge: Bridge, what: string | undefined): Promise<Post> {
  const body = checkWords(what, "log entry", "log --what '…'");
  return makePost(bridge, async () => ({ draft: { kind: "log", priority: "normal", body } }));
}

export function logEntries(bridge: Bridge, limit?: number): Promise<PostList> {
  return listPosts(bridge, { limit }, ({ kind }) => kind === "log");
}
