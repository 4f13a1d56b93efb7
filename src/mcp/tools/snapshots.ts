import { LIST_LENGTH } from "../../features/items/list-replies.ts";
import {
  createdReply,
  diffReply,
  rollbackReply,
  snapshotsReply,
  TEXT_PATCH_BYTES,
} from "../../features/snapshots/replies.ts";
import { createSnapshot, diffSnapshot, listSnapshots, rollBack } from "../../features/snapshots/snapshots.ts";
import { id, limit, list, type Tool, text, tool } from "../tool.ts";

export const SNAPSHOT_TOOLS: Record<string, Tool> = {
  create_snapshot: tool({
    description: "Save the work tree's files, untracked ones too, to roll back to.",
    input: { message: text },
    run: async ({ message }, context) => createdReply(await createSnapshot(context, message)),
  }),
  list_snapshots: tool({
    description: "List the snapshots.",
    input: { limit },
    isReadOnly: true,
    run: async ({ limit = LIST_LENGTH }, context) => snapshotsReply(await listSnapshots(context), limit),
  }),
  diff_snapshot: tool({
    description: "What has changed from a snapshot (default: the newest) to another (default: the work tree).",
    input: { id: id.optional(), to: id.optional() },
    isReadOnly: true,
    run: async ({ id, to }, context) =>
      diffReply(await diffSnapshot(context, { from: id, to, maxBytes: TEXT_PATCH_BYTES })),
  }),
  rollback_snapshot: tool({
    description: "Put the work tree, or only `files`, back as in a snapshot. What it replaces is snapshotted first.",
    input: { id, files: list },
    isDestructive: true,
    run: async ({ id, files }, context) => rollbackReply(await rollBack(context, id, files)),
  }),
};
