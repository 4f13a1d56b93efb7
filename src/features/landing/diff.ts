import { suggest } from "../../base/suggestion.ts";
import { count, firstFew, quoted, quotedBlock, shorten } from "../../base/text.ts";
import { acknowledgements } from "../../board/inbox/inbox.ts";
import type { Task } from "../../board/model/task.ts";
import { roundOf } from "../../board/tasks/calls.ts";
import { nextStep } from "../../board/tasks/next-step.ts";
import { type Context, callerViewOf, noteGlance } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import type { FileRole } from "../../results/tasks.ts";
import { isTerminal, print, printPiece } from "../../system/print.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { offering } from "../items/list-replies.ts";
import { forTerminal, page } from "./pager.ts";
import { type DiffRequest, diffOf, namedTask, wholePatchOf } from "./read-change.ts";

type Diff = Shape<"Diff">;

/** Hosts cut a tool's output at about 30,000 characters. */
const MAX_TEXT_CHARACTERS = 24_000;
const MAX_LISTED = 200;

export const ROLE_WORDS: Record<FileRole, string> = {
  test: "a test",
  check: "part of the check",
  generated: "generated",
};

export async function showDiff(context: Context, request: DiffRequest): Promise<Reply<Diff>> {
  const task = await namedTask(request, context);
  const diff = await diffOf(task, request, context);
  const { taskId, files, patch, since, conflicts } = diff;
  const json = () => diff;
  const isLatest = await noteReading(task, request, context);
  if (files.length === 0) return { parts: [nothing(taskId, request)], json };
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const lead = [
    `Task ${taskId} changes ${count(files.length, "file")}${since ? ` since round ${since}` : ""}: +${sum("added")} -${sum("removed")}`,
    ...(conflicts.length > 0 ? [`It conflicts with the checkout in ${firstFew(conflicts, 20, pathText)}.`] : []),
  ];
  const rounds = { round: request.round?.toString(), since: request.since?.toString() };
  if (patch === null) {
    const shown = context.caller.via === "mcp" ? files.slice(0, MAX_LISTED) : files;
    return { parts: [...lead, ...shown.map(statLine)], next: suggest("diff", taskId, rounds), json };
  }
  const block = quotedBlock(patch);
  const more =
    diff.isTooLarge || block.length > MAX_TEXT_CHARACTERS
      ? `It is cut short. In a shell, agentbridge diff ${taskId} gives all of it.`
      : undefined;
  const next = isLatest && task.status === "review_requested" ? nextStep(task, callerViewOf(context)) : undefined;
  return offering(context, { parts: [...lead, shorten(block, MAX_TEXT_CHARACTERS)], more, next, json });
}

/** Into a pipe or a file, the patch goes byte for byte, for `git apply`. */
export async function printDiff(request: DiffRequest, { options, answer }: Terminal): Promise<void> {
  let toPage: (() => Promise<void>) | undefined;
  await answer(async (context) => {
    if (options.json || request.stat) return showDiff(context, request);
    const { caller, env } = context;
    const task = await namedTask(request, context);
    const patch = await wholePatchOf(task, request, context);
    await noteReading(task, request, context);
    if (patch === "") await print(2, nothing(task.id, request));
    else if (!isTerminal(1)) await printPiece(1, patch);
    // Some hosts run an agent's commands in a terminal of their own, where nobody would end a pager.
    else if (caller.host || caller.runLevel || env.TERM === "dumb") await printPiece(1, forTerminal(patch, false));
    else toPage = () => page(forTerminal(patch, !env.NO_COLOR), env);
    return undefined;
  });
  // The receipt is for the round that was read, and another may come while the pager is open.
  await toPage?.();
}

/** Whoever has read the latest round has seen the request for its review. Returns whether it is the latest. */
async function noteReading(task: Task, { round }: DiffRequest, context: Context): Promise<boolean> {
  if (round !== undefined && round !== roundOf(task)) return false;
  const receipts = acknowledgements([task], callerViewOf(context), ({ kind }) => kind === "review");
  if (receipts.length > 0) await noteGlance(context, receipts);
  return true;
}

function nothing(id: string, { since }: DiffRequest): string {
  return `Task ${id} has changed no file${since ? ` since round ${since}` : ""}.`;
}

function pathText(path: string): string {
  return quoted(path, 300);
}

function statLine({ path, change, from, added, removed, role }: Diff["files"][number]): string {
  const how = from === null ? (change === "modified" ? "" : ` (${change})`) : ` (was ${pathText(from)})`;
  const lines = added === null ? "binary" : `+${added} -${removed}`;
  return `${pathText(path)}${how}: ${lines}${role ? `, ${ROLE_WORDS[role]}` : ""}`;
}
