import type { Suggestion } from "../../base/suggestion.ts";
import { suggest } from "../../base/suggestion.ts";
import { count, firstFew, oneLine, quoted, startOf } from "../../base/text.ts";
import { type InboxItem, staysUntilOpened } from "../../board/inbox/inbox.ts";
import { entryFor, happening, headline, placeOfLine } from "../../board/inbox/wording.ts";
import type { Post, PostKind } from "../../board/model/post.ts";
import { hasHooks } from "../../board/model/presence.ts";
import type { ThreadEntry } from "../../board/model/task.ts";
import { fitsInLine, postLine, postStep } from "../../board/posts/post-wording.ts";
import { lineCommentsOf } from "../../board/tasks/calls.ts";
import { nextStep } from "../../board/tasks/next-step.ts";
import { inWords } from "../../board/tasks/status-words.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { age, place, priorityCell, quiet } from "../../replies/cells.ts";
import { withChoices } from "../../replies/choices.ts";
import type { Reply, Table } from "../../replies/reply.ts";
import type { InboxJson } from "../../results/tasks.ts";
import { type Inbox, type OpenCounts, openCounts } from "./read.ts";
import { entryJson, listJson, taskJson } from "./task-json.ts";

export const STATUS_LENGTH = 5;
const WORDS_CHARACTERS = 200;
const COMMENTS_IN_A_LINE = 3;
const STAYS = "stays here until you show or dismiss its task.";

export function inboxReply(inbox: Inbox, context: Context): Reply<InboxJson> {
  const { shown, missed, posts, requests = [] } = inbox;
  const { total, rest } = tally(inbox);
  const { actor, project } = callerViewOf(context);
  const heading =
    total === 0
      ? `Nothing waits for ${actor.name}${place(project)}.`
      : `${count(total, "item")} for ${actor.name}${place(project)}:`;
  const staying = shown.flatMap(({ notices }) => notices.filter(staysUntilOpened));
  const more = [
    rest > 0 ? `${rest} more: \`agentbridge inbox --limit ${total}\`.` : [],
    missed > 0 ? `${count(missed, "older item")} went to the archive unseen: \`agentbridge board --all\`.` : [],
    staying.some(({ kind }) => kind !== "denied") ? `A failure or a stall ${STAYS}` : [],
    staying.some(({ kind }) => kind === "denied") ? `A denial ${STAYS}` : [],
  ];
  return offering(context, {
    // Requests come last, where they are still on the screen.
    parts: [heading, ...postLines(posts, context), ...inboxTable(shown, context), ...requests],
    more: more.flat().join("\n") || undefined,
    next: requests.length > 0 ? undefined : (postStep(posts) ?? firstStep(shown, context)),
    json: () => inboxJson(inbox, context),
  });
}

/** Always the same first line, which is all that `--oneliner` prints. */
export function statusReply(
  inbox: Inbox,
  context: Context,
  { oneliner, limits }: { oneliner?: boolean; limits?: { lines: string[]; json: object } },
): Reply {
  const { actor, project } = callerViewOf(context);
  const { shown, working, posts } = inbox;
  const { total, rest } = tally(inbox);
  const urgent = inbox.urgent + inbox.waitingPosts.filter(({ priority }) => priority !== "normal").length;
  const { counts, blocked } = openCounts(context);
  const open = Object.values(counts).reduce((sum, amount) => sum + amount);
  const waiting = total - working;
  const line = `${actor.name}${place(project)}: ${waiting} waiting${urgent > 0 ? ` (${urgent} urgent)` : ""}, ${working} in hand, ${open} open`;
  const figures = () => ({ agent: actor.name, project, waiting, urgent, working, open, blocked, counts });
  if (oneliner) return { parts: [line], json: figures };

  return offering(context, {
    parts: [
      line,
      ...(open > 0 ? [`Open: ${spreadOf({ counts, blocked })}`] : []),
      ...(limits?.lines ?? []),
      ...postLines(posts, context),
      ...inboxTable(shown, context),
    ],
    more: rest > 0 ? `${rest} more: \`agentbridge inbox\`.` : undefined,
    next: postStep(posts) ?? firstStep(shown, context),
    json: async () => ({ ...figures(), ...limits?.json, ...(await inboxJson(inbox, context)) }),
  });
}

/** The reply with its next step as a choice, where the caller has one. */
export function offering<Json>(context: Context, reply: Reply<Json>, hasRead = false): Reply<Json> {
  const view = callerViewOf(context);
  const isRun = context.caller.runLevel !== undefined;
  return withChoices(reply, { view, isRun, isTold: hasHooks(view.actor, view), hasRead });
}

export function dismissedReply(ids: string[]): Reply<{ dismissed: string[] }> {
  return {
    parts: [ids.length > 0 ? `Dismissed the news of ${count(ids.length, "item")}.` : "There was no news to dismiss."],
    json: () => ({ dismissed: ids }),
  };
}

/** Such as `3 pending, 1 working`. */
export function spreadOf({ counts, blocked }: OpenCounts): string {
  const spread = Object.entries(counts).flatMap(([status, amount]) =>
    amount > 0 ? `${amount} ${inWords(status)}` : [],
  );
  return spread.join(", ") + (blocked > 0 ? ` (${blocked} waiting for other tasks)` : "");
}

