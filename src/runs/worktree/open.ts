// Gives a task its worktree, and a check or a reviewer a copy of a tree.
import { existsSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import { noting } from "../../base/faults.ts";
import { quoted, quotedBlock } from "../../base/text.ts";
import type { Task } from "../../board/model/task.ts";
import { commonFolderOf } from "../../worktree/head.ts";
import { adopt, fill, readWorktree, switchFiles } from "../../worktree/pool/fill.ts";
import { linkGit, repairLinks } from "../../worktree/pool/git-links.ts";
import { restoreGitWork, saveGitWork } from "../../worktree/pool/git-work.ts";
import { adoptLeftovers, bringBack, clearLeftovers } from "../../worktree/pool/leftovers.ts";
import { type Slot, saveCheckout } from "../../worktree/pool/slot.ts";
import { discardSlot, putAside, slotAt, takeSlot } from "../../worktree/pool/slots.ts";
import { fromRaw } from "../../worktree/run-git.ts";
import { partsOf } from "../../worktree/trees/listing.ts";
import { merge } from "../../worktree/trees/merge.ts";
import { type Reading, readCheckout } from "../../worktree/trees/read-files.ts";
import { runConfined, type Verdict } from "../confine/run-confined.ts";
import { followAfar } from "./afar.ts";
import { newLedger, type Opened, openCheckout } from "./checkout.ts";
import { inherit } from "./inherit.ts";
import { revokeLeave } from "./leave.ts";
import { keyOf, Ledger, type WithBoard, whileLocked } from "./ledger.ts";
import { putAway } from "./release.ts";
import { settingsAt } from "./settings.ts";
import { newParcel, startOfWork } from "./start.ts";
import { endInPlace } from "./stint.ts";

const MAX_OUTPUT_CHARACTERS = 4000;

export interface TaskWorktree extends Opened {
  ledger: Ledger;
  slot: Slot;
}

/** What is there is used as it is. What has been removed is made again at the same path, with all that it held. */
export async function openWorktree(
  task: Task,
  checkout: string,
  site: WithBoard,
  signal: AbortSignal,
): Promise<TaskWorktree> {
  const opened = await openCheckout(checkout, site);
  return whileLocked(opened.state, keyOf(task), async () => {
    const known = Ledger.of(task, site) ?? (await inherit(task, opened, site, signal));
    if (known) revokeLeave(known);
    if (known) followAfar(task, known, site);
    if (known?.facts.worktree === "leaving") await putAway(known, site);
    const isThere = known && ["ready", "stale"].includes(known.facts.worktree ?? "") && existsSync(known.folder);
    return isThere ? goOn(task, known, opened, site) : make(task, known, opened, site, signal);
  });
}

async function goOn(task: Task, ledger: Ledger, opened: Opened, site: WithBoard): Promise<TaskWorktree> {
  const { trees, repository, state } = opened;
  const known = slotAt(ledger.folder, state);
  const slot = known ?? takeSlot(ledger.folder, commonFolderOf(repository.workTree), state);
  if (!known)
    await adopt(trees, slot, { tree: ledger.facts.change.tree, source: await readCheckout(trees, repository) });
  saveCheckout(slot, repository.workTree);
  const parcel = await newParcel(task, ledger, opened, ledger.facts.change.base, site);
  if (parcel) ledger.update({ ...parcel, worktree: "stale" });
  const isLinked = repairLinks(slot, repository);
  if (ledger.facts.worktree === "stale") await catchUp(ledger, slot, opened);
  else if (!isLinked) await linkGit(slot, await partsOf(repository));
  return { ...opened, ledger, slot };
}

/** Makes a stale worktree's files those of the ledger, on the checkout's last commit. */
export async function catchUp(ledger: Ledger, slot: Slot, { trees, repository }: Opened): Promise<void> {
  ledger.update({ earlier: [...new Set([...(ledger.facts.earlier ?? []), await readWorktree(trees, slot)])] });
  await saveGitWork(slot, ledger.gitWork, repository.env);
  await switchFiles(trees, slot, ledger.facts.change.tree);
  await linkGit(slot, await partsOf(repository));
  ledger.update({ worktree: "ready" });
}

async function make(
  task: Task,
  known: Ledger | undefined,
  opened: Opened,
  site: WithBoard,
  signal: AbortSignal,
): Promise<TaskWorktree> {
  const { trees, repository, state } = opened;
  const source = await readCheckout(trees, repository);
  if (known) endInPlace(known);
  const start = known?.hasChange ? undefined : await startOfWork(task, opened, source, site);
  const ledger =
    known ??
    newLedger(task, state, start?.target as NonNullable<typeof start>["target"], {
      base: source.tree,
      tree: source.tree,
    });
  const { base } = (start ?? ledger.facts).change;
  const parcel = task.landing?.isUnlanded ? await newParcel(task, ledger, opened, base, site) : undefined;

  const abandoned = slotAt(ledger.folder, state);
  if (abandoned && (known?.facts.worktree === "filling" || !existsSync(ledger.folder))) discardSlot(abandoned, state);
  if (existsSync(ledger.folder))
    throw new BridgeError(
      "CONFLICT",
      `${ledger.folder} is in the way of the task's worktree.`,
      "Move that folder away.",
    );
  ledger.update({ ...start, ...parcel, stint: undefined, worktree: "filling" });
  const slot = takeSlot(ledger.folder, commonFolderOf(repository.workTree), state);
  try {
    const head = start ? start.target.head : await restoreGitWork(ledger.gitWork, repository);
    const leftOut = await fill(trees, slot, { tree: ledger.facts.change.tree, source, head });
    const setup = await runSetup(task, slot, opened, site, signal, ledger.hasChange);
    if (setup && setup.result !== "passed") throw setupFailure(setup);
    const change = setup ? await afterSetup(ledger, slot, opened) : ledger.facts.change;
    ledger.update({
      change,
      worktree: "ready",
      lacks: leftOut.map(({ path, reason }) => `${quoted(fromRaw(path), 200)}, as ${reason}`),
    });
  } catch (error) {
    // No agent has been there.
    discardSlot(slot, state);
    ledger.update({ worktree: undefined });
    throw error;
  }
  bringBack(ledger.kept, slot);
  return { ...opened, ledger, slot };
}

/** Undefined if the project has none. */
export async function runSetup(
  task: Task,
  slot: Slot,
  { repository }: Opened,
  site: WithBoard,
  signal: AbortSignal,
  hasAgentsCode: boolean,
) {
  const checkout = repository.workTree;
  const { setup: command, timeoutSeconds } = settingsAt(checkout, task, site);
  if (!command) return undefined;
  const verdict = await runConfined(
    { command, timeoutSeconds, isPersons: true, hasNetwork: true, withholdsSecrets: hasAgentsCode },
    { slot, checkout },
    site,
    signal,
  );
  return { ...verdict, command };
}

function setupFailure({ command, ending, output }: Verdict & { command: string }): BridgeError {
  const said = output.trim() && ` Its last output:\n${quotedBlock(output.slice(-MAX_OUTPUT_CHARACTERS))}\n`;
  return new BridgeError(
    "FAILED",
    `The project's setup, ${quoted(command, 300)}, ${ending}.${said}`,
    "Correct it with `agentbridge project set --setup CMD`.",
  );
}

/** What the setup has changed, such as a lock file, is no part of the task's work. */
async function afterSetup({ facts: { change } }: Ledger, slot: Slot, { trees }: Opened) {
  const tree = await readWorktree(trees, slot);
  await adoptLeftovers(trees, slot);
  const merged = await merge(trees, { base: change.tree, tree }, change.base);
  return { base: merged.conflicts.length > 0 ? change.base : merged.tree, tree };
}

export interface Copy {
  slot: Slot;
  /** Nothing in it is kept. */
  drop(): Promise<void>;
}

/** A worktree that holds exactly this tree, with the checkout's ignored files. */
export async function openCopy(
  folder: string,
  tree: string,
  source: Reading,
  { trees, state, repository }: Opened,
): Promise<Copy> {
  // A process that was killed has left it.
  const abandoned = slotAt(folder, state);
  if (abandoned) discardSlot(abandoned, state);
  const slot = takeSlot(folder, commonFolderOf(repository.workTree), state);
  try {
    await fill(trees, slot, { tree, source });
  } catch (error) {
    discardSlot(slot, state);
    throw error;
  }
  const reuse = () => clearLeftovers(trees, slot).then(() => putAside(slot, state) ?? true);
  return {
    slot,
    async drop() {
      if (!(await reuse().catch(noting("clearing a worktree for its next use")))) discardSlot(slot, state);
    },
  };
}
