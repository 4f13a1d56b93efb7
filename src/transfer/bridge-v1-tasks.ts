import * as z from "zod/mini";
import { SYSTEM } from "../base/names.ts";
import type { WholeEntry, WholeTask } from "../board/model/import-events.ts";
import { STATUSES, type Status } from "../board/model/task.ts";
import { label, list, looseName, path, time, unset, words } from "./fields.ts";
import { AGENT_BRIDGE, foreignTask, projectOrNone } from "./foreign.ts";

export const V1_TASK = z.object({
  id: label,
  subject: words,
  body: unset(words),
  from: looseName,
  to: unset(looseName),
  status: z.enum([...STATUSES, "accepted", "review_approved"]),
  skill: unset(label),
  created: time,
  updated: unset(time),
  files: unset(list(path)),
  project: unset(looseName),
  question: unset(words),
  answer: unset(words),
  result: unset(words),
  review_verdict: unset(z.enum(["approve", "changes"])),
  review_comment: unset(words),
});
type V1Task = z.output<typeof V1_TASK>;

export const V1_REVIEW = z.object({ task_id: label, requested_by: looseName, requested_at: time });
export type V1Review = z.output<typeof V1_REVIEW>;

/** `project` is that of the folder that the task was found in. */
export function v1Task(old: V1Task, project: string | undefined, reviews: V1Review[] = []): WholeTask {
  const status = old.status === "accepted" ? "working" : old.status === "review_approved" ? "completed" : old.status;
  const { id, subject, body, from, to, skill } = old;
  const task = {
    id,
    status,
    subject,
    body,
    from,
    to,
    skill,
    project: projectOrNone(project ?? old.project),
    files: old.files?.map((file) => file.trim()).filter(Boolean),
    createdAt: old.created,
    updatedAt: old.updated,
    resumeAt: status === "input_required" ? ("working" as const) : undefined,
    thread: threadOf(old, status, reviews),
  };
  return foreignTask(AGENT_BRIDGE, task, status === old.status ? {} : { status: old.status });
}

type Undated = Omit<WholeEntry, "at"> & { at?: string };

/** Version 1 has one slot for each kind of reply, and no order. The state says which of them came last. */
function threadOf(old: V1Task, status: Status, reviews: V1Review[]): WholeEntry[] {
  const { from, to = from, review_verdict: verdict, review_comment: comment } = old;
  const said = (kind: string, by: string, body: string | undefined): Undated[] =>
    body === undefined ? [] : [{ kind, by, body }];
  const question = said("question", to, old.question);
  const answer = said("answer", from, old.answer);
  const requests: Undated[] = reviews
    .map(({ requested_by: by, requested_at: at }) => ({ kind: "review", by, at, body: "" }))
    .sort((a, b) => a.at.localeCompare(b.at));
  const openRequest = status === "review_requested" ? [requests.pop() ?? { kind: "review", by: to, body: "" }] : [];
  // An approval leaves the comment of an earlier round in place, so that is not passed off as the approval's.
  const judgement =
    verdict === "changes"
      ? said("changes", from, comment ?? "")
      : [...said("comment", from, comment), ...said("approve", from, verdict && "")];
  const ending = status === "failed" ? said("expire", SYSTEM, old.result) : said("result", to, old.result);
  const entries =
    status === "input_required"
      ? [...answer, ...requests, ...judgement, ...ending, ...question]
      : [...question, ...answer, ...requests, ...judgement, ...openRequest, ...ending];

  // Only requests for review have times. Any other entry gets the next time that is known.
  let at = old.updated ?? old.created;
  const dated: WholeEntry[] = [];
  for (const entry of entries.toReversed()) {
    at = entry.at ?? at;
    dated.push({ ...entry, at });
  }
  return dated.reverse();
}
