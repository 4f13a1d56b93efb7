// The checks of a task in the journal. Whatever they let through is printed and followed without another look.
import { isKeptCode } from "./code.ts";
import { id, keptText, listOf, maybe, oneOf, optional, type Shape, shaped, text } from "./shapes.ts";
import { LEVELS, PRIORITIES, STATUSES } from "./task.ts";

export const UNMET = maybe(listOf(shaped({ taskId: id, ended: maybe(oneOf(["failed", "canceled"])) })));

/** What a sender decides. */
export const DETAILS: Shape = {
  subject: text,
  to: maybe(text),
  project: maybe(text),
  priority: oneOf(PRIORITIES),
  permissions: oneOf(LEVELS),
  files: maybe(listOf(text)),
  after: maybe(listOf(id)),
  unmet: UNMET,
  skill: maybe(text),
  requiredReviewer: maybe(text),
  key: maybe(text),
  workTree: maybe(text),
  sentFrom: maybe(text),
};

/** What a task has come by since, apart from its texts and its notices. */
export const HISTORY: Shape = {
  id,
  status: oneOf(STATUSES),
  from: text,
  createdAt: text,
  updatedAt: text,
  delivery: maybe(text),
  attempts: maybe(listOf(shaped({ channel: text, outcome: text, at: text, to: text, detail: maybe(text) }))),
  changedFiles: maybe(listOf(text)),
  displaced: maybe(listOf(text)),
  holder: maybe(shaped({ name: text, session: maybe(text) })),
  reviewer: maybe(text),
  claimedIn: maybe(text),
  origin: maybe(shaped({ source: text, id: text })),
};

export const isStoredTask = shaped({
  ...DETAILS,
  ...HISTORY,
  body: keptText,
  result: optional(keptText),
  thread: optional(listOf(shaped({ kind: text, by: text, at: text, body: keptText }))),
  code: maybe(isKeptCode),
  notices: listOf(shaped({ kind: text, to: maybe(text), seq: Number.isSafeInteger, at: text })),
});
