import {
  count,
  id,
  listOf,
  maybe,
  maybeText,
  maybeTexts,
  maybeTime,
  oneOf,
  type Reader,
  type Shape,
  shaped,
  text,
  textOrNull,
  time,
} from "../../base/shapes.ts";
import type { WholePost } from "../model/import-events.ts";
import { CLOSINGS, POST_KINDS, type Post, type PostDetails } from "../model/post.ts";
import type { Round } from "../model/rounds.ts";
import { attempts, ids, keptText, notice, origin, priority } from "./tasks.ts";

export const closing = oneOf(CLOSINGS);
export const round = shaped<Round>({ project: textOrNull, lastId: count, by: text, at: time });

export function postDetails<Words>(words: Reader<Words>): Shape<PostDetails<Words>> {
  const maybeWords = maybe(words);
  return {
    kind: oneOf(POST_KINDS),
    project: textOrNull,
    priority,
    body: words,
    to: maybeText,
    questions: maybeTexts,
    approvals: maybeTexts,
    replaces: maybe(ids),
    replyTo: maybe(shaped({ post: maybe(id), text })),
    key: maybeText,
    findings: maybeWords,
    next: maybeWords,
    blocker: maybeWords,
    answers: maybeTexts,
    asked: maybe(listOf(shaped({ guidance: maybe(id), number: count, text }))),
    tags: maybeTexts,
    about: maybe(id),
    flag: maybeText,
    reason: maybeWords,
  };
}

const historyFields = (): Shape<Omit<Post, keyof PostDetails | "seq" | "notices">> => ({
  id,
  from: text,
  fromSession: maybeText,
  createdAt: time,
  attempts,
  receipts: maybe(listOf(shaped({ name: text, seenAt: time, acknowledgedAt: maybeTime }))),
  closed: maybe(shaped({ how: closing, by: text, at: time })),
  origin,
});

export const storedPost = shaped<Post>(() => ({
  ...postDetails(keptText),
  ...historyFields(),
  seq: count,
  notices: listOf(notice),
}));
export const wholePost = shaped<WholePost>(() => ({ ...postDetails(text), ...historyFields(), unseenBy: maybeTexts }));
