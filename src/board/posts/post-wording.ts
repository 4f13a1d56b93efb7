import type { Suggestion } from "../../base/suggestion.ts";
import { suggest } from "../../base/suggestion.ts";
import { count, quoted, startOf } from "../../base/text.ts";
import { ALL, type Post } from "../model/post.ts";

/** Such as `Guidance 12`. */
export function labelOf({ kind, id }: Pick<Post, "kind" | "id">): string {
  return `${kind.charAt(0).toUpperCase()}${kind.slice(1)} ${id}`;
}

export function gistOf({ blocker, body }: Post): string {
  return startOf(blocker ?? body);
}

export function postTitle(post: Post): string {
  const urgency = post.priority === "normal" ? "" : ` (${post.priority})`;
  return `${labelOf(post)}${urgency} from ${post.from}${post.to === ALL ? " to all" : ""}`;
}

/** One line for a recipient. The author's words are always quoted and attributed. */
export function postLine(post: Post, room = LINE_CHARACTERS): string {
  const { questions = [], approvals = [], answers = [], replaces, replyTo, closed } = post;
  if (closed) return `${labelOf(post)} was ${closed.how} by ${closed.by}. Disregard it: ${quoted(gistOf(post), 100)}`;
  const notes = [
    questions.length > 0 && count(questions.length, "question"),
    approvals.length > 0 && count(approvals.length, "approved action"),
    answers.length > 0 && count(answers.length, "answer"),
    replaces && `replaces ${replaces.slice(0, 5).join(", ")}`,
  ].filter(Boolean);
  const asked = replyTo ? `, in reply to ${quoted(replyTo.text, room / 2)}` : "";
  return `${postTitle(post)}${asked}: ${quoted(gistOf(post), room)}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
}

const LINE_CHARACTERS = 400;

/** Whether `postLine` leaves nothing out. */
export function fitsInLine({ kind, body, questions, approvals, closed }: Post): boolean {
  if (closed) return true;
  return (
    kind !== "checkpoint" && !questions && !approvals && typeof body === "string" && body.length <= LINE_CHARACTERS
  );
}

/** The command that follows these lines, if they ask for one. What a line could not hold has to be read first. */
export function postStep(posts: Post[]): Suggestion | undefined {
  const guidance = posts.filter(({ kind, closed }) => kind === "guidance" && !closed);
  const ids = guidance.map(({ id }) => id);
  if (ids.length > 0) return guidance.every(fitsInLine) ? suggest("guidance ack", ids) : suggest("guidance");
  const cut = posts.find((post) => !fitsInLine(post));
  return cut && suggest("show", cut.id);
}
