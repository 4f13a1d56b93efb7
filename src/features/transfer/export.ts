import { badInput } from "../../base/input.ts";
import { SYSTEM } from "../../base/names.ts";
import type { LongText, Text } from "../../base/text.ts";
import type { WholePost, WholeTask } from "../../board/model/import-events.ts";
import { LONG_FIELDS, type Post } from "../../board/model/post.ts";
import { closingOf } from "../../board/model/rounds.ts";
import type { Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { isWithin, realTarget } from "../../settings/paths.ts";
import { archivedTasks, type BoardStore } from "../../store/board-store.ts";
import { readTexts } from "../../store/long-texts.ts";
import { postsNewestFirst } from "../../store/post-shards.ts";
import { type BoardData, emptyBoardData, type Office } from "../../transfer/board-data.ts";
import { MAX_IMPORT_BYTES } from "../../transfer/files.ts";
import { ownLines } from "../../transfer/own-format.ts";
import { LANDING } from "../../transfer/own-records.ts";
import { type Tally, tallyOf } from "../../transfer/tally.ts";
import { writeExport } from "./export-file.ts";
import { hasFolder } from "./import-projects.ts";

export interface Exported {
  file: string;
  counts: Tally;
}

export async function exportToFile(context: Context, path: string, force = false): Promise<Exported> {
  if (path === "") throw badInput("The file's name is empty.", "Run `agentbridge export FILE`.");
  const file = realTarget(path);
  if (isWithin(file, realTarget(context.paths.data))) {
    throw badInput(`${file} is in the board's own folder.`, "Name a file somewhere else.");
  }
  const { lines, counts } = await exportLines(context);
  writeExport(file, lines, force);
  return { file, counts };
}

/** The whole board, whichever project the caller is in. */
export async function exportLines(context: Context): Promise<{ lines: string[]; counts: Tally }> {
  if (context.chosenProject) context.warn("An export holds every project, whatever --project says.");
  if (context.store.state.workflows.size > 0)
    context.warn("A workflow in progress cannot go on from an export, which has only its tasks.");
  const data = await pack(context);
  const lines = [...ownLines(data)];
  if (lines.reduce((bytes, line) => bytes + Buffer.byteLength(line) + 1, 0) > MAX_IMPORT_BYTES) {
    context.warn("This export is over the 128 MiB that import reads. To move the board, copy its activity.jsonl.");
  }
  return { lines, counts: tallyOf(data) };
}

/** Every task and post, from the board and the archive, oldest first. */
export async function everything(store: BoardStore): Promise<{ tasks: Task[]; posts: Post[] }> {
  const tasks = [...store.state.tasks.values(), ...(await archivedTasks(store))];
  const posts: Post[] = [];
  for await (const post of postsNewestFirst(store)) posts.push(post);
  return { tasks: tasks.sort((a, b) => Number(a.id) - Number(b.id)), posts: posts.reverse() };
}

async function pack({ store, paths }: Context): Promise<BoardData> {
  const { tasks, posts } = structuredClone(await everything(store));
  await fillInTexts(store, tasks, posts);
  const board = store.state;
  const offices = (names: Map<string, string>): Office[] =>
    [...names].map(([project, name]) => ({ project: project || null, name }));
  return {
    ...emptyBoardData("agentbridge"),
    nextId: board.nextId,
    projects: [...board.projects.values()].map((project) =>
      hasFolder(project, paths) ? { name: project.name, root: project.root } : { name: project.name },
    ),
    agents: [...board.agents.values()]
      .filter(({ name }) => name !== SYSTEM)
      .map(({ name, skills, strengths }) => ({ name, skills, strengths })),
    coordinators: offices(board.coordinators),
    advisors: offices(board.advisors),
    rounds: board.rounds,
    tasks: tasks.map((task) => ({
      record: { ...task, landing: task.landing && LANDING.parse(task.landing) } as WholeTask,
      archived: !board.tasks.has(task.id),
      noWake: task.held && !task.held.wake,
    })),
    posts: posts.map((post) => {
      const unseenBy = post.notices.flatMap(({ to }) => to ?? []);
      // The end of a round is written into each post, since a round means nothing once ids have changed.
      const record = { ...post, closed: closingOf(post, board), unseenBy: unseenBy.length > 0 ? unseenBy : undefined };
      return { record: record as WholePost, archived: !board.posts.has(post.id) };
    }),
  };
}

/** Replaces each address in the journal by its text. */
async function fillInTexts(store: BoardStore, tasks: Task[], posts: Post[]): Promise<void> {
  const wanted: { text: LongText; put(whole: string): void }[] = [];
  const want = <Field extends string>(owner: Partial<Record<Field, Text>> | undefined, field: Field) => {
    const text: Text | undefined = owner?.[field];
    if (owner && typeof text === "object")
      wanted.push({ text, put: (whole) => Object.assign(owner, { [field]: whole }) });
  };
  for (const task of tasks) {
    want(task, "body");
    want(task, "result");
    want(task.code?.handIn, "manifest");
    for (const entry of task.thread ?? []) want(entry, "body");
  }
  for (const post of posts) for (const field of LONG_FIELDS) want(post, field);
  await readTexts(store, wanted, (text, whole) => text.put(whole));
}
