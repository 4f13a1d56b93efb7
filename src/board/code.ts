import type { EventContext, TaskChanged } from "./events.ts";
import { type Check, keptText, listOf, maybe, oneOf, type Shape, shaped, text } from "./shapes.ts";
import type { Task } from "./task.ts";
import { keepText, type Text } from "./text.ts";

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

const HAND_IN: Shape = {
  workTree: text,
  commit: maybe(text),
  digest: maybe(text),
  manifest: text,
  total: Number.isSafeInteger,
  unknown: maybe(text),
};
const OVERRIDE: Shape = { reason: text, files: listOf(text) };

export const isCodeNote = shaped({
  base: maybe(text),
  handIn: maybe(shaped(HAND_IN)),
  forced: maybe(shaped(OVERRIDE)),
});

const codeWith = (manifest: Check) =>
  shaped({
    start: maybe(shaped({ at: text, commit: maybe(text) })),
    handIn: maybe(shaped({ ...HAND_IN, manifest, base: maybe(text) })),
    forced: maybe(shaped({ ...OVERRIDE, by: text, at: text })),
  });

/** A task's code as it is exported, with its whole manifest, and as the board keeps it. */
export const isWholeCode = codeWith(text);
export const isKeptCode = codeWith(keptText);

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
    return listOf(shaped({ 0: text, 1: oneOf(FILE_CHANGES), 2: text }))(files) ? (files as RecordedFile[]) : undefined;
  } catch {
    return undefined;
  }
}
