import { BridgeError } from "../../base/errors.ts";
import { suggest } from "../../base/suggestion.ts";
import { count, printable, quoted, quotedBlock, shorten } from "../../base/text.ts";
import type { Task } from "../../board/model/task.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { withChange } from "../../runs/worktree/change.ts";
import { isTerminal, print } from "../../system/print.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { type FileStat, patchOf, statsOf } from "../../worktree/trees/patch.ts";
import { requireTask } from "../items/find.ts";
import { onlyTask } from "../items/read.ts";

export interface DiffRequest {
  id?: string;
  stat?: boolean;
  round?: number;
}

/** Hosts cut a tool's output at about 30,000 characters. */
const MAX_TEXT_CHARACTERS = 24_000;
const MAX_LISTED = 200;

export async function showDiff(context: Context, request: DiffRequest): Promise<Reply<Shape<"Diff">>> {
  const diff = await diffOf(context, request);
  const { taskId, files, patch } = diff;
  const json = () => diff;
  if (files.length === 0) return { parts: [`Task ${taskId} has changed no file.`], json };
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  const lead = `Task ${taskId} changes ${count(files.length, "file")}: +${sum("added")} -${sum("removed")}`;
  if (patch === null) {
    const shown = context.caller.via === "mcp" ? files.slice(0, MAX_LISTED) : files;
    return { parts: [lead, ...shown.map(statLine)], next: suggest("diff", taskId), json };
  }
  const block = quotedBlock(patch);
  const more =
    block.length > MAX_TEXT_CHARACTERS
      ? `It is cut short. In a shell, agentbridge diff ${taskId} gives all of it.`
      : undefined;
  return { parts: [lead, shorten(block, MAX_TEXT_CHARACTERS)], more, json };
}

/** Into a pipe or a file, the patch goes byte for byte, for `git apply`. */
export function printDiff(request: DiffRequest, { options, answer }: Terminal): Promise<void> {
  return answer(async (context) => {
    if (options.json || request.stat) return showDiff(context, request);
    const { taskId, patch } = await diffOf(context, request);
    const text = patch?.replace(/\n$/, "");
    if (text) await print(1, isTerminal(1) ? printable(text.replaceAll("\r\n", "\n")) : text);
    else await print(2, `Task ${taskId} has changed no file.`);
    return undefined;
  });
}

async function diffOf(context: Context, { id, stat, round }: DiffRequest): Promise<Shape<"Diff">> {
  const view = callerViewOf(context);
  const named = await requireTask(context, id ?? onlyTask(context), view);
  // A workflow's steps share its worktree.
  const owner = named.step && !named.landing ? view.board.tasks.get(named.step.workflow) : undefined;
  const task = owner?.landing ? owner : named;
  const rounds = task.landing?.round ?? 0;
  if (round !== undefined && round > rounds)
    throw new BridgeError(
      "NOT_FOUND",
      `Task ${task.id} has been handed in ${count(rounds, "time")}.`,
      "Name an earlier round, or none.",
    );
  const found = await withChange(task, round, context, async (trees, change) => ({
    files: await statsOf(trees, change),
    patch: stat ? null : await patchOf(trees, change),
  }));
  if (!found && (task.landing?.landed || task.landing?.isUnlanded || task.code?.handIn?.total)) throw noChange(task);
  return { taskId: task.id, round: round ?? null, rounds, ...(found ?? { files: [], patch: stat ? null : "" }) };
}

export function noChange({ id }: Task): BridgeError {
  return new BridgeError(
    "NOT_FOUND",
    `This machine has no record of the code of task ${id}.`,
    `\`agentbridge show ${id}\` lists any files that it has changed.`,
  );
}

function statLine({ path, change, from, added, removed }: FileStat): string {
  const how = from === null ? (change === "modified" ? "" : ` (${change})`) : ` (was ${quoted(from, 300)})`;
  return `${quoted(path, 300)}${how}: ${added === null ? "binary" : `+${added} -${removed}`}`;
}
