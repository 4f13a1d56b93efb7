// Comments on the lines of a task's change, each with the code that it is about.
import { posix } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { count, quoted, shorten } from "../../base/text.ts";
import { lineText } from "../../board/inbox/wording.ts";
import type { Line, Task } from "../../board/model/task.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import { MAX_COMMENT_CHARACTERS, MAX_COMMENTS, roundOf } from "../../board/tasks/calls.ts";
import type { Change as Step } from "../../board/tasks/decide.ts";
import type { Context } from "../../context/context.ts";
import { changeSince, withChange } from "../../runs/worktree/change.ts";
import { redacted } from "../../secrets/redactor.ts";
import { fromRoot, isWithin } from "../../settings/paths.ts";
import { fromRaw, toRaw } from "../../worktree/run-git.ts";
import { filesIn } from "../../worktree/trees/edits.ts";
import type { Change } from "../../worktree/trees/merge.ts";
import { statsOf } from "../../worktree/trees/patch.ts";
import type { Trees } from "../../worktree/trees/store.ts";
import { noChange, ownerOfCode } from "./read-change.ts";

export interface LineComment {
  /** `FILE:LINE`. */
  at: string;
  side?: "old" | "new";
  /** The old side of a diff since a round has lines of its own. */
  since?: number;
  body: string;
}

const MAX_CODE_CHARACTERS = 300;
const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** A comment with its line, or a verdict with its comments. It then holds only for the round that they were read in. */
export async function withLines(
  step: Step,
  request: Partial<LineComment> & { comments?: object[] },
  task: Task,
  context: Context,
): Promise<Step> {
  const { at, side, since } = request;
  const given = (request.comments ?? []) as LineComment[];
  if (at !== undefined && step.action !== "comment")
    throw badInput("Only a comment can be on a line.", "Leave out --at.");
  if (given.length > 0) checkComments(given, step);
  const meant = { round: roundOf(task) };
  const found = await linesOf(at === undefined ? given : [{ at, side, since, body: "" }], task, context);
  const comments = found.map(({ line, body }) => ({ body, line: { ...line, ...meant } }));
  if (at !== undefined) return { ...step, meant, line: comments[0]?.line };
  // A workflow gives its next steps only the text of a verdict.
  const told = task.to === WORKFLOW ? comments.map(({ line, body }) => `Comment${lineText(line)}: ${body}`) : [];
  return { ...step, meant, comments, body: [step.body || [], told].flat().join("\n") || undefined };
}

function checkComments(comments: LineComment[], { action }: Step): void {
  if (action !== "approve" && action !== "changes")
    throw badInput("Only a verdict takes comments.", "Give the verdict too, or leave them out.");
  if (comments.length > MAX_COMMENTS)
    throw badInput(
      `The verdict has ${comments.length} comments; the limit is ${MAX_COMMENTS}.`,
      "Join some of them, or say the rest in its body.",
    );
  const unfit = comments.find(({ body }) => body.trim() === "" || body.length > MAX_COMMENT_CHARACTERS);
  if (unfit)
    throw badInput(
      `The comment at ${quoted(unfit.at, 200)} must have 1 to ${MAX_COMMENT_CHARACTERS} characters.`,
      "Correct it, or leave it out.",
    );
}

async function linesOf(comments: LineComment[], named: Task, context: Context) {
  const task = ownerOfCode(named, context);
  const places = comments.map((comment) => ({ ...comment, ...placeIn(comment.at) }));
  const found = await withChange(task, undefined, context, async (trees, whole) => {
    const finders = new Map<number | undefined, Finder>();
    const lines = [];
    for (const place of places) {
      const since = place.side === "old" ? place.since : undefined;
      if (!finders.has(since)) {
        const change = since === undefined ? whole : await changeSince(since, whole, task, trees, context);
        finders.set(since, await finderIn(trees, change, task, context));
      }
      lines.push({ body: place.body, line: await (finders.get(since) as Finder)(place) });
    }
    return lines;
  });
  if (!found) throw noChange(task);
  return found;
}

function placeIn(typed: string): { file: string; number: number } {
  const [, file = "", digits] = /^(.+?):([1-9]\d{0,8})(?:[-:]\d+)?$/s.exec(typed.trim()) ?? [];
  if (!digits) throw badInput(`${quoted(typed, 200)} names no line.`, "Give it as FILE:LINE, such as src/cart.ts:12.");
  return { file, number: Number(digits) };
}

type Finder = (place: ReturnType<typeof placeIn> & Pick<LineComment, "side">) => Promise<Line>;

/** A file that the task has deleted has only its old side. That of a renamed file goes by either name. */
async function finderIn(trees: Trees, change: Change, { id }: Task, context: Context): Promise<Finder> {
  const [before, after, stats] = await Promise.all([
    filesIn(trees, change.base),
    filesIn(trees, change.tree),
    statsOf(trees, change),
  ]);
  const next = `Run \`agentbridge diff ${id}\` to see its files and lines.`;
  const texts = new Map<string, string>();
  return async ({ file, number, side }) => {
    const typed = readingsOf(file, context).find((one) => after.has(toRaw(one)) || before.has(toRaw(one))) ?? file;
    const isOld = side === "old" || !after.has(toRaw(typed));
    const renamed = isOld ? stats.find(({ path, from }) => from !== null && [path, from].includes(typed)) : undefined;
    const blob = (isOld ? before : after).get(toRaw(renamed?.from ?? typed))?.id;
    const what = side === "old" ? `Before task ${id}, the code had` : `The code of task ${id} has`;
    if (!blob) throw new BridgeError("NOT_FOUND", `${what} no file ${quoted(file, 200)}.`, next);
    const text = texts.get(blob) ?? fromRaw(await trees.git(["cat-file", "blob", blob], { cutAt: MAX_FILE_BYTES }));
    texts.clear();
    texts.set(blob, text);
    const lines = text.replace(/\r?\n$/, "").split(/\r?\n/);
    const [path, code] = [renamed?.path ?? typed, lines[number - 1]];
    if (code === undefined) throw badInput(`${quoted(path, 200)} has only ${count(lines.length, "line")}.`, next);
    const shown = shorten(redacted(code.trim(), context.env), MAX_CODE_CHARACTERS);
    return { path, number, code: shown, side: isOld ? "old" : undefined };
  };
}

/** As the diff names it, from the caller's folder, or with the diff's own `b/`. */
function readingsOf(file: string, { location: { folder, repository } }: Context): string[] {
  const path = file.replaceAll("\\", "/");
  const full = posix.resolve(folder, path);
  const fromHere = repository && isWithin(full, repository.workTree) ? [fromRoot(full, repository.workTree)] : [];
  return [file, posix.normalize(path), ...fromHere, path.replace(/^[ab]\//, "")];
}
