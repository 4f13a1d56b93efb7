import type { Context } from "../../context/context.ts";
import type { Call } from "../../verbs/verb.ts";
import { createdReply, diffReply, removedReply, rollbackReply, snapshotsReply, TEXT_PATCH_BYTES } from "./replies.ts";
import { createSnapshot, diffSnapshot, listSnapshots, removeSnapshot, rollBack } from "./snapshots.ts";

export async function list(context: Context, { limit }: { limit?: number }) {
  return snapshotsReply(await listSnapshots(context), limit);
}

export async function create(context: Context, { message }: { message?: string }) {
  return createdReply(await createSnapshot(context, message));
}

export async function diff(context: Context, { id, to }: { id?: string; to?: string }, { wantsData }: Call) {
  return diffReply(await diffSnapshot(context, { from: id, to, maxBytes: wantsData ? undefined : TEXT_PATCH_BYTES }));
}

export async function rollback(context: Context, { id, files }: { id: string; files?: string[] }) {
  return rollbackReply(await rollBack(context, id, files));
}

export async function remove(context: Context, { id }: { id: string }) {
  return removedReply(await removeSnapshot(context, id));
}
