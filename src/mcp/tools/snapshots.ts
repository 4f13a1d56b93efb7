import { createSnapshot, diffSnapshot, listSnapshots, rollBack } from "../../operations/snapshots.ts";
import { LIST_LENGTH } from "../../present/lists.ts";
import { createdReply, diffReply, rollbackReply, snapshotsReply, TEXT_PATCH_BYTES } from "../../present/snapshots.ts";
import { id, limit, list, type Tool, text, tool } from "../tool.ts";

export const SNAPSHOT_TOOLS: Record<string, Tool> = {
  create_snapshot: tool({
    description: "Save the work tree's files, untracked ones too, to roll back to.",
    input: { message: text },
    run: async ({ message }, bridge) => createdReply(await createSnapshot(bridge, message)),
  }),
  list_snapshots: tool({
    description: "List the snapshots.",
    input: { limit },
    isReadOnly: true,
    run: async ({ limit = LIST_LENGTH }, bridge) => snapshotsReply(await listSnapshots(bridge), limit),
  }),
  diff_snapshot: tool({
    description: "What has changed from a snapshot (default: the newest) to another (default: the work tree).",
    input: { id: id.optional(), to: id.optional() },
    isReadOnly: true,
    run: async ({ id, to }, bridge) =>
      diffReply(await diffSnapshot(bridge, { from: id, to, maxBytes: TEXT_PATCH_BYTES })),
  }),
  rollback_snapshot: tool({
    description: "Put the work tree, or only `files`, back as in a snapshot. What it replaces is snapshotted first.",
    input: { id, files: list },
    isDestructive: true,
    run: async ({ id, files }, bridge) => rollbackReply(await rollBack(bridge, id, files)),
  }),
};
