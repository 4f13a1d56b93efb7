import { badInput } from "../board/input.ts";
import { createSnapshot, diffSnapshot, listSnapshots, removeSnapshot, rollBack } from "../operations/snapshots.ts";
import {
  createdReply,
  diffReply,
  removedReply,
  rollbackReply,
  snapshotsReply,
  TEXT_PATCH_BYTES,
} from "../present/snapshots.ts";
import type { Call } from "./command.ts";
import { limitOf } from "./list-limit.ts";

export interface SnapshotOptions {
  message?: string;
  limit?: number;
  files?: string[];
}

export function runSnapshot({
  args: [action = "list", id, to],
  options,
  answer,
}: Call<SnapshotOptions>): Promise<void> {
  const misfit = (problem: string) => badInput(`snapshot ${action} ${problem}.`, "Run `agentbridge snapshot --help`.");
  if (options.message !== undefined && action !== "create") throw misfit("takes no --message");
  if (options.limit !== undefined && action !== "list") throw misfit("takes no --limit");
  if (options.files !== undefined && action !== "rollback") throw misfit("takes no --files");
  if (action === "diff") {
    const maxBytes = options.json ? undefined : TEXT_PATCH_BYTES;
    return answer(async (bridge) => diffReply(await diffSnapshot(bridge, { from: id, to, maxBytes })));
  }
  if (action === "create" || action === "list") {
    if (id !== undefined)
      throw misfit(`takes no argument${action === "create" ? ": a text goes after --message" : ""}`);
    return answer(async (bridge) =>
      action === "create"
        ? createdReply(await createSnapshot(bridge, options.message))
        : snapshotsReply(await listSnapshots(bridge), limitOf(options)),
    );
  }
  if (id === undefined || to !== undefined) {
    throw badInput(`snapshot ${action} takes one id.`, "Run `agentbridge snapshot list` to see them.");
  }
  return answer(async (bridge) =>
    action === "rollback"
      ? rollbackReply(await rollBack(bridge, id, options.files))
      : removedReply(await removeSnapshot(bridge, id)),
  );
}
