import { BridgeError } from "../base/errors.ts";
import { WORKFLOW } from "../board/model/workflow.ts";
import type { Supervisor } from "../runs/monitor.ts";
import { openRepository, type Repository } from "../worktree/repository.ts";
import { expiry, type Snapshot, worktreeName } from "../worktree/snapshots/catalog.ts";
import { compare } from "../worktree/snapshots/compare.ts";
import { openSnapshots } from "../worktree/snapshots/open.ts";
import { takeSnapshot } from "../worktree/snapshots/save.ts";
import { tidyRepositories } from "../worktree/snapshots/tidy.ts";
import type { Flow } from "./flow.ts";
import { readStarted } from "./started.ts";

type Context = Pick<Supervisor, "store" | "paths" | "env">;

/** A repository's snapshots, newest first. None expires while a workflow that has not ended needs it. */
export function snapshotsOf(repository: Repository, { store, paths }: Context): Promise<Snapshot[]> {
  const needed = [...store.state.workflows.values()].flatMap(({ copy }) => {
    try {
      const { firstSnapshot = [], rollbackTo = [] } = readStarted(copy, paths);
      return [firstSnapshot, rollbackTo].flat();
    } catch {
      // It was started on another machine, or its driver says that its copy is gone.
      return [];
    }
  });
  return openSnapshots(repository, new Set(needed));
}

export function tidySnapshots(context: Context): Promise<void> {
  return tidyRepositories(context.env, (repository) => snapshotsOf(repository, context));
}

/** Returns its id. One that is taken in a workflow's `worktree` outlasts that, so it is for rolling `workTree` back. */
export async function snapshotOf(
  workTree: string,
  message: string,
  context: Context,
  isAskedFor = false,
  worktree = workTree,
): Promise<string> {
  const repository = await openRepository(worktree, context.env);
  await snapshotsOf(repository, context);
  const note = {
    by: WORKFLOW,
    message,
    expiresAt: isAskedFor ? undefined : expiry(),
    worktree: worktreeName({ workTree }),
  };
  return (await takeSnapshot(note, repository)).id;
}

export async function diffSinceStart(flow: Flow, maxBytes: number): Promise<string> {
  const { repository, snapshot } = await open(flow.started.firstSnapshot ?? "none", flow);
  return (await compare(snapshot, undefined, maxBytes, repository)).patch;
}

export async function changesSince(id: string, flow: Flow): Promise<{ files: string[]; hasHeadMoved: boolean }> {
  const { repository, snapshot } = await open(id, flow);
  const { files } = await compare(snapshot, undefined, 1, repository);
  return { files: files.map(({ path }) => path), hasHeadMoved: snapshot.head !== repository.head };
}

async function open(id: string, { started, supervisor }: Flow) {
  const repository = await openRepository(started.workTree, supervisor.env);
  const snapshot = (await snapshotsOf(repository, supervisor)).find((one) => one.id === id);
  if (snapshot) return { repository, snapshot };
  throw new BridgeError("NOT_FOUND", `Its snapshot ${id} has expired or was removed.`, "Start the workflow anew.");
}
