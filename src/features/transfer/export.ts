import { badInput } from "../../base/input.ts";
import { SYSTEM } from "../../base/names.ts";
import type { LongText, Text } from "../../base/text.ts";
import type { WholePost, WholeTask } from "../../board/model/import-events.ts";
import { isPost, LONG_FIELDS, type Post } from "../../board/model/post.ts";
import { closingOf } from "../../board/model/rounds.ts";
import type { Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { isWithin, realTarget } from "../../settings/paths.ts";
import type { BoardStore } from "../../store/board-store.ts";
import { everyTask } from "../../store/every-task.ts";
import { type LongLines, readTexts } from "../../store/long-texts.ts";
import { postsNewestFirst } from "../../store/post-shards.ts";
import type { Frame, Office } from "../../transfer/board-data.ts";
import { IMPORT_LIMIT, MAX_IMPORT_BYTES } from "../../transfer/files.ts";
import { type Outgoing, ownLines } from "../../transfer/own-format.ts";
import { LANDING } from "../../transfer/own-records.ts";
import { Stash } from "../../transfer/stash.ts";
import { type Counted, type Tally, tallyOf } from "../../transfer/tally.ts";
import { writeExport } from "./export-file.ts";
import { hasFolder } from "./import-projects.ts";

export interface Exported {
  file: string;
  counts: Tally;
}

/** This many records have their whole texts in memory at a time. */
const RECORDS_A_PART = 2000;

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
export async function exportLines(context: Context): Promise<{ lines: Iterable<string>; counts: Tally }> {
  const { store } = context;
  if (context.chosenProject) context.warn("An export holds every project, whatever --project says.");
  if (store.state.workflows.size > 0)
    context.warn("A workflow in progress cannot go on from an export, which has only its tasks.");
  await store.unload();
  const board = store.state;

  // They are stored in no order, and written in that of their ids.
  const stash = new Stash<Outgoing<object>>();
  const tasks: (Counted & { id: number; slot: number })[] = [];
  let dependencies = 0;
  await everyTask(store, (task, archived) => {
    const record = { ...task, landing: task.landing && LANDING.parse(task.landing) };
    const slot = stash.put({ record, archived, noWake: task.held && !task.held.wake });
    tasks.push({ id: Number(task.id), slot, status: task.status, archived, threadEntries: task.thread?.length ?? 0 });
    dependencies += task.after?.length ?? 0;
  });
  const postSlots: number[] = [];
  for await (const post of postsNewestFirst(store)) {
    const unseenBy = post.notices.flatMap(({ to }) => to ?? []);
    // The end of a round is written into each post, since a round means nothing once ids have changed.
    const record = { ...post, closed: closingOf(post, board), unseenBy: unseenBy.length > 0 ? unseenBy : undefined };
    postSlots.push(stash.put({ record, archived: !board.posts.has(post.id) }));
  }

  const longLines: LongLines = new Map();
  function* withTexts<Whole>(slots: number[]): Generator<Outgoing<Whole>> {
    for (let at = 0; at < slots.length; at += RECORDS_A_PART) {
      const part = slots.slice(at, at + RECORDS_A_PART).map((slot) => stash.get(slot));
      fillInTexts(store, part as Outgoing<Task | Post>[], longLines);
      yield* part as Outgoing<Whole>[];
    }
  }
  const frame = frameOf(context);
  const taskSlots = tasks.sort((a, b) => a.id - b.id).map(({ slot }) => slot);
  const lines = ownLines(frame, withTexts<WholeTask>(taskSlots), withTexts<WholePost>(postSlots.reverse()));
  const [agents, projects] = [frame.agents.length, frame.projects.length];
  const counts = tallyOf(tasks, { dependencies, posts: postSlots.length, agents, projects });
  return { lines: warningOfSize(lines, context), counts };
}

function* warningOfSize(lines: Iterable<string>, { warn }: Context): Generator<string> {
  let bytes = 0;
  for (const line of lines) {
    bytes += Buffer.byteLength(line) + 1;
    yield line;
  }
  if (bytes > MAX_IMPORT_BYTES)
    warn(`This export is over the ${IMPORT_LIMIT} that import reads. To move the board, copy its activity.jsonl.`);
}

function frameOf({ store, paths }: Context): Frame {
  const board = store.state;
  const offices = (names: Map<string, string>): Office[] =>
    [...names].map(([project, name]) => ({ project: project || null, name }));
  return {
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
  };
}

/** Replaces each address in the journal by its text. */
function fillInTexts(store: BoardStore, items: Outgoing<Task | Post>[], longLines: LongLines): void {
  const wanted: { text: LongText; put(whole: string): void }[] = [];
  const want = <Field extends string>(owner: Partial<Record<Field, Text>> | undefined, field: Field) => {
    const text: Text | undefined = owner?.[field];
    if (owner && typeof text === "object")
      wanted.push({ text, put: (whole) => Object.assign(owner, { [field]: whole }) });
  };
  for (const { record } of items) {
    if (isPost(record)) for (const field of LONG_FIELDS) want(record, field);
    else {
      want(record, "body");
      want(record, "result");
      want(record.code?.handIn, "manifest");
      for (const entry of record.thread ?? []) want(entry, "body");
    }
  }
  readTexts(store, wanted, (text, whole) => text.put(whole), longLines);
}
