import { POST_KINDS } from "../board/model/post.ts";
import { attempt, priority } from "./common.ts";
import { described, list, maybe, nullable, object, oneOf, text, texts, time, whole } from "./schema.ts";

const post = { id: text, kind: oneOf(POST_KINDS), from: text, project: maybe, createdAt: time };
const addressed = {
  recipients: list(
    object({
      name: text,
      status: oneOf(["queued", "told", "seen", "acknowledged"]),
      seenAt: nullable(time),
      acknowledgedAt: nullable(time),
    }),
  ),
  attempts: list(attempt),
};
const closed = nullable(object({ how: text, by: text, at: time }));

const replyTo = described("The blocker or the message that it answers", nullable(object({ id: maybe, text })));

export const Guidance = object({
  ...post,
  ...addressed,
  replyTo,
  to: text,
  priority,
  directive: text,
  closed,
  questions: texts,
  approvals: texts,
  replaces: texts,
  acknowledgedBy: texts,
});
export const Checkpoint = object({
  ...post,
  ...addressed,
  summary: text,
  findings: maybe,
  next: maybe,
  blocker: maybe,
  closed,
  tags: texts,
  answers: texts,
  task: maybe,
  flag: maybe,
  answered: described(
    "Each answer with its question, which is null if nothing had been asked",
    list(object({ guidance: maybe, number: nullable(whole), question: maybe, answer: text })),
  ),
});
export const Message = object({ ...post, ...addressed, replyTo, to: text, priority, body: text });
export const GuidanceList = object({ guidance: list(Guidance), total: whole });
export const Checkpoints = object({ checkpoints: list(Checkpoint), total: whole });
export const Messages = object({ messages: list(Message), total: whole });
