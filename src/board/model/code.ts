import { keepText, type Text } from "../../base/text.ts";
import type { EventContext, TaskChanged } from "./events.ts";
import type { Task } from "./task.ts";

export const MAX_RECORDED_FILES = 5000;

/** `named` is a file that only `--files` speaks of. */
const FILE_CHANGES = ["added", "modified", "deleted", "named"] as const;
export type FileChange = (typeof FILE_CHANGES)[number];

/** A path from the root of the work tree, with `/` between its parts. */
export type RecordedFile = [path: string, change: FileChange, fingerprint: string];

/** The code that a result or a review request stands for. */
export interface HandIn<Words = Text> {
  workTree: string;
  commit?: string;
  /** Of `manifest`. Absent if that lists nothing. */
  digest?: string;
  /** The JSON of a list of recorded files. As a text, a long one stays in the journal and off the board. */
  manifest: Words;
  /** How many files have changed, those over the limit included. */
  total: number;
  /** Why files may be missing from the list. */
  unknown?: string;
}

/** What an approval with `--force` went past. */
export interface Override {
  reason: string;
  /** The first of the files that had changed. */
  files: string[];
}

/** What a step of the lifecycle found in the work tree. */
export interface CodeNote {
  /** The commit that was checked out at a claim. */
  base?: string;
  handIn?: HandIn<string>;
  forced?: Override;
}

/** The exact code that a task's work started from and ended at. */
export interface Code<Words = Text> {
  /** The claim from which changes count. */
  start?: Start;
  handIn?: HandIn<Words> & { base?: string };
  forced?: Override & { by: string; at: string };
}

export interface Start {
  at: string;
  commit?: string;
}

/** Sees every step of a task, after it has moved. */
export function evolveCode(task: Task, { action, code: note }: TaskChanged, context: EventContext): void {
  const { at, seq, offset, event } = context;
  const { start, ...rest } = task.code ?? {};
  if (action === "claim") {
    // A second round, a takeover and the run after a crashed one all go on with work that nobody has approved yet.
    task.code = { ...rest, start: start ?? { at, commit: note?.base } };
  } else if (action === "release" || action === "reassign" || action === "reopen") {
    task.code = rest.handIn && rest;
  } else if (action === "done" || action === "review") {
    const address = { seq, offset, event, path: ["code", "handIn", "manifest"] };
    const handIn = note?.handIn && {
      ...note.handIn,
      manifest: keepText(note.handIn.manifest, address),
      base: start?.commit,
    };
    task.code = { start, handIn };
  } else if (action === "approve" && note?.forced) {
    task.code = { ...task.code, forced: { ...note.forced, by: context.actor.name, at } };
  }
}

/** Undefined if the text is no manifest, as after damage to the journal. */
export function parseManifest(manifest: string): RecordedFile[] | undefined {
  try {
    const files: unknown = JSON.parse(manifest);
    return Array.isArray(files) && files.every(isRecordedFile) ? files : undefined;
  } catch {
    return undefined;
  }
}

function isRecordedFile(file: unknown): file is RecordedFile {
  return (
    Array.isArray(file) && typeof file[0] === "string" && FILE_CHANGES.includes(file[1]) && typeof file[2] === "string"
  );
}
