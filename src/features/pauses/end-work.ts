// Ends our background work, for `uninstall`.
import { existsSync, rmSync } from "node:fs";
import { noting } from "../../base/faults.ts";
import { LOST_AFTER } from "../../base/time.ts";
import { ALL } from "../../board/model/post.ts";
import { type Context, connect, withContext } from "../../context/context.ts";
import { plan } from "../../delivery/plan.ts";
import { isTimed } from "../../delivery/step.ts";
import { liveTickets, ticketsFolder } from "../../delivery/waiting/tickets.ts";
import { type Env, pathsOf } from "../../settings/paths.ts";
import { savePauses } from "../../settings/pauses.ts";
import { boardViewOf } from "../../store/board-store.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { sleep } from "../../system/files.ts";
import { stateOf } from "../../system/process-table.ts";
import { cancelRun } from "../runs/await-run.ts";
import { runsAtWork, untilNone } from "./pause.ts";

export interface Ended {
  runs: string[];
  /** Work was left over, which the next command would otherwise have launched. */
  isPaused: boolean;
}

/** A board or settings that cannot be read are no reason to leave the hosts wired. */
export async function endWork(env: Env, cwd: string, dryRun = false): Promise<Ended> {
  const paths = pathsOf(env);
  const waiters = [...liveTickets(paths).values()].map(({ waiter }) => waiter);
  // This way it starts no courier and registers nothing.
  const request = { via: "cli", cwd, isReadOnly: true } as const;
  const ended = existsSync(paths.data)
    ? await withContext(
        connect(env, () => {}),
        request,
        (context) => endRuns(context, dryRun),
      ).catch(noting("ending the runs"))
    : undefined;
  if (!dryRun) {
    rmSync(ticketsFolder(paths), { recursive: true, force: true });
    const deadline = steadyNow() + LOST_AFTER;
    while (waiters.some((waiter) => stateOf(waiter) !== "dead") && steadyNow() < deadline) await sleep(50);
  }
  return ended ?? { runs: [], isPaused: false };
}

async function endRuns(context: Context, dryRun: boolean): Promise<Ended> {
  const { store, paths } = context;
  const begun = () => [...store.state.runs.values()].filter(({ machine, unattended }) => !machine && !unattended);
  const runs = begun().map(({ id }) => id);
  const isPaused =
    runs.length > 0 || plan(boardViewOf(store), context).some((step) => isTimed(step) || step.kind === "launch");
  if (dryRun || !isPaused) return { runs, isPaused };
  savePauses(new Map([[ALL, "stopped"]]), paths);
  await untilNone(
    () => runsAtWork(store.state).filter(({ job }) => !job || !store.state.tasks.get(job.task)?.step),
    context,
  );
  // What is left would keep its process while it waits: asks, workflows, and runs in the queue.
  const writer = { ...context, isReadOnly: false };
  await Promise.all(
    begun().map(({ id }) => cancelRun(writer, id, "agentbridge was uninstalled").catch(noting(`ending ${id}`))),
  );
  return { runs, isPaused };
}
