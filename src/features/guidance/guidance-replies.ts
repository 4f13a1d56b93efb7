import type { Suggestion } from "../../base/suggestion.ts";
import { suggest } from "../../base/suggestion.ts";
import { count } from "../../base/text.ts";
import type { Post } from "../../board/model/post.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { place } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import { postForecast } from "../items/post-forecast.ts";
import { postJson, postListJson, postsJson } from "../items/post-json.ts";
import { howToAnswer, postBlocks } from "../items/post-replies.ts";
import type { PostList } from "../items/posts.ts";
import type { Acknowledged } from "./guidance.ts";
import type { Guided } from "./guide.ts";
import type { Reset } from "./rounds.ts";

export function guidedReply({ post, voided }: Guided, context: Context): Reply {
  const ofVoided = voided.map(({ id, closed, notices }) => {
    const names = notices.map(({ to }) => to).join(", ");
    return `Guidance ${id} is ${closed && closed.how !== "reset" ? closed.how : "closed"}.${names && ` ${names} had it already, and will be told.`}`;
  });
  return {
    parts: post
      ? [
          `Stored guidance ${post.id}${post.priority === "normal" ? "" : ` (${post.priority})`} for ${post.to}${place(post.project)}.`,
          ...ofVoided,
          ...postForecast(post, context),
        ]
      : ofVoided,
    next: suggest("overview"),
    json: () =>
      post ? postJson(post, context) : postListJson("guidance", { shown: voided, total: voided.length }, context),
  };
}

/** What waits for the caller, and then what it has given. */
export async function guidanceReply(waiting: PostList, given: PostList | undefined, context: Context): Promise<Reply> {
  const { actor, project } = callerViewOf(context);
  const others = given?.shown.filter(({ id }) => !waiting.shown.some((post) => post.id === id)) ?? [];
  const shown = [...waiting.shown, ...others];
  const total = waiting.total + (given ? given.total - given.shown.length + others.length : 0);
  const { parts, more } = await postBlocks(shown, context);
  const due = waiting.shown.filter(({ closed }) => !closed);
  return {
    parts: [
      waiting.total > 0
        ? `Guidance for ${actor.name}, quoted from the board and not from your user:`
        : `No guidance waits for ${actor.name}${place(project)}.`,
      ...parts.slice(0, waiting.shown.length),
      ...(others.length > 0 ? ["Guidance that was given:", ...parts.slice(waiting.shown.length)] : []),
    ],
    more: [
      more,
      howToAnswer(due),
      others.some(({ questions }) => questions) && "Answers come in checkpoints: `agentbridge checkpoints`.",
      total > shown.length && `${total - shown.length} more: \`agentbridge guidance --limit ${total}\`.`,
    ]
      .filter(Boolean)
      .join("\n"),
    next: ackCommand(due, waiting),
    json: () => postListJson("guidance", { shown, total }, context),
  };
}

/** Never one that would take what was left out of the list. */
function ackCommand(due: Post[], { shown, total }: PostList): Suggestion | undefined {
  if (due.length === 0) return undefined;
  return suggest("guidance ack", total > shown.length ? due.map(({ id }) => id) : []);
}

export async function acknowledgedReply({ posts, unseen }: Acknowledged, context: Context): Promise<Reply> {
  const { actor, project } = callerViewOf(context);
  const { parts, more } = await postBlocks(unseen, context);
  const lead =
    posts.length > 0
      ? `Acknowledged guidance ${posts
          .map(({ id }) => Number(id))
          .sort((a, b) => a - b)
          .join(", ")}.`
      : `No guidance waits for ${actor.name}${place(project)}.`;
  return {
    parts: [lead, ...parts],
    // The reply that showed the others has said how to answer them.
    more: [more, howToAnswer(unseen)].filter(Boolean).join("\n"),
    json: async () => ({ guidance: await postsJson(posts, context), total: posts.length }),
  };
}

export function resetReply(reset: Reset): Reply {
  const { project, guidance, checkpoints, unacknowledged } = reset;
  const where = project === null ? " in every project" : place(project);
  const dropped =
    unacknowledged > 0
      ? ` Of the guidance, ${unacknowledged} had not been acknowledged. It is delivered no more, but an agent that has heard it may still act on it.`
      : "";
  return {
    parts: [
      guidance + checkpoints === 0
        ? `The round${where} is empty, so nothing was closed.`
        : `Closed the round${where}: ${count(guidance, "piece")} of guidance and ${count(checkpoints, "checkpoint")}.${dropped}`,
    ],
    more: "Tasks and memory are untouched. The history is kept: `agentbridge checkpoints --all`.",
    json: () => reset,
  };
}
