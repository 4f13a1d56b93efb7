// The modes that make a commit. It holds the task's change on top of another commit, and nothing that is uncommitted.
import { slug } from "../base/input.ts";
import { oneLine, printable, shorten } from "../base/text.ts";
import { lastReport } from "../board/model/task.ts";
import { wholeText } from "../store/board-store.ts";
import { fromRaw } from "../worktree/run-git.ts";
import { commitEdits, namedFiles, treeOfCommit } from "../worktree/trees/commits.ts";
import { editsBetween, pathsBetween } from "../worktree/trees/edits.ts";
import { partsOf } from "../worktree/trees/listing.ts";
import { type Change, merge } from "../worktree/trees/merge.ts";
import { type BranchMove, commitAt, moveRef, stagedAmong } from "../worktree/trees/move-branch.ts";
import { type Reading, readCheckout } from "../worktree/trees/read-files.ts";
import { checkTree, commandsFor, couldNotRun, noted, sentenceOf, withOutput } from "./check.ts";
import { Held, step } from "./job.ts";
import type { Landing } from "./landing.ts";
import { report } from "./write.ts";

const MAX_MESSAGE_CHARACTERS = 4000;

/** Undefined if the last commit has the change already. */
export async function commitOnHead(
  landing: Landing,
  now: Reading,
  changes = [landing.change],
  message?: string,
): Promise<BranchMove | undefined> {
  const { repository, target, job } = landing;
  const { head } = repository;
  const made = await commitOn(head, changes, now, landing, message);
  if (!made) return undefined;
  const staged = await stagedAmong(repository, made.paths);
  if (staged.length === 0)
    return { ref: target.branch === undefined ? "HEAD" : `refs/heads/${target.branch}`, from: head, to: made.commit };
  const verb = message ? "undo" : "land";
  throw new Held(
    "other",
    `You have staged changes in ${namedFiles(staged)}. Commit or unstage them, then run \`agentbridge ${verb} ${job.task.id}\`.`,
  );
}

/** On the commit that the task began from, or on the branch of the task that it follows. The checkout is not touched. */
export async function landOnBranch(landing: Landing): Promise<void> {
  const { trees, repository, ledger, target, change, job } = landing;
  const { builtOn = [] } = ledger.facts;
  const own = ledger.landings.findLast(({ mode }) => mode === "branch");
  const parent = own?.commit ?? builtOn.findLast(({ commit }) => commit)?.commit ?? target.head;
  const near = { tree: change.base, parts: await partsOf(repository) };
  const made = await commitOn(
    parent,
    [...(own ? [] : builtOn.map((earlier) => earlier.change)), change],
    near,
    landing,
  );
  const commit = made?.commit ?? parent;
  if (!commit) throw new Held("other", "Its change makes no commit.");
  const { branch, from } = await branchFor(landing, own?.branch, own?.commit);
  const written = {
    mode: "branch",
    branch,
    commit,
    ...(made?.change ?? { base: change.tree, tree: change.tree }),
    change,
    checkout: target.checkout,
    at: Date.now(),
  } as const;
  const move = { ref: `refs/heads/${branch}`, from, to: commit };
  if (!(await step(job, () => [...noted(made?.checked, job), { type: "landing.writing", task: job.task.id }]))) return;
  ledger.update({ intent: { written, branch: move, step: { base: change.base, tree: change.base } } });
  await moveRef(repository, move, `agentbridge: task ${job.task.id}`);
  await report(ledger, job, trees);
}

/** With a `message` it is an undo, which is not checked. */
async function commitOn(
  parent: string | undefined,
  changes: Change[],
  near: Reading,
  landing: Landing,
  message?: string,
) {
  const { trees, ledger, job, repository } = landing;
  const { id } = job.task;
  const isChecked = !message && commandsFor(job, ledger, repository.workTree).length > 0;
  const touched = (await Promise.all(changes.map(({ base, tree }) => pathsBetween(trees, base, tree)))).flat();
  const base = await treeOfCommit(trees, parent, near, isChecked ? undefined : new Set(touched));
  const ways = message
    ? "Nothing was changed."
    : `Commit that work and run \`agentbridge land ${id} --here --mode commit\`, or run \`agentbridge land ${id} --mode files\`.`;
  let tree = base;
  for (const change of changes) {
    const merged = await merge(trees, change, tree);
    const why = message
      ? "It conflicts with later commits"
      : "It builds on uncommitted work, which the commit must not hold,";
    if (merged.conflicts.length > 0) throw new Held("conflict", `${why} in ${namedFiles(merged.conflicts)}. ${ways}`);
    tree = merged.tree;
  }
  if (tree === base) return undefined;
  const checked = isChecked
    ? await checkTree(tree, ledger, landing, job, await readCheckout(trees, repository))
    : undefined;
  if (checked?.result === "could_not_run") throw await couldNotRun(checked, job);
  if (checked?.result === "failed") {
    await step(job, () => noted(checked, job));
    throw new Held(
      "check",
      `Without the checkout's uncommitted work, the check ${sentenceOf(checked)} ${ways}${withOutput(checked)}`,
    );
  }
  const edits = await editsBetween(trees, base, tree);
  const commit = await commitEdits(trees, near.parts, {
    parent,
    edits,
    message: message ?? (await messageOf(landing)),
  });
  return { commit, checked, change: { base, tree }, paths: edits.map(({ path }) => path) };
}

async function messageOf({ job: { task, site } }: Landing): Promise<string> {
  const result = shorten((await wholeText(site.store, lastReport(task)?.body ?? "")).trim(), MAX_MESSAGE_CHARACTERS);
  const parts = [
    oneLine(task.subject),
    printable(result.replaceAll("\r\n", "\n")),
    `Task ${task.id} on agentbridge, done by ${task.to}.`,
  ];
  return `${parts.filter(Boolean).join("\n\n")}\n`;
}

/** Its earlier branch goes on if nobody has moved that or is on it. No other branch is ever moved. */
async function branchFor({ repository, job: { task } }: Landing, earlier?: string, commit?: string) {
  const tipOf = (name: string) => commitAt(repository, `refs/heads/${name}`);
  if (earlier && (await tipOf(earlier)) === commit && !(await isCheckedOut(repository, earlier)))
    return { branch: earlier, from: commit };
  const words = slug(task.subject.slice(0, 40).replaceAll(".", " "));
  const name = `agentbridge/${task.id}${words ? `-${words}` : ""}`;
  for (let copy = 1; ; copy++) {
    const branch = copy === 1 ? name : `${name}-${copy}`;
    if (!(await tipOf(branch))) return { branch, from: undefined };
  }
}

export async function isCheckedOut({ git }: Landing["repository"], branch: string): Promise<boolean> {
  return fromRaw(await git(["worktree", "list", "--porcelain"])).includes(`\nbranch refs/heads/${branch}\n`);
}
