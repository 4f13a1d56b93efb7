import type { Post } from "../board/post.ts";
import { labelOfQuestion, questionsOf } from "../board/questions.ts";
import { count } from "../board/text.ts";
import { type Bridge, situationOf } from "../operations/bridge.ts";
import type { Acknowledged } from "../operations/guidance.ts";
import type { Guided } from "../operations/guide.ts";
import { postOutlook } from "../operations/post-outlook.ts";
import type { PostList } from "../operations/posts.ts";
import type { Reset } from "../operations/rounds.ts";
import { place } from "./cells.ts";
import { postBlocks } from "./post.ts";
import { postJson, postListJson, postsJson } from "./post-json.ts";
import type { Reply } from "./reply.ts";

export function guidedReply({ post, voided }: Guided, bridge: Bridge): Reply {
  const ofVoided = voided.map(({ id, closed, notices }) => {
    const names = notices.map(({ to }) => to).join(", ");
    return `Guidance ${id} is ${closed && closed.how !== "reset" ? closed.how : "closed"}.${names && ` ${names} had it already, and will be told.`}`;
  });
  return {
    parts: post
      ? [
          `Stored guidance ${post.id}${post.priority === "normal" ? "" : ` (${post.priority})`} for ${post.to}${place(post.project)}.`,
          ...ofVoided,
          ...postOutlook(post, bridge),
        ]
      : ofVoided,
    next: "agentbridge overview",
    json: () =>
      post ? postJson(post, bridge) : postListJson("guidance", { shown: voided, total: voided.length }, bridge),
  };
}

/** What waits for the caller, and then what it has given. */
export async function guidanceReply(waiting: PostList, given: PostList | undefined, bridge: Bridge): Promise<Reply> {
  const { actor, project } = situationOf(bridge);
  const others = given?.shown.filter(({ id }) => !waiting.shown.some((post) => post.id === id)) ?? [];
  const shown = [...waiting.shown, ...others];
  const total = waiting.total + (given ? given.total - given.shown.length + others.length : 0);
  const { parts, more } = await postBlocks(shown, bridge);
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
    json: () => postListJson("guidance", { shown, total }, bridge),
  };
}

/** Never one that would take what was left out of the list. */
function ackCommand(due: Post[], { shown, total }: PostList): string | undefined {
  if (due.length === 0) return undefined;
  return `agentbridge guidance ack${total > shown.length ? ` ${due.map(({ id }) => id).join(" ")}` : ""}`;
}

function howToAnswer(posts: Post[]): string | undefined {
  const [first] = posts.flatMap(questionsOf);
  return (
    first &&
    `Answer its questions with \`agentbridge checkpoint --summary '…' --answer '…'\`. Start each answer with its question's number, as in '${labelOfQuestion(first)}: Yes'.`
  );
}

export async function acknowledgedReply({ posts, unseen }: Acknowledged, bridge: Bridge): Promise<Reply> {
  const { actor, project } = situationOf(bridge);
  const { parts, more } = await postBlocks(unseen, bridge);
  const lead =
    posts.length > 0
      ? `Acknowledged guidance ${posts
          .map(({ id }) => Number(id))
          .sort((a, b) => a - b)
          .join(", ")}.`
      : `No guidance waits for ${actor.name}${place(project)}.`;
  return {
    parts: [lead, ...parts],
    more: [more, howToAnswer(posts)].filter(Boolean).join("\n"),
    json: async () => ({ guidance: await postsJson(posts, bridge), total: posts.length }),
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
