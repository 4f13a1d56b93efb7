import { keepText } from "../../base/text.ts";
import type { Board } from "../model/board.ts";
import type { EventContext } from "../model/events.ts";
import type { ImportEvent, WholePost, WholeTask } from "../model/import-events.ts";
import { isOnItsWay } from "../model/landing.ts";
import { type Carrier, LONG_FIELDS, type Post } from "../model/post.ts";
import { isOpen, type Task } from "../model/task.ts";
import { countArchived } from "./archive-counts.ts";
import { holdBack } from "./evolve-dependencies.ts";

/** Returns what goes straight to the archive, if anything. Nothing here may wake or alert anybody. */
export function evolveImport(board: Board, event: ImportEvent, context: EventContext): Carrier | undefined {
  if (event.type === "board.imported") {
    board.nextId = Math.max(board.nextId, event.nextId ?? 0);
    board.rounds = event.rounds ?? board.rounds;
    for (const { project, name } of event.advisors) board.advisors.set(project ?? "", name);
    return undefined;
  }
  board.nextId = Math.max(board.nextId, Number(event.record.id) + 1);
  if (event.type === "task.imported") {
    const task = storedTask(event.record, context);
    // `wake` is for the day that its dependencies complete.
    holdBack(task, { wake: event.wake });
    if (event.archived) {
      countArchived(board.archived, task, 1);
      return { ...task, notices: [] };
    }
    // An import lands nothing by itself.
    if (isOnItsWay(task)) task.landing = { ...task.landing, hold: { reason: "waits" } };
    if (isOpen(task)) task.reported = { imported: context.heardAt };
    board.tasks.set(task.id, task);
  } else {
    const post = storedPost(event.record, context);
    if (event.archived) return { ...post, notices: [] };
    board.posts.set(post.id, post);
  }
  return undefined;
}

function storedTask(record: WholeTask, context: EventContext): Task {
  const task: Task = { ...record, body: kept(record.body, context, "body"), notices: [] };
  if (record.result) task.result = kept(record.result, context, "result");
  const handIn = record.code?.handIn;
  if (handIn) {
    const manifest = kept(handIn.manifest, context, "code", "handIn", "manifest");
    task.code = { ...record.code, handIn: { ...handIn, manifest } };
  }
  if (record.thread) {
    task.thread = record.thread.map((entry, index) => ({
      ...entry,
      body: kept(entry.body, context, "thread", index, "body"),
    }));
  }
  // Any other open task is in an inbox by its status alone. This one is begun, but nobody's.
  if (task.status === "working" && task.to === null) {
    task.notices = [{ kind: "task", to: null, seq: context.seq, at: context.at }];
  }
  return task;
}

function storedPost({ unseenBy = [], ...record }: WholePost, context: EventContext): Post {
  const { seq, at } = context;
  const post: Post = { ...record, seq, notices: unseenBy.map((to) => ({ kind: "post", to, seq, at, alerted: true })) };
  for (const field of LONG_FIELDS) {
    const words = record[field];
    if (words) post[field] = kept(words, context, field);
  }
  return post;
}

function kept(words: string, { seq, offset, event }: EventContext, ...path: (string | number)[]) {
  return keepText(words, { seq, offset, event, path: ["record", ...path] });
}
