import { badInput } from "../base/input.ts";
import {
  createdReply,
  diffReply,
  removedReply,
  rollbackReply,
  snapshotsReply,
  TEXT_PATCH_BYTES,
} from "../features/snapshots/replies.ts";
import {
  createSnapshot,
  diffSnapshot,
  listSnapshots,
  removeSnapshot,
  rollBack,
} from "../features/snapshots/snapshots.ts";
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
    return answer(async (context) => diffReply(await diffSnapshot(context, { from: id, to, maxBytes })));
  }
  if (action === "create" || action === "list") {
    if (id !== undefined)
      throw misfit(`takes no argument${action === "create" ? ": a text goes after --message" : ""}`);
    return answer(async (context) =>
      action === "create"
        ? createdReply(await createSnapshot(context, options.message))
        : snapshotsReply(await listSnapshots(context), limitOf(options)),
    );
  }
  if (id === undefined || to !== undefined) {
    throw badInput(`snapshot ${action} takes one id.`, "Run `agentbridge snapshot list` to see them.");
  }
  return answer(async (context) =>
    action === "rollback"
      ? rollbackReply(await rollBack(context, id, options.files))
      : removedReply(await removeSnapshot(context, id)),
  );
}
