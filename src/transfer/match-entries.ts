// Tells which task an entry of a checklist became at an earlier import. Entries have no ids, and the file may have been edited.

import { createHash } from "node:crypto";
import { distance } from "fastest-levenshtein";
import { groupBy } from "../base/group-by.ts";
import { isOpen, isUnclaimed, type Task } from "../board/model/task.ts";
import type { Entry } from "./backlog.ts";

/** What a subject and a body were at the last import, whatever `edit` has made of the task since. */
export interface Digest {
  subject: string;
  body: string;
}

type Pairs = Map<Entry, Task>;

export function digestOf({ subject, body }: Entry): Digest {
  return { subject: hashOf(subject), body: hashOf(body) };
}

export function digestText({ subject, body }: Digest): string {
  return `${subject}-${body}`;
}

export function digestIn({ origin }: Task): Digest {
  const [subject = "", body = ""] = origin?.details?.digest?.split("-") ?? [];
  return { subject, body };
}

/** `tasks` are oldest first. */
export function matchEntries(entries: Entry[], tasks: Task[]): Pairs {
  const pairs: Pairs = new Map();
  const digests = new Map(entries.map((entry) => [entry, digestOf(entry)]));
  const left = (): [Entry[], Task[]] => {
    const taken = new Set(pairs.values());
    return [entries.filter((entry) => !pairs.has(entry)), tasks.filter((task) => !taken.has(task))];
  };
  // The same subject may stand under several headings, or with several bodies.
  for (const length of [3, 2, 1]) {
    const keyOf = ({ subject, body }: Digest, section = "") =>
      JSON.stringify([subject, section, body].slice(0, length));
    const [unpaired, free] = left();
    const groups = groupBy(free, (task) => keyOf(digestIn(task), task.origin?.details?.section));
    for (const [key, same] of groupBy(unpaired, (entry) => keyOf(digests.get(entry) as Digest, entry.details.section)))
      pairInOrder(same, groups.get(key) ?? [], pairs);
  }
  pairReworded(...left(), pairs);
  pairByPlace(entries, left()[1].filter(isUnclaimed), pairs);
  return pairs;
}

/** Where the numbers differ, a ticked entry may never have been imported, and a closed task's entry may have been deleted. */
function pairInOrder(entries: Entry[], tasks: Task[], pairs: Pairs): void {
  const [ticked, closed] = [entries.filter(({ isDone }) => isDone), tasks.filter((task) => !isOpen(task))];
  const surplus = entries.length - tasks.length;
  const spare = new Set<Entry | Task>([
    ...ticked.slice(0, Math.max(0, Math.min(surplus, ticked.length - closed.length))),
    ...closed.slice(0, Math.max(0, -surplus)),
  ]);
  const kept = tasks.filter((task) => !spare.has(task));
  for (const [index, entry] of entries.filter((one) => !spare.has(one)).entries())
    if (kept[index]) pairs.set(entry, kept[index]);
}

/** The closest first. A finished entry is often deleted and a similar one added, so a closed task allows only for a typing mistake. */
function pairReworded(entries: Entry[], tasks: Task[], pairs: Pairs): void {
  // "Port part 1" is not "Port part 2".
  const numbersIn = ({ subject }: { subject: string }) => subject.match(/\d+/g)?.join() ?? "";
  const groups = groupBy(tasks, numbersIn);
  const candidates: { entry: Entry; task: Task; edits: number }[] = [];
  for (const entry of entries) {
    const now = gistOf(entry.subject).toLowerCase();
    for (const task of groups.get(numbersIn(entry)) ?? []) {
      const was = gistOf(task.subject).toLowerCase();
      const isLenient = isOpen(task) && !entry.isDone;
      const allowed = Math.max(now.length, was.length) * (isLenient ? 0.35 : 0.1);
      const isExtended = isLenient && (now.startsWith(`${was} `) || was.startsWith(`${now} `));
      if (!isExtended && Math.abs(now.length - was.length) > allowed) continue;
      const edits = distance(now, was);
      if (isExtended || edits <= Math.ceil(allowed)) candidates.push({ entry, task, edits });
    }
  }
  const taken = new Set<Task>();
  for (const { entry, task } of candidates.sort((a, b) => a.edits - b.edits)) {
    if (pairs.has(entry) || taken.has(task)) continue;
    pairs.set(entry, task);
    taken.add(task);
  }
}

/** As many new entries as have gone, between the same neighbours, have been rewritten. With no neighbour it is another list. */
function pairByPlace(entries: Entry[], free: Task[], pairs: Pairs): void {
  if (pairs.size === 0) return;
  let above = 0;
  let run: Entry[] = [];
  const close = (below: number) => {
    const gone = free.filter(({ id }) => Number(id) > above && Number(id) < below);
    if (gone.length === run.length) for (const [index, entry] of run.entries()) pairs.set(entry, gone[index] as Task);
    [above, run] = [Math.max(above, below), []];
  };
  for (const entry of entries) {
    const task = pairs.get(entry);
    if (task) close(Number(task.id));
    else if (!entry.isDone) run.push(entry);
  }
  close(Number.POSITIVE_INFINITY);
}

/** Saving the file in another editor must not change an entry. */
function gistOf(text: string): string {
  return text.normalize().replace(/\s+/g, " ").trim();
}

function hashOf(text: string): string {
  return createHash("sha256").update(gistOf(text)).digest("hex").slice(0, 8);
}
