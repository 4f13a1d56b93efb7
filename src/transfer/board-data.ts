import { badInput, MAX_DEPENDENCIES, MAX_TEXT_BYTES } from "../base/input.ts";
import type { Agent } from "../board/model/board.ts";
import type { WholePost, WholeTask } from "../board/model/import-events.ts";
import type { Round } from "../board/model/rounds.ts";
import type { Origin } from "../board/model/task.ts";
import { badRecord, type Listed } from "./json.ts";
import { Stash } from "./stash.ts";

const MAX_ITEMS = 200_000;

/** All of a board but its tasks and posts. */
export interface Frame {
  agents: Pick<Agent, "name" | "skills" | "strengths">[];
  projects: { name: string; root?: string }[];
  coordinators: Office[];
  advisors: Office[];
  rounds: Round[];
  nextId?: number;
}

/** A board on its way in, in our terms but still with the ids and project names of its source. */
export interface BoardData extends Frame {
  format: "agentbridge" | "agent-bridge-v1" | "agent-bridge-v2" | "beads";
  tasks: TaskItem[];
  posts: PostItem[];
  /** The whole records, by their items' slots. A large board's would not fit into memory. */
  wholeTasks: Stash<WholeTask>;
  wholePosts: Stash<WholePost>;
  /** The folder that the source belongs to, where it has no projects of its own. */
  folder?: string;
  /** What the user should know of how it was read. */
  notes: string[];
}

/** As much of a record as it takes to plan an import. */
export interface Item extends Pick<WholeTask, "id" | "createdAt" | "project">, Marks {
  origin?: Pick<Origin, "source" | "id">;
  slot: number;
  /** Working out its file and line is slow, so that is left for when something is wrong. */
  place: number;
  whereIs?: Listed["whereIs"];
}

export interface TaskItem
  extends Item,
    Pick<WholeTask, "status" | "updatedAt" | "after" | "sentFrom" | "from" | "to" | "reviewer" | "requiredReviewer"> {
  threadEntries: number;
}

export interface PostItem extends Item, Pick<WholePost, "kind"> {}

export interface Marks {
  archived?: boolean;
  /** It was sent with `--no-wake`, and is still held back. */
  noWake?: boolean;
}

type Place = Pick<Item, "place" | "whereIs">;

export interface Office {
  project: string | null;
  name: string;
}

export function emptyBoardData(format: BoardData["format"]): BoardData {
  return {
    format,
    tasks: [],
    posts: [],
    wholeTasks: new Stash(),
    wholePosts: new Stash(),
    agents: [],
    projects: [],
    coordinators: [],
    advisors: [],
    rounds: [],
    notes: [],
  };
}

export function addTask(data: BoardData, task: WholeTask, from: Place, { archived, noWake }: Marks = {}): TaskItem {
  checkSize(data, task, from);
  if ((task.after?.length ?? 0) > MAX_DEPENDENCIES) throw badRecord(whereOf(from), "it waits for over 1,000 tasks");
  // Every field is written out, as an object that is made by spreading takes twice the memory.
  const item: TaskItem = {
    id: task.id,
    createdAt: task.createdAt,
    updatedAt: task.updatedAt,
    project: task.project,
    origin: shortOrigin(task),
    status: task.status,
    after: task.after?.slice(),
    sentFrom: task.sentFrom,
    from: task.from,
    to: task.to,
    reviewer: task.reviewer,
    requiredReviewer: task.requiredReviewer,
    threadEntries: task.thread?.length ?? 0,
    archived,
    noWake,
    slot: data.wholeTasks.put(task),
    place: from.place,
    whereIs: from.whereIs,
  };
  data.tasks.push(item);
  return item;
}

export function addPost(data: BoardData, post: WholePost, from: Place = { place: 0 }, { archived }: Marks = {}): void {
  checkSize(data, post, from);
  const { id, kind, createdAt, project } = post;
  const [origin, slot] = [shortOrigin(post), data.wholePosts.put(post)];
  data.posts.push({ id, kind, createdAt, project, origin, archived, slot, place: from.place, whereIs: from.whereIs });
}

export function whereOf({ place, whereIs }: Place): string {
  return whereIs?.(place) ?? "The source";
}

function shortOrigin({ origin }: WholeTask | WholePost): Item["origin"] {
  return origin && { source: origin.source, id: origin.id };
}

function checkSize({ tasks, posts }: BoardData, { body }: WholeTask | WholePost, from: Place): void {
  if (tasks.length + posts.length >= MAX_ITEMS)
    throw badInput("The source holds more than the limit of 200,000 tasks and posts.", "Import it in smaller parts.");
  // A body may be put together from several fields, each within the limit.
  if (Buffer.byteLength(body) > MAX_TEXT_BYTES) throw badRecord(whereOf(from), "its texts add up to over 512 KiB");
}
