import { HUMAN } from "../../base/names.ts";
import { BLANK, suggest } from "../../base/suggestion.ts";
import { count, oneLine, quoted } from "../../base/text.ts";
import type { Post } from "../../board/model/post.ts";
import { advisorNews, hasAdvisor, NO_ADVISOR } from "../../board/posts/advisor.ts";
import { labelOfQuestion } from "../../board/posts/questions.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { place } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { postForecast } from "../items/post-forecast.ts";
import { checkpointJson, postsJson } from "../items/post-json.ts";
import { postBlocks, replyStep } from "../items/post-replies.ts";
import type { PostList } from "../items/posts.ts";
import { eachJson } from "../items/task-json.ts";
import { guidanceReply } from "./guidance-replies.ts";

const HOW_THEY_COME = "Agents are asked for them as they start, or with their next guidance or other news.";

export async function checkpointReply(
  post: Post,
  waiting: PostList,
  context: Context,
): Promise<Reply<Shape<"Checkpoint">>> {
  const guidance =
    waiting.total > 0 ? await guidanceReply(waiting, undefined, context) : { parts: ["No guidance waits."] };
  return {
    ...guidance,
    parts: [
      `Stored checkpoint ${post.id}.`,
      ...(post.asked ?? []).map((question) => `It answers ${labelOfQuestion(question)}: ${quoted(question.text, 100)}`),
      ...(post.flag ? [`It is flagged: ${oneLine(post.flag)}`] : []),
      ...postForecast(post, context),
      ...withdrawal(post, context),
      ...guidance.parts,
    ],
    json: async () => ({ ...(await checkpointJson(post, context)), guidance: await postsJson(waiting.shown, context) }),
  };
}

/** A blocker or an answer goes to somebody's inbox, with or without an advisor. */
function withdrawal({ from, blocker, answers }: Post, context: Context): string[] {
  const view = callerViewOf(context);
  if (from === HUMAN || blocker || answers || hasAdvisor(view)) return [];
  const news = advisorNews(view);
  if (news) context.receipts.hold([news.event]);
  return [NO_ADVISOR];
}

export async function checkpointsReply(list: PostList, context: Context): Promise<Reply<Shape<"Checkpoints">>> {
  const { shown, total } = list;
  const where = place(callerViewOf(context).project);
  const { parts, more } = await postBlocks(shown, context);
  const last = shown.at(-1);
  const reply = last && replyStep(last, context.caller.actor.name);
  return {
    parts: [total === 0 ? `No checkpoints${where}.` : `${count(total, "checkpoint")}${where}, oldest first:`, ...parts],
    more: [
      more,
      total === 0 && HOW_THEY_COME,
      total > shown.length && `${total - shown.length} earlier: raise the limit to ${total}.`,
    ]
      .filter(Boolean)
      .join("\n"),
    next: reply ?? suggest("guide", [], { to: last?.from ?? "all", directive: BLANK }),
    json: async () => ({ checkpoints: await eachJson(shown, (post) => checkpointJson(post, context)), total }),
  };
}
