import { BridgeError } from "../../base/errors.ts";
import { badInput } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { isRunId, type Run } from "../../board/model/run.ts";
import type { Context } from "../../context/context.ts";
import { findRun } from "../../store/run-shards.ts";

/** The run with this id, in progress or past, in whichever project: anybody may check what a run has answered. */
export async function requireRun({ store }: Context, input: string): Promise<Run> {
  const id = input.trim().toLowerCase().replace(/^\d+$/, "run-$&");
  const next = "Run `agentbridge runs` to see them.";
  if (!isRunId(id)) throw badInput(`${quoted(input, 60)} is not a run's id. Those look like run-12.`, next);
  const run = await findRun(store, id);
  if (run) return run;
  throw new BridgeError("NOT_FOUND", `There is no ${id} on the board.`, next);
}
