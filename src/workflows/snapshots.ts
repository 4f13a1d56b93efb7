import { WORKFLOW } from "../board/workflow.ts";
import { openRepository } from "../worktree/repository.ts";
import { findSnapshot } from "../worktree/snapshots/catalog.ts";
import { compare } from "../worktree/snapshots/compare.ts";
import { type Restoration, restore } from "../worktree/snapshots/restore.ts";
import { takeSnapshot } from "../worktree/snapshots/save.ts";
import type { Flow } from "./flow.ts";

/** Returns its id. */
export async function snapshotOf(workTree: string, message: string, env: Flow["supervisor"]["env"]): Promise<string> {
  return (await takeSnapshot({ by: WORKFLOW, message }, await openRepository(workTree, env))).id;
}

export async function diffSinceStart(flow: Flow, maxBytes: number): Promise<string> {
  const { repository, snapshot } = await open(flow.started.firstSnapshot ?? "none", flow);
  return (await compare(snapshot, undefined, maxBytes, repository)).patch;
}

export async function rollBackTo(id: string, flow: Flow): Promise<Restoration & { hasHeadMoved: boolean }> {
  const { repository, snapshot } = await open(id, flow);
  const note = { by: WORKFLOW, message: `Before workflow ${flow.id} was rolled back` };
  return { ...(await restore(snapshot, note, repository)), hasHeadMoved: snapshot.head !== repository.head };
}

async function open(id: string, { started, supervisor }: Flow) {
  const repository = await openRepository(started.workTree, supervisor.env);
  return { repository, snapshot: await findSnapshot(id, repository) };
}
