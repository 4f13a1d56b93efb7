// What the person can do about a task or a post, and the request that each is.
import { count } from "../../base/text.ts";
import type { Shape } from "../../http/shapes.ts";
import { get, pathOf, post, type Query } from "../data/api.ts";

/** The task or the post, and the people around it. */
export type Subject = Pick<Shape<"Need">, "id" | "by" | "waitingFor" | "project">;

interface Given {
  body?: string;
  to?: string;
  force?: boolean;
}

export interface Step {
  label: string;
  /** What to say where its text is missing, if it needs one. */
  ask?: string;
  isPrimary?: boolean;
  /** Resolves to the words that confirm it. */
  take(subject: Subject, given: Given): Promise<string>;
}

function change(action: string, done: string): Step["take"] {
  return async ({ id }, given) => {
    await post(pathOf(["tasks", id, action]), given);
    return `Task ${id} ${done}.`;
  };
}

export async function wake(name: string, where: Query): Promise<string> {
  const { total } = await post<{ total: number }>(pathOf(["agents", name, "wake"], where));
  return total > 0 ? `Trying ${name} again, for ${count(total, "task")}.` : `Nothing is ready for ${name}.`;
}

const finish = change("done", "is finished");

async function dismiss({ id }: Subject): Promise<string> {
  await get(pathOf(["posts", id]));
  return "The message is dismissed.";
}

/** In the order of their buttons. */
export const STEPS: Record<string, Step> = {
  answer: { label: "Answer", ask: "Write your answer first.", isPrimary: true, take: change("answer", "is answered") },
  approve: { label: "Approve", isPrimary: true, take: change("approve", "is approved") },
  changes: { label: "Request changes", ask: "Say what has to change.", take: change("changes", "is sent back") },
  done: { label: "Mark done", isPrimary: true, take: finish },
  claimAndFinish: {
    label: "Mark done",
    isPrimary: true,
    async take(subject, given) {
      await post(pathOf(["tasks", subject.id, "claim"]));
      return finish(subject, given);
    },
  },
  guide: {
    label: "Send guidance",
    ask: "Write your guidance first.",
    isPrimary: true,
    async take({ by, project }, { body }) {
      await post(pathOf("guidance", { project }), { to: by, directive: body, priority: "urgent" });
      return `Guidance is sent to ${by}.`;
    },
  },
  message: {
    label: "Reply",
    ask: "Write your reply first.",
    isPrimary: true,
    async take(subject, { body }) {
      await post(pathOf("messages", { project: subject.project }), { to: subject.by, body });
      await dismiss(subject);
      return `Your reply is sent to ${subject.by}.`;
    },
  },
  dismiss: { label: "Dismiss", take: dismiss },
  dismissFailure: { label: "Dismiss", take: change("dismiss", "is dismissed") },
  wake: {
    label: "Wake again",
    isPrimary: true,
    take: ({ waitingFor, project }) => wake(waitingFor ?? "", { project }),
  },
  comment: { label: "Comment", ask: "Write your comment first.", take: change("comment", "has your comment") },
  claim: { label: "Claim", take: change("claim", "is yours") },
  question: { label: "Ask", ask: "Write your question first.", take: change("question", "has your question") },
  review: { label: "Request review", take: change("review", "is sent for review") },
  release: { label: "Release", take: change("release", "is released") },
  reopen: { label: "Reopen", take: change("reopen", "is open again") },
  fail: { label: "Give up", ask: "Say why it cannot be done.", take: change("fail", "has failed") },
  reassign: { label: "Reassign", take: change("reassign", "is reassigned") },
  cancel: { label: "Cancel task", take: change("cancel", "is canceled") },
};
