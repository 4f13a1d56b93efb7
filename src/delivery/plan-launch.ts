import { timeOf } from "../base/time.ts";
import { byUrgency, type Hold, handsOverWork, type Task } from "../board/model/task.ts";
import { type BoardView, levelFor, workTreeOf } from "../board/model/view.ts";
import { cooldownOf } from "../board/runs/quota.ts";
import { hasRoomFor } from "../board/runs/run-rules.ts";
import { runLimits, type Settings } from "../settings/config.ts";
import { nextAllowedAt } from "../settings/hourly-count.ts";
import { hold, type Item, type Step } from "./step.ts";

/** The run for items that no open session will take, or the limit that stands in its way. */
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
  const items = ready.filter((item) => !isSpent(item) && !isTooDeep(item)).sort((a, b) => byUrgency(a.about, b.about));
  const [first] = items;
  if (!first) return steps;

  const coolAt = timeOf(cooldownOf(board, agent, now));
  const freeAt = nextAllowedAt("launches", paths, launchesPerHour);
  if (coolAt > now || freeAt > now) {
    const why: Hold =
      coolAt > now
        ? { reason: "cooldown", detail: `${agent} has hit its provider's rate limit (wake.cooldownMinutes)` }
        : {
            reason: "hourly_limit",
            detail: `the limit of ${launchesPerHour} launches an hour is reached (wake.launchesPerHour)`,
          };
    const at = Math.max(coolAt, freeAt);
    // A cap of zero never lifts, so no courier is to wait for that.
    const waits: Step[] = Number.isFinite(at) ? [{ kind: "wait", at, items }] : [];
    return [...steps, ...hold(items, why), ...waits];
  }

  // Whoever ends a run looks at the outbox again.
  if (!hasRoomFor({ agent }, board, runLimits(config)))
    return [...steps, { kind: "wait", at: Number.POSITIVE_INFINITY, items }];

  const permissions = levelFor(first.about, first.notice.kind);
  const workTree = workTreeOf(first.about, board);
  const fits = ({ about: task, notice }: Item<Task>) =>
    levelFor(task, notice.kind) === permissions && workTreeOf(task, board) === workTree;
  const { project } = first.about;
  // Runs are kept apart by project, so without one there is no run, whatever folder the journal names.
  const batch = { agent, project, workTree: project ? workTree : undefined, permissions, items: items.filter(fits) };
  return [...steps, { kind: "launch", at: 0, batch }];
}
