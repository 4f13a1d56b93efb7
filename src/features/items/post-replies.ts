import { BLANK, type Suggestion, suggest } from "../../base/suggestion.ts";
import { oneLine, quoted, quotedBlock, shorten, type Text } from "../../base/text.ts";
import type { Board } from "../../board/model/board.ts";
import { ALL, type Post } from "../../board/model/post.ts";
import { closingOf } from "../../board/model/rounds.ts";
import { waitsFor } from "../../board/posts/post-inbox.ts";
import { postTitle } from "../../board/posts/post-wording.ts";
import { labelOfQuestion, questionsOf } from "../../board/posts/questions.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { age, place } from "../../replies/cells.ts";
import type { Reply } from "../../replies/reply.ts";
import { offering } from "./list-replies.ts";
import { postJson, recipientsIn } from "./post-json.ts";
import { textOf } from "./read.ts";

/** Hosts cut a tool's output at about 30,000 characters, and would cut our next step off with it. */
const ROOM_CHARACTERS = 20_000;
const LEAST_CHARACTERS = 150;

export async function postReply(post: Post, context: Context, { full }: { full?: boolean } = {}): Promise<Reply> {
  const { name } = context.caller.actor;
  const isDue = post.kind === "guidance" && !post.closed && waitsFor(post, name);
  const { parts, more } = await postBlocks([post], context, full);
  return offering(context, {
    parts,
    more: [more, isDue && howToAnswer([post])].filter(Boolean).join("\n"),
    next: isDue ? suggest("guidance ack", post.id) : (replyStep(post, name) ?? suggest("inbox")),
    json: () => postJson(post, context),
  });
}

export function howToAnswer(posts: Post[]): string | undefined {
  const [first] = posts.flatMap(questionsOf);
  return (
    first &&
    `Answer its questions with \`agentbridge checkpoint --summary '…' --answer '…'\`. Start each answer with its question's number, as in '${labelOfQuestion(first)}: Yes'.`
  );
}

/** For somebody else's blocker. */
export function replyStep({ id, from, blocker, closed }: Post, reader: string): Suggestion | undefined {
  return blocker && !closed && from !== reader ? suggest("guide", [], { "reply-to": id, directive: BLANK }) : undefined;
}

/** Each post in full, as far as there is room for them all. */
export async function postBlocks(
  posts: Post[],
  context: Context,
  full = false,
): Promise<Pick<Reply, "parts" | "more">> {
  const parts: string[] = [];
  const cut = new Set<string>();
  let room = ROOM_CHARACTERS;
  for (const [index, post] of posts.entries()) {
    const fields = fieldsOf(post);
    const lines = [heading(post, context)];
    for (const [place, [label, text]] of fields.entries()) {
      const whole = await textOf(context, text);
      const block =
        label && !whole.trimEnd().includes("\n")
          ? `${label}: ${quoted(whole)}`
          : `${label && `${label}:\n`}${quotedBlock(whole)}`;
      // The main text may take half of its post's share, however many short fields follow it.
      const share = room / (posts.length - index) / Math.min(2, fields.length - place);
      const shown = full ? block : shorten(block, Math.max(LEAST_CHARACTERS, Math.floor(share)));
      if (shown !== block) cut.add(post.id);
      room -= shown.length;
      lines.push(shown);
    }
    parts.push([...lines, ...footnotes(post, context)].join("\n"));
  }
  // To open one post is to have seen it, however long it is.
  if (posts.length > 1) for (const id of cut) context.receipts.cutFromText(id);
  const [first, ...others] = cut;
  const more =
    first &&
    `Some of it is left out: \`agentbridge show ${first} --full\`${others.length > 0 ? `, and the same for ${others.join(", ")}` : ""}.`;
  return { parts, more };
}

function heading(post: Post, context: Context): string {
  const { board, project, actor } = callerViewOf(context);
  const closed = closingOf(post, board);
  const notes = [
    postTitle(post) +
      (post.to && post.to !== ALL && post.to !== actor.name ? ` to ${post.to}` : "") +
      (project === null ? place(post.project) : ""),
    `${age(post.createdAt)} ago`,
    post.about && `on task ${post.about}`,
    post.replaces && `replaces ${post.replaces.join(", ")}`,
    closed &&
      (closed.how === "reset"
        ? `in a round that ${closed.by} has closed`
        : `${closed.how} by ${closed.by}, so disregard it`),
  ];
  return `${notes.filter(Boolean).join(", ")}:`;
}

function fieldsOf(post: Post): [label: string, text: Text][] {
  const one = (label: string, text?: Text): [string, Text][] => (text === undefined ? [] : [[label, text]]);
  const each = (label: string, texts: string[] = []) =>
    texts.flatMap((text, index) => one(texts.length > 1 ? `${label} ${index + 1}` : label, text));
  return [
    ...one("", post.body),
    ...one(`In reply to${post.replyTo?.post ? ` ${post.replyTo.post}` : ""}`, post.replyTo?.text),
    ...one("Blocked by", post.blocker),
    ...one("Found", post.findings),
    ...one("Next step", post.next),
    ...one("Why", post.reason),
    ...questionsOf(post).flatMap((question) => one(`Question ${labelOfQuestion(question)}`, question.text)),
    ...each("Approved action", post.approvals),
    ...(post.asked?.flatMap((question, index) => [
      ...one(`Question ${labelOfQuestion(question)}`, question.text),
      ...one(`Answer to ${labelOfQuestion(question)}`, post.answers?.[index]),
    ]) ?? each("Answer", post.answers)),
  ];
}

function footnotes(post: Post, context: Context): string[] {
  const { name } = context.caller.actor;
  const board = context.store.state;
  const isOnlooker =
    post.to !== undefined && (post.from === name || !recipientsIn(post, board).some((one) => one.name === name));
  return [
    post.tags ? `Tags: ${post.tags.map((tag) => quoted(tag)).join(", ")}` : [],
    post.flag ? `Flagged: ${shorten(oneLine(post.flag), 300)}` : [],
    isOnlooker && !post.closed ? `Delivery: ${standingOf(post, board)}` : [],
  ].flat();
}

const STATES = {
  queued: "has not had it",
  told: "was told by a hook",
  seen: "has seen it",
  acknowledged: "has acknowledged it",
};

/** Who has got how far with it. */
export function standingOf(post: Post, board: Board): string {
  return (
    recipientsIn(post, board)
      .map(({ name, status }) => `${name} ${STATES[status]}`)
      .join(", ") || "nobody has had it"
  );
}
