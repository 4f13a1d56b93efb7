// A task's change, for whoever wants to read it. Nothing is written that stays, so this works in a sandbox too.
import { existsSync } from "node:fs";
import type { Task } from "../../board/model/task.ts";
import { isKnownFolder } from "../../settings/known-folders.ts";
import { ensureStateFolder, stateFolder } from "../../settings/state-folder.ts";
import { wholeText } from "../../store/board-store.ts";
import { findGit } from "../../worktree/git.ts";
import { readWorktree } from "../../worktree/pool/fill.ts";
import { gitIsMissing, openRepository } from "../../worktree/repository.ts";
import type { Change } from "../../worktree/trees/merge.ts";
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
  if (round !== undefined) return ledger.facts.rounds?.[round] && use(ledger.trees(site), ledger.facts.rounds[round]);
  return withoutKeeping(ledger.trees(site), site.paths.data, async (trees) =>
    use(trees, await currentChange(task, ledger, trees, site)),
  );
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
