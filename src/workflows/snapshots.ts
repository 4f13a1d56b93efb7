import { WORKFLOW } from "../board/workflow.ts";
import { openRepository } from "../worktree/repository.ts";
import { findSnapshot } from "../worktree/snapshots/catalog.ts";
import { compare } from "../worktree/snapshots/compare.ts";
import { restore } from "../worktree/snapshots/restore.ts";
import { takeSnapshot } from "../worktree/snapshots/save.ts";
import type { Flow } from "./flow.ts";

/** Returns its id. */
export async function snapshotOf(workTree: string, message: string, env: Flow["supervisor"]["env"]): Promise<string> {
  return (await takeSnapshot({ by: WORKFLOW, message }, await openRepository(workTree, env))).id;
}

export async function diffSinceStart(flow: Flow, maxBytes: number): Promise<string> {
  const { repository, first } = await firstSnapshot(flow);
  return (await compare(first, undefined, maxBytes, repository)).patch;
}

/** Returns the id of the snapshot that has what was replaced. */
export async function rollBackToStart(flow: Flow): Promise<string> {
  const { repository, first } = await firstSnapshot(flow);
  return (await restore(first, { by: WORKFLOW, message: `Before workflow ${flow.id} was rolled back` }, repository))
    .backup.id;
}

async function firstSnapshot({ started, supervisor }: Flow) {
  const repository = await openRepository(started.workTree, supervisor.env);
  return { repository, first: await findSnapshot(started.firstSnapshot ?? "none", repository) };
}
