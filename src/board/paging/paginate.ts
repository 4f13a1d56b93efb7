// Lays the tasks out for board.json. What has not been read stays as it is stored.

import type { Task } from "../model/task.ts";
import type { Outline, Page, Section, Summary, TaskTable } from "../model/task-table.ts";
import { joinContents, type Labelled, labelled } from "./labels.ts";
import { withPackedIds } from "./packed-ids.ts";

/** Fewer than this are parsed in less time than it takes to keep them apart. */
const MIN_PAGED = 128;
/** The tasks that have just moved are the next to move again, and each command would read their pages to replay that. */
const NEVER_PAGED = 6;
/** Lists and claims take the oldest, so a page is as large as all those before it, within these limits. */
const PAGE = { least: 4, most: 64 };
/** A writer has a whole section in memory. */
const MAX_SECTION = 1024;

interface Pile {
  summary: Summary;
  /** As they are stored, for as long as nothing has to change. */
  sections: Section[];
  pages: Page[];
  tasks: Labelled[];
  isChanged?: true;
}

/** It throws what a damaged page does. */
export function paginate(table: TaskTable): { unpaged: Task[]; sections: Section[] } {
  // The list starts with a task that is in no page.
  if (table.loaded().length === 0) table.get(String(firstUnread(table)));
  const loaded = table.loaded();
  const { closed, open } = table.stored;
  if (loaded.length < MIN_PAGED && closed.length + open.length === 0) return { unpaged: table.values(), sections: [] };
  const unpaged = loaded.sort((a, b) => (a.updatedAt < b.updatedAt ? 1 : -1)).splice(0, NEVER_PAGED);

  const piles = new Map<string, Pile>();
  const pileOf = (summary: Summary, key = JSON.stringify(summary)) => {
    const pile = piles.get(key) ?? { summary, sections: [], pages: [], tasks: [] };
    piles.set(key, pile);
    return pile;
  };
  const pileOfSection = ({ label: { ids, after, packed, lookAt, hasKeys, ...summary } }: Section) => pileOf(summary);
  for (const section of closed) pileOfSection(section).sections.push(section);
  for (const { section, pages } of open) {
    const pile = pileOfSection(section);
    if (sizeOf(pages) === section.label.ids.length) pile.sections.push(section);
    else Object.assign(pile, { isChanged: true }).pages.push(...pages);
  }
  for (const task of loaded.map(labelled)) {
    const pile = pileOf(task.summary, task.summaryKey);
    pile.isChanged = true;
    pile.tasks.push(task);
  }

  const sections = [...piles.values()].flatMap((pile) => (pile.isChanged ? sectionsOf(pile) : pile.sections));
  return { unpaged: unpaged.sort(byId), sections };
}

function firstUnread(table: TaskTable): number | undefined {
  let first: number | undefined;
  table.eachUnread((_, { ids }) => {
    first ??= ids[0];
  });
  return first;
}

function sectionsOf({ summary, sections, pages, tasks }: Pile): Section[] {
  const groups = new Map<string, { outline: Outline; pages: Page[]; tasks: Labelled[] }>();
  const groupOf = (outline: Outline, key = JSON.stringify(outline)) => {
    const group = groups.get(key) ?? { outline, pages: [], tasks: [] };
    groups.set(key, group);
    return group;
  };
  for (const page of [...pages, ...sections.flatMap((section) => section.pages())])
    groupOf(withSeqs(page.label.outline, () => 0)).pages.push(page);
  for (const task of tasks) groupOf(task.outline, task.outlineKey).tasks.push(task);

  const parts: Page[][] = [];
  let room = 0;
  for (const page of [...groups.values()].flatMap((group) => pagesOf(group.outline, group.pages, group.tasks))) {
    if (room < page.label.ids.length) [parts[parts.length], room] = [[], MAX_SECTION];
    parts.at(-1)?.push(page);
    room -= page.label.ids.length;
  }
  return parts.map((part) => {
    const labels = part.map(({ label }) => label);
    const hasKeys = labels.some(({ keys }) => keys) || undefined;
    return { label: withPackedIds({ ...summary, ...joinContents(labels), hasKeys }), pages: () => part };
  });
}

/** Stored pages that are not half full are taken apart, or each write would leave one more. */
function pagesOf(outline: Outline, stored: Page[], tasks: Labelled[]): Page[] {
  if (tasks.length === 0) return stored;
  const kept: Page[] = [];
  let before = 0;
  for (const page of stored.sort((a, b) => firstOf(a) - firstOf(b))) {
    if (page.label.ids.length * 2 > roomAfter(before)) kept.push(page);
    else tasks.push(...page.read().map(labelled));
    before += page.label.ids.length;
  }
  tasks.sort((a, b) => byId(a.task, b.task));
  const made: Page[] = [];
  for (let at = 0; at < tasks.length; ) {
    const id = Number(tasks[at]?.task.id);
    const room = roomAfter(at + sizeOf(kept.filter((page) => firstOf(page) < id)));
    made.push(pageOf(outline, tasks.slice(at, at + room)));
    at += room;
  }
  return [...kept, ...made];
}

function pageOf(outline: Outline, parts: Labelled[]): Page {
  const tasks = parts.map(({ task }) => task);
  const newest = (index: number) => Math.max(...tasks.map(({ notices }) => notices[index]?.seq ?? 0));
  const keys = tasks.flatMap(({ key }) => key ?? []);
  const contents = joinContents(parts.map((part) => part.contents));
  return {
    label: { outline: withSeqs(outline, newest), ...contents, keys: keys.length > 0 ? keys : undefined },
    read: () => tasks,
    lines: parts.map(({ json }) => json),
  };
}

function withSeqs(outline: Outline, seqOf: (index: number) => number): Outline {
  return { ...outline, notices: outline.notices.map((notice, index) => ({ ...notice, seq: seqOf(index) })) };
}

const roomAfter = (tasks: number) => Math.min(Math.max(tasks, PAGE.least), PAGE.most);
const sizeOf = (pages: Page[]) => pages.reduce((sum, { label }) => sum + label.ids.length, 0);
const firstOf = ({ label }: Page) => label.ids[0] ?? 0;
const byId = (a: Task, b: Task) => Number(a.id) - Number(b.id);
