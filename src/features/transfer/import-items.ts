import { unmetAmong } from "../../board/inbox/dependencies.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import type { WholeTask } from "../../board/model/import-events.ts";
import { isOpen, type Level, lowerOf } from "../../board/model/task.ts";
import type { BoardData, PostItem, TaskItem } from "../../transfer/board-data.ts";
import type { Numbering } from "./import-ids.ts";
import { type Present, type Standing, scopeOf } from "./import-present.ts";
import type { Placement } from "./import-projects.ts";

/** How the source's ids, projects and levels read here. */
export interface Translation {
  data: BoardData;
  present: Present;
  numbering: Numbering;
  placement: Placement;
  highestLevel: Level;
  mayWake: boolean;
}

/** `asNow` says how a task that it comes after stands by now. */
export async function taskEvent(
  item: TaskItem,
  { data, present, numbering, placement, highestLevel, mayWake }: Translation,
  asNow: (task: Standing) => Promise<Standing>,
): Promise<BoardEvent> {
  const record = data.wholeTasks.get(item.slot);
  const { found: after, missing } = numbering.dependenciesOf(item);
  const task: WholeTask = {
    ...record,
    id: numbering.idFor(record.id) as string,
    origin: numbering.originFor(record),
    project: placement.projectFor(record.project),
    sentFrom: record.sentFrom && (placement.projectFor(record.sentFrom) ?? undefined),
    permissions: lowerOf(record.permissions, highestLevel),
    after: after.length > 0 ? after.map(({ id }) => id) : undefined,
    unmet: isOpen(record) ? unmetAmong(await Promise.all(after.map(asNow))) : undefined,
  };
  // Launches and their failures were the other board's.
  if (isOpen(task) && task.delivery !== "acknowledged") task.delivery = "queued";
  if (!placement.staysPut(record.project)) task.workTree = task.claimedIn = task.runWorktree = undefined;
  // A repeated send must go on finding the task that it made here.
  if (task.key !== undefined && present.keys.has(scopeOf(task))) task.key = undefined;
  if (missing.length > 0 && task.origin) {
    task.origin = { ...task.origin, details: { ...task.origin.details, missingDependencies: missing.join(", ") } };
  }
  const wake = (task.unmet && !item.noWake && mayWake) || undefined;
  return { type: "task.imported", task: task.id, record: task, archived: item.archived || undefined, wake };
}

export function postEvent({ slot, archived }: PostItem, { data, numbering, placement }: Translation): BoardEvent {
  const record = data.wholePosts.get(slot);
  const id = numbering.idFor(record.id) as string;
  const replaces = record.replaces?.flatMap((id) => numbering.idFor(id) ?? []);
  return {
    type: "post.imported",
    post: id,
    record: {
      ...record,
      id,
      origin: numbering.originFor(record),
      project: placement.projectFor(record.project),
      asked: record.asked?.map((one) => ({ ...one, guidance: one.guidance && numbering.idFor(one.guidance) })),
      replyTo: record.replyTo && {
        ...record.replyTo,
        post: record.replyTo.post && numbering.idFor(record.replyTo.post),
      },
      about: record.about && numbering.idFor(record.about),
      replaces: replaces?.length ? replaces : undefined,
    },
    archived: archived || undefined,
  };
}
