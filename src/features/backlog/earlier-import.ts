// Finds the tasks that an earlier import has made of the same list.

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { groupBy } from "../../base/group-by.ts";
import type { Task } from "../../board/model/task.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { workTreeAt } from "../../context/locate.ts";
import { fromRoot, isWithin, realTarget } from "../../settings/paths.ts";
import type { Backlog, Entry } from "../../transfer/backlog.ts";
import { digestIn, digestOf, matchEntries } from "../../transfer/match-entries.ts";

interface Earlier {
  pairs: Map<Entry, Task>;
  /** All the tasks of this list, also those whose entries have gone. A list of issues is only ever a selection. */
  own: Task[];
}

/** A file in the checkout goes by its path from the root, which is the same in every checkout and on every machine. */
export function fileOf(path: string, context: Context): string | undefined {
  if (path === "-") return undefined;
  const [file, root] = [realTarget(resolve(path)), rootOf(context)];
  return root && isWithin(file, root) ? fromRoot(file, root) : file;
}

export function earlierImport(backlog: Backlog, file: string | undefined, all: Task[], context: Context): Earlier {
  const { project } = callerViewOf(context);
  const { format, entries } = backlog;
  const tasks = all
    .filter((task) => task.project === project && task.origin?.source === format)
    .sort((a, b) => Number(a.id) - Number(b.id));
  if (format === "github") {
    const byLink = new Map(tasks.map((task) => [task.origin?.id, task]));
    const known = entries.filter(({ id }) => byLink.has(id));
    return { pairs: new Map(known.map((entry) => [entry, byLink.get(entry.id) as Task])), own: [] };
  }
  const subjects = new Set(entries.map((entry) => digestOf(entry).subject));
  const isListed = (task: Task) => subjects.has(digestIn(task).subject);
  // What comes through a pipe has no name, so each such import is a list of its own.
  const lists = groupBy(tasks, (task) => task.origin?.details?.file ?? `\0${task.createdAt}`);
  const own = [...lists].flatMap(([name, some]) => {
    if (name === file) return some;
    // A list that has been renamed or piped in is known by having most of the same items.
    const mayBeThis = file === undefined || name.startsWith("\0") || !existsSync(resolve(rootOf(context) ?? "", name));
    return mayBeThis && some.filter(isListed).length > some.length / 2 ? some : [];
  });
  own.sort((a, b) => Number(a.id) - Number(b.id));
  return { pairs: matchEntries(entries, own), own };
}

function rootOf({ location, store }: Context): string | undefined {
  return workTreeAt(location, store.state);
}
