// A task's change, as its files and its patch. Reading it here acknowledges nothing.
import { BridgeError } from "../../base/errors.ts";
import { noting } from "../../base/faults.ts";
import { count } from "../../base/text.ts";
import type { Task } from "../../board/model/task.ts";
import { roundOf } from "../../board/tasks/calls.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import type { Shape } from "../../results/named.ts";
import { changeSince, withChange } from "../../runs/worktree/change.ts";
import { Ledger } from "../../runs/worktree/ledger.ts";
import { checksOf, settingsAt } from "../../runs/worktree/settings.ts";
import { readNow } from "../../runs/worktree/stint.ts";
import { branchAt } from "../../worktree/head.ts";
import { openRepository } from "../../worktree/repository.ts";
import { fromRaw } from "../../worktree/run-git.ts";
import { type Change, mergeOnTrial } from "../../worktree/trees/merge.ts";
import { byFile, patchesOf, patchOf, statsOf } from "../../worktree/trees/patch.ts";
import type { Trees } from "../../worktree/trees/store.ts";
import { requireTask } from "../items/find.ts";
import { onlyTask } from "../items/read.ts";
import { rolesOf } from "./roles.ts";

export interface DiffRequest {
  id?: string;
  stat?: boolean;
  round?: number;
  since?: number;
}

/** In megabytes. A page or a screen has to hold what is shown, and only this process the whole patch. */
const MOST_SHOWN = { each: 1, all: 8 };
const MAX_WHOLE_PATCH = 128;

export async function namedTask({ id }: DiffRequest, context: Context): Promise<Task> {
  return requireTask(context, id ?? onlyTask(context), callerViewOf(context));
}

export async function diffOf(named: Task, request: DiffRequest, context: Context): Promise<Shape<"Diff">> {
  const task = ownerOfCode(named, context);
  const { stat, round = null, since = null } = request;
  const rounds = roundOf(task);
  const found = await reading(task, request, context, async (trees, change, whole) => {
    // The checkout may have gone, which must not keep the change from being read.
    const trial =
      (round ?? rounds) === rounds
        ? conflictsOf(task, whole, trees, context).catch(noting("merging a change on trial"))
        : undefined;
    const stats = await statsOf(trees, change);
    const checkout = Ledger.of(task, context)?.facts.target.checkout ?? context.location.folder;
    const [roles, patches, conflicts] = await Promise.all([
      rolesOf(stats, checksOf(task, checkout, context), trees, whole.base),
      stat ? undefined : patchesOf(trees, change, stats, MOST_SHOWN),
      trial,
    ]);
    const files = stats.map((file, index) => ({
      ...file,
      role: roles[index] ?? null,
      isTooLarge: patches !== undefined && patches[index] === undefined,
    }));
    return { files, conflicts, patch: patches?.join("") };
  });
  const { files = [], conflicts = [], patch = stat ? null : "" } = found ?? {};
  const isTooLarge = files.some((file) => file.isTooLarge);
  return { taskId: task.id, round, since, rounds, files, conflicts, isTooLarge, patch };
}

/** Each file's part of the patch. That of one which is too large is empty. */
export function sectionsOf({ files, patch }: Shape<"Diff">): string[] {
  const sections = byFile(patch ?? "").values();
  return files.map(({ isTooLarge }) => (isTooLarge ? "" : (sections.next().value ?? "")));
}

/** With every file, for `git apply`. */
export async function wholePatchOf(named: Task, request: DiffRequest, context: Context): Promise<string> {
  const task = ownerOfCode(named, context);
  return (await reading(task, request, context, (trees, change) => patchOf(trees, change, MAX_WHOLE_PATCH))) ?? "";
}

/** A workflow's steps share its worktree. */
export function ownerOfCode(task: Task, { store }: Context): Task {
  const owner = task.step && !task.landing ? store.state.tasks.get(task.step.workflow) : undefined;
  return owner?.landing ? owner : task;
}

/** `use` gets what was asked for, and the whole change of that round. Undefined for a task that has no code. */
async function reading<Result>(
  task: Task,
  { round, since }: DiffRequest,
  context: Context,
  use: (trees: Trees, change: Change, whole: Change) => Promise<Result>,
): Promise<Result | undefined> {
  const rounds = roundOf(task);
  if ([round, since].some((one) => one !== undefined && !(Number.isInteger(one) && one >= 1 && one <= rounds)))
    throw new BridgeError(
      "NOT_FOUND",
      `Task ${task.id} has been handed in ${count(rounds, "time")}.`,
      "Name one of its rounds, from 1, or none.",
    );
  if (round !== undefined && since !== undefined && since > round)
    throw new BridgeError("BAD_INPUT", `Round ${since} came after round ${round}.`, "Give the earlier one as since.");
  // The files of the latest round may not have been read yet.
  const recorded = round === rounds && round !== task.landing?.round ? undefined : round;
  const found = await withChange(task, recorded, context, async (trees, whole) =>
    use(trees, since === undefined ? whole : await changeSince(since, whole, task, trees, context), whole),
  );
  const hasCode = task.landing?.landed || task.landing?.isUnlanded || task.code?.handIn?.total;
  if (found === undefined && hasCode) throw noChange(task);
  return found;
}

/** With the checkout as it is now, so that nobody approves what can only go back. */
async function conflictsOf(task: Task, change: Change, trees: Trees, context: Context): Promise<string[]> {
  const { status, land, landing } = task;
  const isWaiting = landing?.isUnlanded && (status === "review_requested" || landing.hold);
  const target = isWaiting ? Ledger.of(task, context)?.facts.target : undefined;
  if (!target || branchAt(target.checkout) !== target.branch) return [];
  if ((land?.mode ?? settingsAt(target.checkout, task, context).land) === "branch") return [];
  const now = await readNow({ trees, repository: await openRepository(target.checkout, context.env) }, undefined);
  return (await mergeOnTrial(trees, change, now.tree)).conflicts.map(fromRaw);
}

export function noChange({ id }: Task): BridgeError {
  return new BridgeError(
    "NOT_FOUND",
    `This machine has no record of the code of task ${id}.`,
    `\`agentbridge show ${id}\` lists any files that it has changed.`,
  );
}
