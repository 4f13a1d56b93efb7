import { isAbsolute } from "node:path";
import { count, firstFew, oneLine, quoted } from "../../base/text.ts";
import { type Code, type FileChange, MAX_RECORDED_FILES, type RecordedFile } from "../../board/model/code.ts";
import type { Task } from "../../board/model/task.ts";
import type { Context } from "../../context/context.ts";
import { recordedFiles } from "./place-of-work.ts";
import { worktreeOf } from "./run-options.ts";

const FILES_IN_A_REPLY = 10;
const SHORT_COMMIT = 12;

type Standing = FileChange | "missing" | "outside";
const NOTES: Partial<Record<Standing, string>> = {
  added: " (new)",
  deleted: " (deleted)",
  missing: " (not found)",
  outside: " (outside the work tree, not checked)",
};

/** Rows for a task's facts, with up to `most` files. */
export async function codeRows(task: Task, context: Context, most: number) {
  const { handIn, forced } = task.code ?? {};
  const files = await changedFiles(task, context);
  const commit = handIn?.commit && oneLine(handIn.commit);
  const base = handIn?.base && handIn.base !== commit && oneLine(handIn.base).slice(0, SHORT_COMMIT);
  const isApart = task.landing?.round !== undefined && !task.landing.stint;
  const rows = {
    Changed: fileList(files, most) || (handIn && !handIn.unknown ? "no files" : undefined),
    "Not listed": handIn && gaps(handIn),
    [isApart ? "Began at" : "Commit"]: commit && base ? `${commit} (claimed at ${base})` : commit,
    Digest: handIn?.digest && oneLine(handIn.digest),
    "Worked in":
      isApart || handIn?.workTree === worktreeOf(task) ? undefined : handIn?.digest && quoted(handIn.workTree),
    Forced: forced && override(forced),
  };
  return { rows, isCut: files.size > most };
}

/** What a step that handed work in, or forced its approval, has recorded. */
export async function codeLines(task: Task, action: string, context: Context): Promise<string[]> {
  const { handIn, forced } = task.code ?? {};
  if (action === "approve") return forced ? [`Recorded as forced: ${override(forced)}.`] : [];
  if (!handIn || (action !== "done" && action !== "review")) return [];
  const files = await changedFiles(task, context);
  const commit = handIn.commit ? `, at commit ${handIn.commit.slice(0, SHORT_COMMIT)}` : "";
  // Only an approval depends on the list being whole.
  const isInReview = task.status === "review_requested";
  const missing = isInReview && gaps(handIn);
  return [
    ...(files.size > 0 ? [`Changed${commit}: ${fileList(files, FILES_IN_A_REPLY)}.`] : []),
    ...(missing ? [`Not listed: ${missing}.`] : []),
    ...(isInReview && !missing && files.size === 0
      ? ["No file has changed since the claim, so an approval checks none."]
      : []),
  ];
}

export async function changedPaths(task: Task, context: Context): Promise<string[]> {
  return [...(await changedFiles(task, context)).keys()];
}

/** These names are a public interface. */
export async function codeJson(task: Task, context: Context) {
  const { handIn, forced } = task.code ?? {};
  if (!handIn) return null;
  return {
    workTree: handIn.workTree,
    baseCommit: handIn.base ?? null,
    commit: handIn.commit ?? null,
    digest: handIn.digest ?? null,
    files: (await recorded(task, context)).map(([path, change, fingerprint]) => ({ path, change, fingerprint })),
    total: handIn.total,
    unknown: handIn.unknown ?? null,
    forced: forced ? { by: forced.by, at: forced.at, reason: forced.reason, files: forced.files } : null,
  };
}

async function recorded({ code }: Task, context: Context): Promise<RecordedFile[]> {
  return (code?.handIn && (await recordedFiles(code.handIn, context))) ?? [];
}

async function changedFiles(task: Task, context: Context): Promise<Map<string, Standing>> {
  return withNamed(await recorded(task, context), task);
}

/** `--files` may also name folders, and paths outside the work tree. */
function withNamed(files: RecordedFile[], { changedFiles = [], code }: Task): Map<string, Standing> {
  const isOutside = (path: string) => code?.handIn && (isAbsolute(path) || path.startsWith("../"));
  return new Map<string, Standing>([
    ...changedFiles.map((path) => [path, isOutside(path) ? "outside" : "named"] as const),
    ...files.map(
      ([path, change, print]) => [path, change === "named" && print === "absent" ? "missing" : change] as const,
    ),
  ]);
}

function fileList(files: Map<string, Standing>, most: number): string {
  return firstFew([...files], most, ([path, change]) => quoted(path) + (NOTES[change] ?? ""));
}

function gaps({ total, unknown }: NonNullable<Code["handIn"]>): string {
  return [
    ...(total > MAX_RECORDED_FILES ? [`${count(total - MAX_RECORDED_FILES, "file")} over the limit of 5,000`] : []),
    ...(unknown ? [`any other changes, because ${oneLine(unknown)}`] : []),
  ].join("; ");
}

function override({ by, reason, files }: NonNullable<Code["forced"]>): string {
  const names = files.map((path) => quoted(path, 200)).join(", ");
  return `${oneLine(by)} approved although ${oneLine(reason)}${names && `: ${names}`}`;
}
