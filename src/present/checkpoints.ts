import type { Post } from "../board/post.ts";
import { labelOfQuestion } from "../board/questions.ts";
import { count, oneLine, quoted } from "../board/text.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import { postOutlook } from "../operations/post-outlook.ts";
import type { PostList } from "../operations/posts.ts";
import { place } from "./cells.ts";
import { guidanceReply } from "./guidance.ts";
import { postBlocks } from "./post.ts";
import { postJson, postListJson, postsJson } from "./post-json.ts";
import type { Reply } from "./reply.ts";

export async function checkpointReply(post: Post, waiting: PostList, bridge: Bridge): Promise<Reply> {
  const guidance =
    waiting.total > 0 ? await guidanceReply(waiting, undefined, bridge) : { parts: ["No guidance waits."] };
  return {
    ...guidance,
    parts: [
      `Stored checkpoint ${post.id}.`,
      ...(post.asked ?? []).map((question) => `It answers ${labelOfQuestion(question)}: ${quoted(question.text, 100)}`),
      ...(post.flag ? [`It is flagged: ${oneLine(post.flag)}`] : []),
      ...postOutlook(post, bridge),
      ...guidance.parts,
    ],
    json: async () => ({ ...(await postJson(post, bridge)), guidance: await postsJson(waiting.shown, bridge) }),
  };
}

export async function checkpointsReply(list: PostList, bridge: Bridge): Promise<Reply> {
  const { shown, total } = list;
  const where = place(situationOf(bridge).project);
  const { parts, more } = await postBlocks(shown, bridge);
  return {
    parts: [total === 0 ? `No checkpoints${where}.` : `${count(total, "checkpoint")}${where}, oldest first:`, ...parts],
    more: [more, total > shown.length && `${total - shown.length} earlier: raise the limit to ${total}.`]
      .filter(Boolean)
      .join("\n"),
    next: `agentbridge guide --to ${shown.at(-1)?.from ?? "all"} --directive '…'`,
    json: () => postListJson("checkpoints", list, bridge),
  };
}
