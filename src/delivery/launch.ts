import { join, relative } from "node:path";
import { LIFTED } from "../board/inbox/attempt-wording.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Job, Run } from "../board/model/run.ts";
import { type Hold, handsOverWork, lowerOf, type Task } from "../board/model/task.ts";
import { type BoardView, workTreeOf } from "../board/model/view.ts";
import { isAsked, runForAnswer } from "../runs/by-answer.ts";
import { fallbacksFor } from "../runs/fallback.ts";
import type { Track } from "../runs/loop.ts";
import { type Permit, permit } from "../runs/rights/permit.ts";
import { forFolder } from "../runs/rights/project-environment.ts";
import { isRefusal, type Refusal } from "../runs/rights/runner.ts";
import { countOne } from "../settings/hourly-count.ts";
import { wholeText } from "../store/board-store.ts";
import { findRun } from "../store/run-shards.ts";
import { thisProcess } from "../system/process-table.ts";
import { launchAttempts, runForBoard } from "./by-board.ts";
import type { Courier } from "./courier.ts";
import { plan } from "./plan.ts";
import { type Batch, type Item, refOf, type Step } from "./step.ts";

interface Started {
  id: string;
  batch: Batch;
  /** An asked run gets one for each agent that it tries, and counts its own launches. */
  woken?: { permit: Permit; uncount(): void };
}

/** Takes a launch if it is still due. The commit that starts the run is what keeps a second courier from doing so. */
export async function launch(due: Extract<Step, { kind: "launch" }>, anyCourier: Courier, track: Track): Promise<void> {
  const { agent, workTree, lastAsk } = due.batch;
  const isDue = (fresh: Batch) => fresh.agent === agent && fresh.workTree === workTree && fresh.lastAsk === lastAsk;
  const courier = await forFolder(workTree, anyCourier);
  const again = await askedAgain(due.batch, courier);
  let started: Started | undefined;
  let refused: { items: Item<Task>[]; refusal: Refusal } | undefined;
  try {
    await courier.record((view) => {
      started?.woken?.uncount();
      started = refused = undefined;
      const batch = plan(view, courier)
        .flatMap((step) => (step.kind === "launch" ? step.batch : []))
        .find(isDue);
      if (!batch) return [];
      const id = `run-${courier.store.position.seq + 1}`;
      const run = newRun(id, batch, view);
      if (again) {
        started = { id, batch };
        // One that waits for quota keeps no place meanwhile.
        const admission: BoardEvent[] = again.job.quotaWaitSeconds ? [] : [{ type: "run.admitted", run: id }];
        return [{ type: "run.started", run: { ...run, ...again } }, ...admission];
      }
      const allowed = lastAsk ? NO_RECORD : permit(batch, courier);
      if (isRefusal(allowed)) {
        refused = { items: batch.items, refusal: allowed };
        return holdEvents(batch.items, { reason: "unavailable", detail: allowed.reason });
      }
      const uncount = countOne("launches", courier.paths, courier.config.wake.launchesPerHour);
      if (!uncount) return [];
      started = { id, batch, woken: { permit: allowed, uncount } };
      return [{ type: "run.started", run }, ...launchAttempts(run, "dispatching")];
    });
  } catch (error) {
    started?.woken?.uncount();
    throw error;
  }
  if (refused) await passOn(refused.items, refused.refusal, courier);
  const run = started && courier.store.state.runs.get(started.id);
  if (isAsked(run)) track(runForAnswer(run, { isRepeat: true }, anyCourier));
  else if (run && started?.woken)
    track(runForBoard({ run, ...started.woken, items: started.batch.items }, courier, track));
}

const NO_RECORD: Refusal = { code: "NOT_FOUND", reason: "the record of how it was asked is gone", next: "Ask anew." };

/** What makes a new run do the job of the last one. Its supervisor checks it as it does any job. */
async function askedAgain({ lastAsk, items, permissions, options }: Batch, courier: Courier) {
  const { store, config } = courier;
  const earlier = lastAsk === undefined ? undefined : await findRun(store, lastAsk);
  if (!isAsked(earlier) || earlier.job.task !== items[0]?.about.id) return undefined;
  const { systemPrompt, schema, ...rest } = earlier.job;
  const job: Job<string> = {
    ...rest,
    budget: items[0].about.options?.budget,
    systemPrompt: systemPrompt && (await wholeText(store, systemPrompt)),
    schema: schema && (await wholeText(store, schema)),
  };
  // The task has followed its project if that has moved, and has been given another checkout if its own has gone.
  const workTree = (earlier.project && workTreeOf(items[0].about, store.state)) || earlier.workTree;
  job.cwd = join(workTree, relative(earlier.workTree, job.cwd));
  job.wantsWorktree ||= options?.wantsWorktree;
  const level = lowerOf(permissions, config.ceiling);
  // A failed check or a conflict goes to the conversation that knows the code.
  const { about: task } = items[0];
  const id =
    task.thread?.findLast(({ kind }) => kind !== "comment")?.kind === "return" ? earlier.conversation : undefined;
  const resumed = id && { ...job, session: { id } };
  if (
    resumed &&
    !isRefusal(
      permit({ agent: task.to ?? "", workTree, permissions: level, job: resumed }, courier, { isRepeat: true }),
    )
  )
    job.session = resumed.session;
  const queuedAt = items[0].notice.seq;
  return { job, workTree, permissions: level, items: [], options: undefined, queued: true, queuedAt } satisfies Partial<
    Run<string>
  >;
}

async function passOn(items: Item<Task>[], { code }: Refusal, courier: Courier): Promise<void> {
  if (code !== "NOT_INSTALLED" && code !== "BAD_OPTION") return;
  if (items.some(({ about }) => fallbacksFor(about, code, courier.config).length > 0))
    await (await import("./fall-back.ts")).fallBack(items, code, courier);
}

function newRun(
  id: string,
  { agent, project, workTree, permissions, options, isReview, items }: Batch,
  { board }: BoardView,
): Run<never> {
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
    options,
    isReview,
    chain,
    depth,
    items: items.map(refOf),
    supervisor: thisProcess(),
  };
}

export function liftEvents(items: Item[]): BoardEvent[] {
  const attempt = { channel: "launch", outcome: "retry_wait", detail: LIFTED } as const;
  return items.map((item) => ({ type: "delivery.attempted", ...refOf(item), ...attempt }));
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
