// What the readers of other programs' data have in common.
import { createHash } from "node:crypto";
import { MAX_SUBJECT_CHARACTERS } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { shorten } from "../base/text.ts";
import { isoTime } from "../base/time.ts";
import type { WholeEntry, WholePost, WholeTask } from "../board/model/import-events.ts";
import type { Origin } from "../board/model/task.ts";
import { MAX_MEMORY_CHARACTERS } from "../board/posts/memory.ts";
import { addPost, type BoardData } from "./board-data.ts";

/** Both versions of the Python program, whose tasks keep their ids from one to the other. */
export const AGENT_BRIDGE = "agent-bridge";

type Given = Pick<WholeTask, "id" | "status" | "from" | "project" | "createdAt"> &
  Partial<Omit<WholeTask, "origin">> & { thread: WholeEntry[] };

export function foreignTask(source: string, given: Given, details: Origin["details"] = {}): WholeTask {
  const { id, status, subject = "", body = "", to = null, createdAt, thread } = given;
  // Others allow an empty subject, or a whole essay.
  const isTooLong = [...subject].length > MAX_SUBJECT_CHARACTERS;
  const report = thread.findLast(({ kind, body }) => (kind === "result" || kind === "review") && body !== "");
  return {
    priority: "normal",
    permissions: "edit",
    delivery: status === "pending" || to === null ? "queued" : "acknowledged",
    ...given,
    subject: isTooLong ? shorten(subject, MAX_SUBJECT_CHARACTERS) : subject.trim() ? subject : "(no subject)",
    body: isTooLong ? `${subject}\n\n${body}`.trimEnd() : body,
    to,
    unassigned: to === null || undefined,
    updatedAt: given.updatedAt ?? createdAt,
    files: filled(given.files),
    changedFiles: filled(given.changedFiles),
    after: filled(given.after),
    thread: filled(thread),
    result: status === "completed" ? (report?.body ?? "") : undefined,
    origin: { source, id, details: Object.keys(details).length > 0 ? details : undefined },
  };
}

function filled<T>(list: T[] | undefined): T[] | undefined {
  return list?.length ? [...new Set(list)] : undefined;
}

interface Note {
  kind: "convention" | "log";
  project: string | null;
  body: string;
  from?: string;
  at?: string;
}

/** Notes have no ids of their own, so one is made from what they say, and a second import arrives at the same. */
export function addNote(data: BoardData, source: string, { kind, project, body, from = HUMAN, at }: Note): void {
  if (body.trim() === "") return;
  // Saving the file in another editor must not make it a new note.
  const gist = body.normalize().replace(/\s+/g, " ").trim();
  const id = createHash("sha256")
    .update(JSON.stringify([kind, project, from, at, gist]))
    .digest("hex")
    .slice(0, 16);
  const isTooLong = kind === "convention" && [...body].length > MAX_MEMORY_CHARACTERS;
  if (isTooLong) data.notes.push("Context of over 1,500 characters goes into the log, as it is too long for memory.");
  const record: WholePost = {
    id,
    kind: isTooLong ? "log" : kind,
    project,
    priority: "normal",
    body,
    from,
    createdAt: at ?? isoTime(Date.now()),
    origin: { source, id },
  };
  addPost(data, record);
}

/** agent-bridge files under `default` whatever is sent from outside its projects. */
export function projectOrNone(name: string | undefined): string | null {
  return name === undefined || name === "default" ? null : name;
}

export function addGoal(data: BoardData, project: string | null, goal: string | undefined): void {
  if (goal) addNote(data, AGENT_BRIDGE, { kind: "convention", project, body: `The project's goal: ${goal}` });
}

export function ignoreWakeCommand(data: BoardData, agent: string): void {
  data.notes.push(`The wake command of ${agent} is not adopted. To launch it, define it in config.json.`);
}
