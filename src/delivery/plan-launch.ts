import { timeOf } from "../base/time.ts";
import type { Board } from "../board/model/board.ts";
import { getsWorktree, mustLand } from "../board/model/landing.ts";
import { isRunId } from "../board/model/run.ts";
import { needsRun, type RunOptions, routeFor } from "../board/model/run-options.ts";
import { byUrgency, type Hold, handsOverWork, type Task } from "../board/model/task.ts";
import { type BoardView, levelFor, workTreeOf } from "../board/model/view.ts";
import { byTurn } from "../board/runs/queue.ts";
import { cooldownOf } from "../board/runs/quota.ts";
import { fallbacksFor, isOtherAccount } from "../runs/fallback.ts";
import type { Config, Settings } from "../settings/config.ts";
import { nextAllowedAt } from "../settings/hourly-count.ts";
import { endOfDay } from "../settings/spending.ts";
import { limitFinder } from "./plan-limits.ts";
import { type Batch, hold, type Item, type Step, waitingItem } from "./step.ts";

/** The runs for items that no open session will take, or the limit that stands in their way. Their turn is another matter. */
export function planLaunch(agent: string, ready: Item<Task>[], { board, now }: BoardView, settings: Settings): Step[] {
  const { config, paths } = settings;
  const { launchesPerChain, launchesPerHour, maxDepth } = config.wake;
  const isSpent = ({ notice }: Item<Task>) => (board.chains.get(notice.chain ?? "") ?? 0) >= launchesPerChain;
  const isTooDeep = (item: Item<Task>) =>
    !isSpent(item) && handsOverWork(item.notice.kind) && (item.about.depth ?? 0) >= maxDepth;
  const steps = [
    ...hold(ready.filter(isSpent), {
      reason: "chain_limit",
      detail: `agents have woken each other ${launchesPerChain} times in a row (wake.launchesPerChain)`,
    }),
    ...hold(ready.filter(isTooDeep), {
      reason: "chain_limit",
      detail: `woken agents have handed work on ${maxDepth} times over (wake.maxDepth)`,
    }),
  ];
  const limitOf = limitFinder(settings);
  const allowed: Item<Task>[] = [];
  const limited = new Map<Hold, Item<Task>[]>();
  for (const item of ready.filter((item) => !isSpent(item) && !isTooDeep(item))) {
    const limit = limitOf(item);
    if (limit && !limited.has(limit)) limited.set(limit, []);
    ((limit && limited.get(limit)) ?? allowed).push(item);
  }
  for (const [limit, items] of limited)
    steps.push(...heldUntil(limit.reason === "daily_budget" ? endOfDay(now) : Number.POSITIVE_INFINITY, items, limit));

  const coolAt = timeOf(cooldownOf(board, agent, now));
  const freeAt = allowed.length > 0 ? nextAllowedAt("launches", paths, launchesPerHour) : 0;
  // The limit that ends last is the one to name, unless the cooldown hands the task on.
  const isCooling = (item: Item<Task>) =>
    isUnderCooldown(item, config) && (coolAt >= freeAt || fallbacksFor(item.about, "RATE_LIMITED", config).length > 0);
  const cooling = coolAt > now ? allowed.filter(isCooling) : [];
  const items = allowed.filter((item) => !cooling.includes(item));
  const cooldown = `${agent} has hit its provider's rate limit (wake.cooldownMinutes)`;
  steps.push(...heldUntil(Math.max(coolAt, freeAt), cooling, { reason: "cooldown", detail: cooldown }));
  if (freeAt > now) return [...steps, ...heldUntil(freeAt, items, hourlyHold(config))];

  const [first] = items.filter((item) => !hasRunToItself(item)).sort((a, b) => byTurn(waitingItem(a), waitingItem(b)));
  const leaders = [...items.filter(hasRunToItself), ...(first ? [first] : [])];
  return [
    ...steps,
    ...leaders.map((leader): Step => ({ kind: "launch", at: 0, batch: batchOf(leader, items, board) })),
  ];
}

export function hourlyHold({ wake }: Config): Hold {
  const detail = `the limit of ${wake.launchesPerHour} launches an hour is reached (wake.launchesPerHour)`;
  return { reason: "hourly_limit", detail };
}

/** There is one woken run at a time for a name in a checkout, and any number that are asked or have a worktree. */
export function hasRunToItself(item: Item<Task>): boolean {
  return isAskedAgain(item) || optionsFor(item)?.wantsWorktree === true;
}

/** Whether the task has come back to the agent that it was asked of, on this machine. */
export function isAskedAgain({ about, notice }: Item<Task>): boolean {
  return isRunId(about.lastAsk) && handsOverWork(notice.kind);
}

/** A cooldown holds back no ask, and says nothing of another account. */
function isUnderCooldown(item: Item<Task>, config: Config): boolean {
  const route = routeFor(optionsFor(item), item.notice.to ?? "");
  return !isAskedAgain(item) && !isOtherAccount(route, config);
}

function heldUntil(at: number, items: Item[], why: Hold): Step[] {
  // A cap of zero never lifts, and neither does a pause by itself, so no process is to wait for those.
  const waits: Step[] = items.length > 0 && Number.isFinite(at) ? [{ kind: "wait", at, items }] : [];
  return [...hold(items, why), ...waits];
}

function batchOf(leader: Item<Task>, ready: Item<Task>[], board: Board): Batch {
  const { about: task, notice } = leader;
  const permissions = levelFor(task, notice.kind);
  const workTree = workTreeOf(task, board);
  const isAlone = (item: Item<Task>) => isAskedAgain(item) || optionsFor(item) !== undefined;
  const fits = (item: Item<Task>) =>
    !isAlone(item) &&
    levelFor(item.about, item.notice.kind) === permissions &&
    workTreeOf(item.about, board) === workTree;
  return {
    agent: notice.to ?? "",
    project: task.project,
    // Runs are kept apart by project, so without one there is no run, whatever folder the journal names.
    workTree: task.project ? workTree : undefined,
    permissions,
    options: optionsFor(leader),
    isReview: (notice.kind === "review" && mustLand(task)) || undefined,
    lastAsk: isAskedAgain(leader) ? task.lastAsk : undefined,
    items: isAlone(leader) ? [leader] : ready.filter(fits).sort((a, b) => byUrgency(a.about, b.about)),
  };
}

/** The options are for the work. A reviewer has its own model and no budget, but has to see what was handed in. */
function optionsFor({ about: task, notice: { kind, to } }: Item<Task>): RunOptions | undefined {
  const { options } = task;
  if (!handsOverWork(kind)) return kind === "review" && mustLand(task) ? { wantsWorktree: true } : undefined;
  if (getsWorktree(task)) return { ...options, wantsWorktree: true };
  return needsRun(options, to ?? "") ? options : undefined;
}
