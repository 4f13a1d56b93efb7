import type { Text } from "../../base/text.ts";
import { ALL, type Post } from "../../board/model/post.ts";
import { closingOf } from "../../board/model/rounds.ts";
import type { Context } from "../../context/context.ts";
import type { PostList } from "./posts.ts";
import { textOf } from "./read.ts";

interface Recipient {
  name: string;
  /** `told` is by a hook, which is only an attempt. `seen` is by its own command. */
  status: "queued" | "told" | "seen" | "acknowledged";
  seenAt: string | null;
  acknowledgedAt: string | null;
}

export function recipientsIn({ to, notices, receipts = [] }: Post): Recipient[] {
  const names = new Set(
    [to === ALL ? [] : (to ?? []), notices.flatMap(({ to }) => to ?? []), receipts.map(({ name }) => name)].flat(),
  );
  return [...names].sort().map((name) => {
    const { seenAt = null, acknowledgedAt = null } = receipts.find((receipt) => receipt.name === name) ?? {};
    const isTold = notices.some((notice) => notice.to === name && notice.told);
    const status = acknowledgedAt ? "acknowledged" : seenAt ? "seen" : isTold ? "told" : "queued";
    return { name, status, seenAt, acknowledgedAt };
  });
}

/** A post as programs see it. These names are a public interface, unlike the stored record's. */
export async function postJson(post: Post, context: Context): Promise<object> {
  const whole = (text: Text | undefined) => (text === undefined ? null : textOf(context, text));
  const { id, kind, from, to, project, priority, createdAt } = post;
  const closed = closingOf(post, context.store.state) ?? null;
  const body = await whole(post.body);
  const recipients = recipientsIn(post);
  const delivery = { recipients, attempts: post.attempts ?? [] };
  const common = { id, kind, from, project, createdAt };
  switch (kind) {
    case "guidance": {
      const { questions = [], approvals = [], replaces = [] } = post;
      const acknowledgedBy = recipients.flatMap(({ name, acknowledgedAt }) => (acknowledgedAt ? name : []));
      return {
        ...common,
        to,
        priority,
        directive: body,
        questions,
        approvals,
        replaces,
        closed,
        acknowledgedBy,
        ...delivery,
      };
    }
    case "checkpoint": {
      const { tags = [], answers = [], about: task = null, flag = null } = post;
      const texts = {
        findings: await whole(post.findings),
        next: await whole(post.next),
        blocker: await whole(post.blocker),
      };
      const answered = answers.map((answer, index) => {
        const { guidance = null, number = null, text: question = null } = post.asked?.[index] ?? {};
        return { guidance, number, question, answer };
      });
      return { ...common, summary: body, ...texts, tags, answers, answered, task, flag, closed, ...delivery };
    }
    case "message":
      return { ...common, to, priority, body, ...delivery };
    case "log":
      return { ...common, what: body };
    case "convention":
    case "decision":
      return { ...common, body, why: await whole(post.reason), closed };
  }
}

export async function postsJson(posts: Post[], context: Context): Promise<object[]> {
  const all = [];
  // One at a time, since each may open the journal.
  for (const post of posts) all.push(await postJson(post, context));
  return all;
}

export async function postListJson(field: string, { shown, total }: PostList, context: Context): Promise<object> {
  return { [field]: await postsJson(shown, context), total };
}
