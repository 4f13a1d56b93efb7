// Takes a task's worktree away. All that it holds is saved first, and any error leaves it where it is.
import { existsSync } from "node:fs";
import { count } from "../../base/text.ts";
import { isOpen, type Task } from "../../board/model/task.ts";
import { processesIn } from "../../platform/open-files.ts";
import type { Settings } from "../../settings/config.ts";
import { readWorktree } from "../../worktree/pool/fill.ts";
import { hasGitWork, saveGitWork } from "../../worktree/pool/git-work.ts";
import { clearLeftovers, leftoverNames, leftoversIn } from "../../worktree/pool/leftovers.ts";
import type { Slot } from "../../worktree/pool/slot.ts";
import { discardSlot, putAside, slotAt } from "../../worktree/pool/slots.ts";
import type { Ledger, WithBoard } from "./ledger.ts";

/** Its worktree, if that is there and has been made ready. */
export function readySlot({ facts, folder, state }: Ledger): Slot | undefined {
  return facts.worktree === "ready" && existsSync(folder) ? slotAt(folder, state) : undefined;
}

/** Brings the ledger up to what its worktree holds. */
export async function readChange(ledger: Ledger, settings: Settings): Promise<void> {
  const slot = readySlot(ledger);
  const tree = slot && (await readWorktree(ledger.trees(settings), slot));
  if (tree && tree !== ledger.facts.change.tree) ledger.update({ change: { ...ledger.facts.change, tree } });
}

/** What its worktree holds that is no part of its change. `.git` stands for commits, staged changes and the like. */
export async function besideChange(ledger: Ledger, settings: Settings): Promise<string[]> {
  const slot = readySlot(ledger);
  if (!slot) return [];
  const [{ own }, hasCommits] = await Promise.all([
    leftoversIn(ledger.trees(settings), slot),
    hasGitWork(slot, settings.env),
  ]);
  return [...leftoverNames(own, slot.folder), ...(hasCommits ? [".git"] : [])];
}

/** Each step can be repeated, so a later call ends what a kill has cut short. The caller holds the task's lock. */
export async function putAway(ledger: Ledger, settings: Settings): Promise<void> {
  const { folder, state } = ledger;
  const slot = slotAt(folder, state);
  if (!slot && existsSync(folder)) throw new Error(`nothing is known of the files in ${folder}`);
  if (slot && (ledger.facts.worktree === "filling" || !existsSync(folder))) {
    if (ledger.facts.worktree === "ready") await saveGitWork(slot, ledger.gitWork, settings.env);
    discardSlot(slot, state);
  } else if (slot) {
    await readChange(ledger, settings);
    await saveGitWork(slot, ledger.gitWork, settings.env);
    ledger.update({ worktree: "leaving" });
    await clearLeftovers(ledger.trees(settings), slot, ledger.kept);
    putAside(slot, state);
  }
  ledger.update({ worktree: undefined });
}

/** Who would lose the ground under their feet. Completes "It stays, as …". */
export function occupantOf({ folder }: Ledger, { store }: WithBoard, own?: string): string | undefined {
  const run = [...store.state.runs.values()].find(
    ({ id, workTree, launched }) => id !== own && (workTree === folder || launched?.folder.startsWith(folder)),
  );
  if (run) return `${run.id} works there`;
  const [sent] = tasksSentFrom(folder, store.state.tasks);
  if (sent) return `task ${sent.id} was sent from there`;
  const others = processesIn(folder);
  return others.length > 0
    ? `${count(others.length, "program")} of yours, such as pid ${others[0]}, ${others.length === 1 ? "is" : "are"} in it`
    : undefined;
}

export function tasksSentFrom(folder: string, tasks: WithBoard["store"]["state"]["tasks"]): Task[] {
  return tasks.where((task) => task.workTree === folder && isOpen(task));
}