function tally({ shown, total, posts, waitingPosts }: Inbox): { total: number; rest: number } {
  const all = total + waitingPosts.length;
  return { total: all, rest: all - shown.length - posts.length };
}

async function inboxJson({ shown, total, posts, missed }: Inbox, context: Context) {
  const ofKind = async (kind: PostKind) => {
    const some = posts.filter((post) => post.kind === kind);
    return some.length === 0 ? [] : (await import("./post-json.ts")).postsJson(some, context);
  };
  return {
    ...(await listJson(shown, total, (item) => itemJson(item, context))),
    guidance: await ofKind("guidance"),
    messages: await ofKind("message"),
    checkpoints: await ofKind("checkpoint"),
    missed: missed || undefined,
  };
}

function postLines(posts: Post[], { receipts }: Context): string[] {
  for (const post of posts) if (!fitsInLine(post)) receipts.cutFromText(post.id);
  return posts.map((post) => postLine(post));
}

function inboxTable(items: InboxItem[], { receipts }: Context): Table[] {
  if (items.length === 0) return [];
  for (const item of items) {
    // A line is about one notice. The others get theirs the next time.
    const told = isCutShort(item) ? undefined : noticeOf(item);
    for (const notice of item.notices) if (notice !== told) receipts.cutFromText(item.task.id, notice.seq);
  }
  const rows = items.map((item) => {
    const { task, reason } = item;
    const entry = entryOf(item);
    const words = entry?.body ? `: ${oneLine(startOf(entry.body))}` : "";
    return [
      task.id,
      priorityCell(task.priority),
      quiet(age(task.updatedAt)),
      oneLine(task.subject),
      happening(task, reason, entry?.by) + denialsOf(item) + words + commentsText(item),
    ];
  });
  const onCut = (cutRows: number[]) => {
    const cut = items.filter((item, row) => cutRows.includes(row) && noticeOf(item) && entryOf(item)?.body);
    for (const { task } of cut) receipts.cutFromText(task.id);
    return cut.length > 0 ? `What is cut ${STAYS}` : undefined;
  };
  const plain = items.map((item) => itemLine(item));
  return [{ header: ["ID", "PRIORITY", "AGE", "SUBJECT", "NEWS"], rows, plain, onCut }];
}

export function itemLine(item: InboxItem, room = WORDS_CHARACTERS): string {
  const { task, reason, notices } = item;
  const hasComment = reason !== "comment" && notices.some(({ kind }) => kind === "comment");
  const remarks = commentsText(item) || (hasComment ? " (it has a new comment too)" : "");
  return headline(task, reason, noticeOf(item), room) + denialsOf(item) + remarks;
}

/** The comments on lines that go with a verdict. */
function commentsOf({ task, reason }: InboxItem): ThreadEntry[] {
  return reason === "changes" || reason === "approved" ? lineCommentsOf(task) : [];
}

function commentsText(item: InboxItem): string {
  const comments = commentsOf(item);
  const brief = ({ line, body }: ThreadEntry) => `${line && placeOfLine(line, 60)}: ${quoted(startOf(body), 100)}`;
  if (comments.length === 0) return "";
  return ` (with ${count(comments.length, "comment")}, on ${firstFew(comments, COMMENTS_IN_A_LINE, brief)})`;
}

/** An agent may call a task done although it could not run its tests. */
function denialsOf({ task: { deniedCalls }, reason }: InboxItem): string {
  const isReport = ["result", "review", "approved", "held"].includes(reason);
  return deniedCalls && isReport ? ` (its run was denied ${count(deniedCalls, "call")})` : "";
}

function isCutShort(item: InboxItem): boolean {
  return startOf(entryOf(item)?.body ?? "").length > WORDS_CHARACTERS || commentsOf(item).length > 0;
}

function noticeOf({ reason, notices }: InboxItem) {
  return notices.findLast(({ kind }) => kind === reason);
}

function entryOf(item: InboxItem) {
  return entryFor(item.task, item.reason, noticeOf(item));
}

/** A reply that a line could not hold has to be read before it is acted on. A claim shows the whole task anyway. */
export function firstStep(items: InboxItem[], context: Context): Suggestion | undefined {
  const view = callerViewOf(context);
  for (const item of items) {
    if (item.reason === "permission") return suggest("show", item.task.id);
    const step = nextStep(item.task, view);
    // `why` acknowledges nothing, so it would be suggested for ever. `show` does, and leads on to it.
    const settles = step !== undefined && step.verb !== "why";
    // A claim prints the comments that a line has no room for.
    const staysUnread =
      isCutShort(item) || item.notices.length > 1 || (!settles && item.notices.some(staysUntilOpened));
    if ((staysUnread || item.reason === "review") && step?.verb !== "claim") return suggest("show", item.task.id);
    if (step) return step;
  }
  return undefined;
}

async function itemJson(item: InboxItem, context: Context) {
  const entry = entryOf(item);
  return {
    ...(await taskJson(item.task, context)),
    reason: item.reason,
    entry: entry ? await entryJson(entry, context) : null,
  };
}
