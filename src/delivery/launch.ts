import type { BoardEvent } from "../board/model/events.ts";
import type { Run } from "../board/model/run.ts";
import { type Hold, handsOverWork, type Task } from "../board/model/task.ts";
import type { BoardView } from "../board/model/view.ts";
import { permit } from "../runs/rights/permit.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import { countOne } from "../settings/hourly-count.ts";
import { thisProcess } from "../system/process-table.ts";
import type { Courier, Track } from "./courier.ts";
import { plan } from "./plan.ts";
import { type Batch, type Item, refOf, type Step } from "./step.ts";
import { carryOut, launchAttempts, type WokenRun } from "./woken-run.ts";

/** Takes a launch if it is still due. The commit that starts the run is what keeps a second courier from doing so. */
export async function launch(due: Extract<Step, { kind: "launch" }>, anyCourier: Courier, track: Track): Promise<void> {
  const { agent, workTree } = due.batch;
  const courier = await forFolder(workTree, anyCourier);
  let started: (WokenRun & { uncount(): void }) | undefined;
  try {
    await courier.record((view) => {
      started?.uncount();
      started = undefined;
      const batch = plan(view, courier)
        .flatMap((step) => (step.kind === "launch" ? step.batch : []))
        .find((fresh) => fresh.agent === agent && fresh.workTree === workTree);
      if (!batch) return [];
      const allowed = permit(batch, courier);
      if (typeof allowed === "string") return holdEvents(batch.items, { reason: "unavailable", detail: allowed });
      const uncount = countOne("launches", courier.paths, courier.config.wake.launchesPerHour);
      if (!uncount) return [];

      const run = newRun(`run-${courier.store.position.seq + 1}`, batch, view);
      started = { run, permit: allowed, items: batch.items, uncount };
      return [{ type: "run.started", run }, ...launchAttempts(run, "dispatching")];
    });
  } catch (error) {
    started?.uncount();
    throw error;
  }
  if (started) track(carryOut(started, courier, track));
}

function newRun(id: string, { agent, project, workTree, permissions, items }: Batch, { board }: BoardView): Run<never> {
  // It continues whichever chain has the least left, so that joining two chains cannot lengthen either.
  const used = (chain: string) => board.chains.get(chain) ?? 0;
  const [chain = id] = items.flatMap(({ notice }) => notice.chain ?? []).sort((a, b) => used(b) - used(a));
  // Whoever answers or reviews is no further from the person than the task's sender was.
  const depthFor = ({ about: task, notice }: Item<Task>) => (task.depth ?? 0) + Number(handsOverWork(notice.kind));
  const depth = items.reduce((deepest, item) => Math.max(deepest, depthFor(item)), 1);
  return {
    id,
    agent,
    project: project ?? "",
    workTree: workTree ?? "",
    permissions,
    chain,
    depth,
    items: items.map(refOf),
    supervisor: thisProcess(),
  };
}

export function holdEvents(items: Item[], hold: Hold): BoardEvent[] {
  const outcome = hold.reason === "unavailable" || hold.reason === "chain_limit" ? "failed" : "retry_wait";
  return items.map((item) => ({
    type: "delivery.attempted",
    ...refOf(item),
    channel: hold.reason === "wake_limit" ? "wake" : "launch",
    outcome,
    detail: hold.detail,
    hold,
  }));
}
