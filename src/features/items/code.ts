import { existsSync } from "node:fs";
import { BridgeError } from "../../base/errors.ts";
import { count, quoted } from "../../base/text.ts";
import { type CodeNote, type HandIn, type Override, parseManifest, type RecordedFile } from "../../board/model/code.ts";
import type { Task } from "../../board/model/task.ts";
import type { Change } from "../../board/tasks/decide.ts";
import { isFar } from "../../board/team/elsewhere.ts";
import type { Context } from "../../context/context.ts";
import { isOneRepository, locate, projectAt, workTreeAt } from "../../context/locate.ts";
import { isKnownFolder } from "../../settings/known-folders.ts";
import { wholeText } from "../../store/board-store.ts";
import { headCommit } from "../../worktree/head.ts";

const FILES_IN_A_REFUSAL = 20;

/** A step is decided before the lock is taken, under it, and again if it loses its turn. One survey serves them all. */
const noted = new WeakMap<Change, { state: string; change: Change }>();

/** The change with what it records of the work tree. Refuses to approve code that has changed since, unless forced. */
export async function withCode(change: Change, task: Task, force: boolean, context: Context): Promise<Change> {
  const state = JSON.stringify([task.id, task.code]);
  const earlier = noted.get(change);
  if (earlier?.state === state) return earlier.change;
  const result = { ...change, ...(await notesFor(change, task, force, context)) };
  noted.set(change, { state, change: result });
  return result;
}

async function notesFor(change: Change, task: Task, force: boolean, context: Context): Promise<Partial<Change>> {
  const { action } = change;
  if (action === "done" || action === "review") return handIn(change, task, context);
  if (action === "approve") return { code: await approval(task, force, context) };
  const here = action === "claim" && context.location.repository && ownWorkTree(task, context);
  const base = here && headCommit(here);
  return base ? { code: { base } } : {};
}

export async function recordedFiles({ manifest }: HandIn, { store }: Context): Promise<RecordedFile[] | undefined> {
  return parseManifest(await wholeText(store, manifest));
}

async function handIn({ files }: Change, task: Task, context: Context): Promise<Partial<Change>> {
  const workTree = placeOfWork(task, context);
  if (workTree === undefined) return {};
  const obstacle = obstacleTo(workTree, context);
  if (obstacle) return { code: { handIn: { workTree, manifest: "[]", total: 0, unknown: obstacle } } };

  const { pathInTree, survey } = await import("../../worktree/survey.ts");
  const paths = files?.map((typed) => ({ typed, path: pathInTree(typed, context.location.folder, workTree) }));
  const earlier = task.changedFiles?.map((path) => pathInTree(path, workTree, workTree));
  const found = await survey({
    workTree,
    isRepository: locate(workTree).repository?.workTree === workTree,
    // An imported task may have been claimed elsewhere.
    start: task.code?.start ?? { at: task.holder?.since ?? task.createdAt },
    named: [...(earlier ?? []), ...(paths ?? []).map(({ path }) => path)].filter((path) => path !== undefined),
    expected: task.files?.flatMap((path) => pathInTree(path, workTree, workTree) ?? []) ?? [],
    env: context.env,
  });
  return { code: { handIn: found }, files: paths?.map(({ typed, path }) => (path === "" ? "." : (path ?? typed))) };
}

/** The caller's checkout, if it is one of the task's project. */
function ownWorkTree({ project }: Task, { location, store }: Context): string | undefined {
  const isInProject = project === null || projectAt(location, store.state)?.name === project;
  return isInProject ? workTreeAt(location, store.state) : undefined;
}

/** An agent may move to a worktree after its claim, or report from the main checkout on work that it claimed in one. */
function placeOfWork(task: Task, context: Context): string | undefined {
  const here = ownWorkTree(task, context);
  const { claimedIn } = task;
  if (claimedIn === undefined || claimedIn === here) return here;
  const there = locate(claimedIn);
  const isInMain = here === projectAt(context.location, context.store.state)?.root;
  if (here !== undefined)
    return isInMain && isOneRepository(there, context.location) && existsSync(claimedIn) ? claimedIn : here;
  const project = projectAt(there, context.store.state)?.name;
  return task.project === null || project === task.project || !existsSync(claimedIn) ? claimedIn : undefined;
}

/** Why a folder that the journal names is not read. Anyone could have written it there, so something else must vouch. */
function obstacleTo(workTree: string, { location, paths }: Context): string | undefined {
  if (workTree === (location.repository?.workTree ?? location.folder)) return undefined;
  if (isFar(workTree)) return `the folder ${quoted(workTree, 200)} is on another machine`;
  if (!existsSync(workTree)) return `the folder ${quoted(workTree, 200)} is gone`;
  const there = locate(workTree);
  const { folder, repository } = there;
  const root = repository?.workTree === workTree ? repository.root : undefined;
  const isOfKnownRepository = root !== undefined && (isOneRepository(there, location) || isKnownFolder(root, paths));
  if (isOfKnownRepository || (folder === workTree && isKnownFolder(workTree, paths))) return undefined;
  return `${quoted(workTree, 200)} is not a known folder`;
}

async function approval(task: Task, force: boolean, context: Context): Promise<CodeNote | undefined> {
  const handedIn = task.code?.handIn;
  const objection = handedIn?.digest === undefined ? undefined : await objectionTo(handedIn, task, context);
  if (!objection) return undefined;
  const { reason, files, total, remedy } = objection;
  if (force) return { forced: { reason, files } };
  const names = files.map((path) => quoted(path, 200)).join(", ") + (total > files.length ? ", …" : "");
  throw new BridgeError(
    "CONFLICT",
    `Task ${task.id} was not approved: ${reason}${total > 0 ? `: ${names}` : ""}.`,
    `${remedy ?? `Have it handed in again with \`agentbridge review ${task.id} --verdict changes --body '…'\``}, ` +
      `or approve it as it is with \`agentbridge review ${task.id} --verdict approve --force\`.`,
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
  // Once the author's worktree has been merged and removed, the reviewer's own checkout can show the same code.
  const workTree = obstacle ? ownWorkTree(task, context) : handedIn.workTree;
  const remedy = obstacle && "Approve it from a checkout that has the code";
  if (workTree === undefined || obstacleTo(workTree, context)) {
    return { reason: `its files cannot be checked, because ${obstacle}`, files: [], total: 0, remedy };
  }
  const changed = await (await import("../../worktree/survey.ts")).changedSince(files, workTree);
  if (changed.length === 0) return undefined;
  const amount = count(changed.length, "file");
  const reason = obstacle
    ? `${obstacle}, and this checkout differs in ${amount}`
    : `${amount} changed after it was handed in`;
  return { reason, files: changed.slice(0, FILES_IN_A_REFUSAL), total: changed.length, remedy };
}
