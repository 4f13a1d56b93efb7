import { count, quoted } from "../../base/text.ts";
import { unmetAmong } from "../../board/inbox/dependencies.ts";
import type { WholePost, WholeTask } from "../../board/model/import-events.ts";
import { isOpen, type Level, lowerOf, type Task } from "../../board/model/task.ts";
import type { Item } from "../../transfer/board-data.ts";
import type { Numbering } from "./import-ids.ts";
import type { Placement } from "./import-projects.ts";

/** How the source's ids, projects and levels read here. */
interface Translation {
  numbering: Numbering;
  placement: Placement;
  highestLevel: Level;
}

const MAX_NAMED = 5;

export function translateTasks(
  { numbering, placement, highestLevel }: Translation,
  present: Task[],
): { tasks: Item<WholeTask>[]; notes: string[] } {
  const statuses = new Map(present.map(({ id, status }) => [id, { id, status }]));
  for (const { record } of numbering.tasks) {
    const id = numbering.idFor(record.id) as string;
    statuses.set(id, { id, status: record.status });
  }
  const scopeOf = ({ from, project, key }: Pick<Task, "from" | "project" | "key">) =>
    JSON.stringify([from, project, key]);
  const keys = new Set(present.filter(({ key }) => key !== undefined).map(scopeOf));
  const dangling: string[] = [];

  const tasks = numbering.tasks.map((item) => {
    const { record } = item;
    const dependencyFor = (id: string) => statuses.get(numbering.idFor(id, record.origin?.source) ?? "");
    const after = [...new Set(record.after?.flatMap((id) => dependencyFor(id) ?? []))];
    const missing = record.after?.filter((id) => !dependencyFor(id)) ?? [];
    const task: WholeTask = {
      ...record,
      id: numbering.idFor(record.id) as string,
      origin: numbering.originFor(record),
      project: placement.projectFor(record.project),
      sentFrom: record.sentFrom && (placement.projectFor(record.sentFrom) ?? undefined),
      permissions: lowerOf(record.permissions, highestLevel),
      after: after.length > 0 ? after.map(({ id }) => id) : undefined,
      unmet: isOpen(record) ? unmetAmong(after) : undefined,
    };
    // Launches and their failures were the other board's.
    if (isOpen(task) && task.delivery !== "acknowledged") task.delivery = "queued";
    if (!placement.staysPut(record.project)) task.workTree = task.claimedIn = task.runWorktree = undefined;
    // A repeated send must go on finding the task that it made here.
    if (keys.has(scopeOf(task))) task.key = undefined;
    if (missing.length > 0 && task.origin) {
      task.origin = { ...task.origin, details: { ...task.origin.details, missingDependencies: missing.join(", ") } };
    }
    for (const id of missing) dangling.push(`${quoted(record.id, 40)} on ${quoted(id, 40)}`);
    return { ...item, record: task };
  });
  const named = dangling.slice(0, MAX_NAMED).join(", ") + (dangling.length > MAX_NAMED ? ", …" : "");
  const note = `Left out: ${count(dangling.length, "wait")} for tasks that are neither in the source nor here (${named}).`;
  return { tasks, notes: dangling.length > 0 ? [note] : [] };
}

export function translatePosts({ numbering, placement }: Translation): Item<WholePost>[] {
  return numbering.posts.map(({ record, archived }) => {
    const replaces = record.replaces?.flatMap((id) => numbering.idFor(id) ?? []);
    return {
      archived,
      record: {
        ...record,
        id: numbering.idFor(record.id) as string,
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
    };
  });
}
