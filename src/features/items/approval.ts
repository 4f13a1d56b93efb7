// An approval of work that was done in place is for the files as they were handed in.
import { BridgeError, messageOf } from "../../base/errors.ts";
import { count, quoted } from "../../base/text.ts";
import type { CodeNote, HandIn, Override } from "../../board/model/code.ts";
import type { Task } from "../../board/model/task.ts";
import { roundOf } from "../../board/tasks/calls.ts";
import type { Context } from "../../context/context.ts";
import { addedSince, changedSince } from "../../worktree/survey.ts";
import { obstacleTo, ownWorkTree, recordedFiles } from "./place-of-work.ts";

const FILES_IN_A_REFUSAL = 20;

export async function approval(task: Task, force: boolean, context: Context): Promise<CodeNote | undefined> {
  const handedIn = task.code?.handIn;
  const objection =
    handedIn && (handedIn.digest !== undefined || task.landing?.stint)
      ? await objectionTo(handedIn, task, context)
      : undefined;
  if (!objection) return undefined;
  const { reason, files, total, remedy } = objection;
  if (force) return { forced: { reason, files } };
  const names = files.map((path) => quoted(path, 200)).join(", ") + (total > files.length ? ", …" : "");
  throw new BridgeError(
    "CONFLICT",
    `Task ${task.id} was not approved: ${reason}${total > 0 ? `: ${names}` : ""}.`,
    `${remedy ?? `Have it handed in again with \`agentbridge review ${task.id} --verdict changes --body '…'\``}, ` +
      `or approve it as it is with \`agentbridge review ${task.id} --verdict approve --round ${roundOf(task)} --force\`.`,
  );
}

interface Objection extends Override {
  total: number;
  remedy?: string;
}

async function objectionTo(handedIn: HandIn, task: Task, context: Context): Promise<Objection | undefined> {
  const files = await recordedFiles(handedIn, context);
  if (!files) return { reason: "the record of its files cannot be read", files: [], total: 0 };
  const obstacle = obstacleTo(handedIn.workTree, context);
  if (obstacle && files.length === 0) return undefined;
  // Once the author's worktree has been merged and removed, the reviewer's own checkout can show the same code.
  const workTree = obstacle ? ownWorkTree(task, context) : handedIn.workTree;
  const remedy = obstacle && "Approve it from a checkout that has the code";
  if (workTree === undefined || obstacleTo(workTree, context)) {
    return { reason: `its files cannot be checked, because ${obstacle}`, files: [], total: 0, remedy };
  }
  const added = obstacle || !task.landing?.stint ? [] : await addedAfter(handedIn, task, context).catch(messageOf);
  // A gap that the hand-in has stated already is known to the reviewer.
  if (typeof added === "string" && !handedIn.unknown)
    return { reason: `its files cannot be checked, because ${added}`, files: [], total: 0, remedy: "Put that right" };
  const changed = [...new Set([...(await changedSince(files, workTree)), ...(typeof added === "string" ? [] : added)])];
  if (changed.length === 0) return undefined;
  const amount = count(changed.length, "file");
  const reason = obstacle
    ? `${obstacle}, and this checkout differs in ${amount}`
    : `${amount} changed after it was handed in`;
  return { reason, files: changed.slice(0, FILES_IN_A_REFUSAL), total: changed.length, remedy };
}

/** The files that have been made since, but for those that are known to be another task's. */
async function addedAfter({ workTree, commit }: HandIn, task: Task, context: Context): Promise<string[]> {
  const since = task.landing?.stint?.until ?? task.updatedAt;
  const added = new Set(await addedSince(since, commit, workTree, context.env));
  const mayHaveAdded = (other: Task) =>
    other.id !== task.id && (other.status === "working" || other.updatedAt >= since);
  const others =
    added.size > 0
      ? context.store.state.tasks.where(({ project }) => project === task.project).filter(mayHaveAdded)
      : [];
  for (const { code, landing } of others) {
    const recorded = (code?.handIn && (await recordedFiles(code.handIn, context))) ?? [];
    for (const path of [...recorded.map(([path]) => path), ...(landing?.ownFiles ?? [])]) added.delete(path);
  }
  return [...added];
}
