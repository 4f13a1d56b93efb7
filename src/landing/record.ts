// Reads what a task has changed: at a claim and at the end of a stint, and at a hand-in.
import { existsSync } from "node:fs";
import { quoted } from "../base/text.ts";
import { type HandIn, MAX_RECORDED_FILES, type RecordedFile } from "../board/model/code.ts";
import type { BoardEvent } from "../board/model/events.ts";
import { isOnItsWay, landsHere, needsReview, type Size, type Stint } from "../board/model/landing.ts";
import { workTreeOf } from "../board/model/view.ts";
import { roundOf } from "../board/tasks/calls.ts";
import { moveTask } from "../board/tasks/move.ts";
import { record } from "../runs/monitor.ts";
import { openCheckout } from "../runs/worktree/checkout.ts";
import { Ledger } from "../runs/worktree/ledger.ts";
import { warnOfConflicts } from "../runs/worktree/overlaps.ts";
import { readChange } from "../runs/worktree/release.ts";
import { nameOfParcel, targetFor } from "../runs/worktree/start.ts";
import { followStint } from "../runs/worktree/stint.ts";
import { redacted } from "../secrets/redactor.ts";
import { isKnownFolder, notKnown } from "../settings/known-folders.ts";
import { openFingerprints } from "../worktree/fingerprint.ts";
import { fromRaw, toRaw } from "../worktree/run-git.ts";
import { Tree } from "../worktree/tree.ts";
import { namedFiles } from "../worktree/trees/commits.ts";
import { editsBetween } from "../worktree/trees/edits.ts";
import { unresolved } from "../worktree/trees/merge.ts";
import { MAX_PARCEL_KIB, pack } from "../worktree/trees/parcel.ts";
import { startOfPatch, statsOf } from "../worktree/trees/patch.ts";
import { Held, type Job, ledgerOf } from "./job.ts";
import { sendBack } from "./send-back.ts";

/** More than a parcel can hold of any text that is not mere repetition. */
const MAX_SEARCHED_BYTES = 32 * 1024 * 1024;

export async function recordWork(job: Job): Promise<void> {
  const { task, site } = job;
  const { id, landing = {}, runWorktree } = task;
  const stint = runWorktree ? undefined : landing.stint;
  if (!stint && !landing.isHandedIn) return;
  const ledger = stint ? await readStint(stint, job) : ledgerOf(job);
  await readChange(ledger, site);
  const stands = ledger.hasChange ? (ledger.isInPlace ? "in-place" : "unlanded") : undefined;
  if (landing.isHandedIn) return handIn(ledger, { type: "landing.recorded", task: id, stands }, job);
  if (task.status === "working") return warnOfConflicts(task, ledger, site);
  if (stands) await record(site, () => [{ type: "landing.recorded", task: id, stands }]);
}

export async function readStint(stint: Stint, { task, site }: Job): Promise<Ledger> {
  const home = stint.isAside && !Ledger.of(task, site) ? workTreeOf(task, site.store.state) : undefined;
  // The board names both, so something else must vouch for them.
  const unknown = [stint.folder, home].find((folder) => folder !== undefined && !isKnownFolder(folder, site.paths));
  if (unknown) throw new Held("other", `Its files were not read, as ${notKnown(unknown)}.`);
  const target = home ? await targetFor(task, await openCheckout(home, site), site) : undefined;
  return followStint(task, stint, site, { target }).catch((error) => {
    if (existsSync(stint.folder)) throw error;
    const ways = `If its work has been merged, run \`agentbridge cancel ${task.id}\`. \`agentbridge reopen ${task.id}\` has it done again.`;
    throw new Held("other", `${quoted(stint.folder, 300)} was removed before its files were read. ${ways}`);
  });
}

