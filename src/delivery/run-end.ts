import { type Run, taskInPlay } from "../board/board.ts";
import type { BoardEvent } from "../board/events.ts";
import { findNotice } from "../board/evolve-delivery.ts";
import type { World } from "../board/situation.ts";
import { type Hold, isClaimable, type Task } from "../board/task.ts";
import { oneLine, shorten } from "../board/text.ts";
import { isoTime, MINUTE, SECOND } from "../board/time.ts";
import type { Config } from "../settings/config.ts";

export interface Outcome {
  /** Completes the sentence "The run …". */
  ending: string;
  output: string;
  logPath?: string;
  denied?: string[];
  isRateLimited?: boolean;
}

/** The pause before the second launch. It grows fourfold each time. */
const FIRST_BACKOFF = 2 * SECOND;
const MAX_BACKOFF = 10 * MINUTE;
const MAX_DENIALS = 50;

/** What follows from a run's end. Its exit code proves nothing: only what it did on the board counts. */
export function endOfRun(id: string, outcome: Outcome, world: World, config: Config): BoardEvent[] {
  const run = world.board.runs.get(id);
  if (!run) return [];
  const unfinished = [...unacknowledged(run, outcome, world, config), ...givenBack(run, outcome, world)];
  // A run that got its work done may merely have been talking about rate limits.
  const isCooling = outcome.isRateLimited && (unfinished.length > 0 || hasLeftUnclaimed(run, world));
  const coolUntil = isCooling ? isoTime(world.now + config.wake.cooldownMinutes * MINUTE) : undefined;
  return [
    ...denials(run, outcome, world),
    ...unfinished,
    { type: "run.ended", run: id, summary: outcome.ending, coolUntil },
  ];
}

function hasLeftUnclaimed({ agent, items }: Run, { board }: World): boolean {
  return items
    .flatMap(({ task }) => board.tasks.get(task) ?? [])
    .some((task) => task.to === agent && isClaimable(task));
}

function unacknowledged(run: Run, { ending, output }: Outcome, { board, now }: World, config: Config): BoardEvent[] {
  const lastWords = output ? `: ${shorten(oneLine(output.slice(-300)), 300)}` : "";
  const detail = `${run.id} ${ending} without taking it${lastWords}`;
  return run.items.flatMap((item): BoardEvent[] => {
    const task = taskInPlay(board, item.task);
    const notice = task && findNotice(task, item);
    if (!notice) return [];
    const launches = notice.launches ?? 1;
    const attempt = { type: "delivery.attempted", ...item, channel: "launch", detail } as const;
    if (launches >= config.wake.launchesPerItem)
      return [{ ...attempt, outcome: "failed", hold: { reason: "exhausted", detail } }];
    const hold: Hold = {
      reason: "backoff",
      detail,
      until: isoTime(now + Math.min(FIRST_BACKOFF * 4 ** (launches - 1), MAX_BACKOFF)),
    };
    return [{ ...attempt, outcome: "retry_wait", hold }];
  });
}

function givenBack(run: Run, { ending, output, logPath }: Outcome, { board }: World): BoardEvent[] {
  const isInHand = ({ id, status, holder, notices }: Task) => {
    // An answer that it has not seen yet will launch the next run.
    if (status !== "working" || notices.some(({ kind }) => kind === "answer")) return false;
    return (
      holder?.session === run.id ||
      (holder?.parked && run.items.some((item) => item.task === id && item.to === holder.name))
    );
  };
  const body = [
    `The run of ${run.agent} (${run.id}) ${ending} before finishing the task.`,
    logPath ? `Its log is ${logPath}` : [],
    output ? `Its last output:\n${output}` : [],
  ];
  return board.tasks
    .where(({ status }) => status === "working")
    .filter(isInHand)
    .map(({ id, abandoned }) => ({
      type: "task.changed",
      task: id,
      action: "abandon",
      status: abandoned ? "failed" : "pending",
      body: body.flat().join("\n"),
      wake: true,
    }));
}

function denials(run: Run, { denied = [] }: Outcome, { board }: World): BoardEvent[] {
  if (denied.length === 0) return [];
  const calls = denied.slice(0, MAX_DENIALS).map((call) => shorten(call, 300));
  const body = [`The run of ${run.agent} (${run.id}) was denied these calls:`, ...calls].join("\n");
  const ids = new Set(run.items.map(({ task }) => task).filter((id) => board.tasks.has(id)));
  return [...ids].map((task) => ({ type: "task.noted", task, kind: "denied", body }));
}
