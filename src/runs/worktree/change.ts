// A task's change, for whoever wants to read it. Nothing is written that stays, so this works in a sandbox too.
import { existsSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import type { Task } from "../../board/model/task.ts";
import { isKnownFolder } from "../../settings/known-folders.ts";
import { ensureStateFolder, stateFolder } from "../../settings/state-folder.ts";
import { wholeText } from "../../store/board-store.ts";
import { findGit } from "../../worktree/git.ts";
import { readWorktree } from "../../worktree/pool/fill.ts";
import { gitIsMissing, openRepository } from "../../worktree/repository.ts";
import { type Change, mergeOnTrial } from "../../worktree/trees/merge.ts";
import { unpack } from "../../worktree/trees/parcel.ts";
import { existingTrees, openTrees, type Trees, withoutKeeping } from "../../worktree/trees/store.ts";
import { Ledger, type WithBoard } from "./ledger.ts";
import { readySlot } from "./release.ts";
import { nameOfParcel } from "./start.ts";
import { readNow, withoutOthers } from "./stint.ts";

/**
 * While somebody works on it, that is its files as they are now. After that it is what was handed in, or with `round`
 * what was then. Undefined if this machine has no record of that.
 */
export async function withChange<Result>(
  task: Task,
  round: number | undefined,
  site: WithBoard,
  use: (trees: Trees, change: Change) => Promise<Result>,
): Promise<Result | undefined> {
  const ledger = Ledger.of(task, site);
  const parcel =
    site.store.isShared && task.landing?.parcel ? await wholeText(site.store, task.landing.parcel) : undefined;
  const isLatest = round === undefined || round === task.landing?.round;
  if (parcel && isLatest && nameOfParcel(parcel) !== ledger?.facts.parcel)
    return withoutKeeping(await treesFor(parcel, site), site.paths.data, async (trees) =>
      use(trees, await unpack(trees, parcel)),
    );
  if (!ledger) return undefined;
  const handedIn = round === undefined ? undefined : ledger.facts.rounds?.[round];
  if (round !== undefined && !handedIn) return undefined;
  return withoutKeeping(ledger.trees(site), site.paths.data, async (trees) =>
    use(trees, handedIn ?? (await currentChange(task, ledger, trees, site))),
  );
}

/**
 * What a change has gained since an earlier round. That round is first merged onto the code that the change now begins
 * from, so what others have landed in between is on both sides. A conflict shows as git's markers being taken out.
 */
export async function changeSince(round: number, change: Change, task: Task, trees: Trees, site: WithBoard) {
  const ledger = Ledger.of(task, site);
  const earlier = ledger?.facts.rounds?.[round];
  if (!ledger || !earlier)
    throw new BridgeError(
      "NOT_FOUND",
      `This machine has no record of round ${round} of task ${task.id}.`,
      `\`agentbridge diff ${task.id}\` shows the whole change.`,
    );
  const hasLanded = ledger.landings.some((written) => written.change.tree === earlier.tree);
  if (hasLanded && earlier.base !== change.base) return change;
  return { base: (await mergeOnTrial(trees, earlier, change.base)).tree, tree: change.tree };
}

async function currentChange(task: Task, ledger: Ledger, trees: Trees, site: WithBoard): Promise<Change> {
  const { change, handedIn, stint } = ledger.facts;
  const isFixed =
    ["checking", "review_requested", "landing"].includes(task.status) &&
    !task.landing?.isHandedIn &&
    !task.landing?.hold;
  if (isFixed && handedIn) return handedIn;
  const slot = readySlot(ledger);
  const now = slot ? { ...change, tree: await readWorktree(trees, slot) } : change;
  if (stint?.isOpen && isKnownFolder(stint.folder, site.paths) && existsSync(stint.folder)) {
    const { tree } = await readNow({ trees, repository: await openRepository(stint.folder, site.env) }, change);
    return withoutOthers(task, stint, { ...change, tree }, trees, site);
  }
  return now.base === now.tree ? (ledger.landings.at(-1)?.change ?? now) : now;
}

async function treesFor(parcel: string, site: WithBoard): Promise<Trees> {
  const { env, paths } = site;
  const program = findGit(paths.data, env);
  if (!program) throw gitIsMissing();
  const source = { program, env, objectFormat: parcel.indexOf(" ") === 64 ? "sha256" : "sha1" } as const;
  const trees = existingTrees(stateFolder(site), source);
  return existsSync(trees.folder) ? trees : openTrees(ensureStateFolder(site), source);
}
