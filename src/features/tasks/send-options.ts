// Refuses run options that the assignee could not honour, before the task is stored.

import { HUMAN } from "../../base/names.ts";
import type { Route } from "../../board/model/run.ts";
import { needsRun, optionsIn, type RunOptions } from "../../board/model/run-options.ts";
import type { Level } from "../../board/model/task.ts";
import { workTreeOf } from "../../board/model/view.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { locate } from "../../context/locate.ts";
import { badOption, refusalError } from "../../runs/rights/refusal.ts";
import { isRefusal, runnerOf } from "../../runs/rights/runner.ts";
import { shapeFor } from "../../runs/rights/shape.ts";
import { routesOf } from "../items/routes.ts";
import { type OptionsRequest, optionsFrom } from "../items/run-options.ts";

export function optionsToSend(
  request: OptionsRequest & { skill?: string },
  { to, permissions }: { to: string | null; permissions: Level },
  context: Context,
): RunOptions | undefined {
  const { model, account, fallback, fallbackOn } = request;
  const common = optionsFrom(request);
  if (to === HUMAN) throw badOption("The person is not run, and so takes no run options.", "Leave them out.");
  if (to === null && (request.skill === undefined || model || account || fallback?.length || fallbackOn?.length))
    throw badOption("These run options need an agent to be run.", "Name one with --to.");

  const first = to === null ? undefined : { agent: to, model, account: account?.toLowerCase() };
  const { routes, fallbackOn: codes } = first ? routesOf(first, { fallback, fallbackOn }, context) : {};
  const hasFallback = Boolean(fallback?.length || fallbackOn?.length);
  const options = optionsIn({ ...common, routes, fallbackOn: hasFallback ? codes : undefined });
  if (!options) return undefined;
  if (needsRun(options, to ?? "")) checkPlace(options, context);
  for (const route of routes ?? []) checkRoute(route, options, permissions, context);
  return options;
}

function checkPlace({ wantsWorktree }: RunOptions, context: Context): void {
  const { project, board, isShared } = callerViewOf(context);
  if (project === null) {
    const next = "Send it from a project, or use `agentbridge dispatch`.";
    throw badOption("A task outside any project starts no run, and so takes no run options.", next);
  }
  if (!context.config.wake.enabled && !isShared)
    throw badOption("Run options and --land need a run, and wake.enabled is off.", "Use `agentbridge dispatch`.");
  const folder = workTreeOf({ project }, board) ?? context.location.folder;
  if (wantsWorktree && !board.projects.get(project)?.machine && !locate(folder).repository)
    throw badOption(`${folder} is in no git repository, which --worktree needs.`, "Leave it out, or run `git init`.");
}

function checkRoute(route: Route, options: RunOptions, level: Level, context: Context): void {
  const { agent } = route;
  if (route.minRemainingPercent)
    throw badOption(`A sent task cannot hold ${agent} to a share of its quota.`, "Use `agentbridge dispatch`.");
  if (options.routes?.find((other) => other.agent === agent) !== route)
    throw badOption(
      `${agent} is named twice, and a sent task is handed only to another name.`,
      "Use `agentbridge dispatch`.",
    );
  if (!needsRun(options, agent)) return;
  const runner = runnerOf(agent, context, undefined, route.account);
  // Another machine of the team may have the agent, or the account.
  if (isRefusal(runner) && context.store.isShared) return;
  const shape = isRefusal(runner) ? runner : shapeFor(runner, { options, route }, level);
  if (isRefusal(shape)) throw refusalError(agent, shape);
}