async function handIn(
  ledger: Ledger,
  recorded: Extract<BoardEvent, { type: "landing.recorded" }>,
  job: Job,
): Promise<void> {
  const { task, site } = job;
  const { landing = {} } = task;
  const { change, handedIn, rounds, conflicts = [] } = ledger.facts;
  // `land` reads the files again, and finds them as they were unless the person has mended them.
  const isRetry = landing.wants === "land" && handedIn?.tree === change.tree && handedIn.base === change.base;
  const round = Math.max(roundOf(task), (landing.round ?? 0) + Number(!isRetry || !landing.round));
  const marked = await unresolved(ledger.trees(site), change.tree, [
    ...new Set([...conflicts, ...(landing.mending ?? []).map(toRaw)]),
  ]);
  const parcel = recorded.stands === "unlanded" && site.store.isShared ? await parcelOf(ledger, job) : undefined;
  const listing = ledger.facts.stint && task.code?.handIn ? undefined : await listingOf(ledger, job);
  const size = await sizeOf(ledger, job);
  ledger.update({
    handedIn: change,
    rounds: { ...rounds, [round]: change },
    isUnreported: undefined,
    ...(parcel && { parcel: nameOfParcel(parcel) }),
  });

  await record(site, ({ board }) => {
    const fresh = board.tasks.get(task.id);
    // One that has been handed in again meanwhile is read again.
    if (!fresh || (fresh.landing?.due && fresh.landing.stint?.since !== landing.stint?.since)) return [];
    const events: BoardEvent[] = [{ ...recorded, round, handIn: listing, size, parcel }];
    if (fresh.status !== task.status || !isOnItsWay(fresh)) return events;
    if (marked.length > 0)
      return [
        ...events,
        ...sendBack(fresh, `It still has an unresolved conflict in ${namedFiles(marked)}.`, {
          mending: marked.map(fromRaw),
        }),
      ];
    if (recorded.stands === "unlanded" && !parcel && !landsHere(fresh, board))
      return [...events, cannotTravel(fresh.id, board)];
    const isUnreviewed = fresh.status === "landing" && needsReview({ ...fresh, landing: { ...fresh.landing, round } });
    return isUnreviewed ? [...events, moveTask(fresh, "recheck")] : events;
  });
}

/** It goes into the journal, which outlasts the ledger and reaches the other machines. */
async function sizeOf(ledger: Ledger, { site }: Job): Promise<Size | undefined> {
  if (!ledger.hasChange) return undefined;
  const files = await statsOf(ledger.trees(site), ledger.facts.change);
  const sum = (side: "added" | "removed") => files.reduce((total, file) => total + (file[side] ?? 0), 0);
  return { files: files.length, added: sum("added"), removed: sum("removed") };
}

/** A team's journal is kept on its servers, and `redact` cannot look into a parcel. */
async function parcelOf(ledger: Ledger, { site }: Job): Promise<string | undefined> {
  const trees = ledger.trees(site);
  const parcel = await pack(trees, ledger.facts.change);
  if (!parcel) return undefined;
  const { text } = await startOfPatch(trees, ledger.facts.change, MAX_SEARCHED_BYTES, ["--unified=1000000"]);
  return redacted(text, site.env) === text ? parcel : undefined;
}

function cannotTravel(id: string, { machines }: Job["site"]["store"]["state"]): BoardEvent {
  const here = [...machines.values()].find(({ isThis }) => isThis)?.name ?? "the machine that it was done on";
  const body =
    `Its change cannot travel to the sender's machine: its files are over ${MAX_PARCEL_KIB} KiB when packed, or hold what looks like a secret. ` +
    `On ${here}, \`agentbridge land ${id} --here --mode branch\` makes a branch of it that you can push.`;
  return { type: "landing.held", task: id, reason: "other", body };
}

/** The same list that `done` makes in a small checkout. */
async function listingOf(ledger: Ledger, { site }: Job): Promise<HandIn<string>> {
  const { change, stint, target } = ledger.facts;
  const workTree = stint?.folder ?? ledger.folder;
  const edits = await editsBetween(ledger.trees(site), change.base, change.tree);
  const prints = await openFingerprints(new Tree(workTree));
  const isThere = existsSync(workTree);
  const files = edits.slice(0, MAX_RECORDED_FILES).map(({ path, from, to }): RecordedFile => {
    const kind = !from ? "added" : to ? "modified" : "deleted";
    return [fromRaw(path), kind, isThere ? prints.of(fromRaw(path)) : to ? `git:${to.id}` : "absent"];
  });
  const digest = files.length > 0 ? prints.digestOf(files) : undefined;
  return { workTree, commit: target.head, digest, manifest: JSON.stringify(files), total: edits.length };
}
