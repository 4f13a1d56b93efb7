import { HUMAN } from "../../base/names.ts";
import { ALL, type Post } from "../../board/model/post.ts";
import type { Priority } from "../../board/model/task.ts";
import type { CallerView } from "../../board/model/view.ts";
import { checkWords } from "../../board/posts/post-input.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import {
  checkAddress,
  listPosts,
  listWaiting,
  makePost,
  type PostList,
  recipientsOf,
  replyingTo,
  requirePost,
} from "../items/posts.ts";

export interface MessageRequest {
  to?: string;
  body?: string;
  priority?: Priority;
  replyTo?: string;
  key?: string;
  wake: boolean;
}

export async function message(context: Context, request: MessageRequest): Promise<Post> {
  const { priority = "normal", replyTo, key } = request;
  const address = request.to === undefined ? undefined : checkAddress(request.to, context);
  const body = checkWords(request.body, "message", "message --to NAME --body '…'");
  const wake = (request.wake && priority !== "normal") || undefined;
  const decide = async (view: CallerView) => {
    const asked =
      replyTo === undefined ? undefined : await requirePost(context, replyTo, ["message"], "messages --all");
    const reply = asked && replyingTo(asked, address, view);
    const to = asked?.from ?? address ?? ALL;
    const draft = { kind: "message" as const, to, priority, body, recipients: recipientsOf(to, view), wake };
    return { before: reply?.receipts, draft: { ...draft, ...reply?.draft } };
  };
  return makePost(context, decide, { kind: "message", key, body, to: address });
}

/** Those that the caller has not seen. With `all`, every one from it or to it, and for the person everyone's. */
export function messages(context: Context, { all, limit }: { all?: boolean; limit?: number }): Promise<PostList> {
  if (!all) return listWaiting(context, "message", limit);
  const { name } = callerViewOf(context).actor;
  return listPosts(
    context,
    { limit },
    ({ kind, from, to }) => kind === "message" && (to === ALL || [from, to, HUMAN].includes(name)),
  );
}

export function log(context: Context, what: string | undefined): Promise<Post> {
  const body = checkWords(what, "log entry", "log --what '…'");
  return makePost(context, async () => ({ draft: { kind: "log", priority: "normal", body } }));
}

export function logEntries(context: Context, limit?: number): Promise<PostList> {
  return listPosts(context, { limit }, ({ kind }) => kind === "log");
}
