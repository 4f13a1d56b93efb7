// Who is asked, who falls in, and how much quota each must have.

import { HUMAN } from "../../base/names.ts";
import { quoted } from "../../base/text.ts";
import { WEEK_SECONDS } from "../../base/time.ts";
import { type Job, type Route, RUN_ERROR_CODES, type RunErrorCode } from "../../board/model/run.ts";
import { USUAL_FALLBACK_ON } from "../../board/model/run-options.ts";
import type { Context } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { fallbacksOf } from "../../runs/fallback.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { runnerOf, switchesAccount } from "../../runs/rights/runner.ts";
import { amount, oneOf } from "./option-values.ts";
import type { OptionsRequest } from "./run-options.ts";

export interface RouteRequest extends Pick<OptionsRequest, "fallback" | "fallbackOn"> {
  /** For each route that does not have its own. */
  minRemainingPercent?: number;
  waitForQuota?: boolean;
  maxQuotaWaitSeconds?: number;
}

const MAX_FALLBACKS = 10;
/** Long enough for a window of five hours to reset. */
const QUOTA_WAIT_SECONDS = 6 * 3600;

/** `agent[@percent][:model]`. `flag` is `--model`. */
export function routeOf(input: string, flag: string | undefined, context: Context): Route {
  // A model's own name may have colons and at signs.
  const [head = "", model = flag] = input.trim().split(/:(.*)/s);
  const [name = "", percent] = head.split(/@(.*)/s);
  if (flag !== undefined && model !== flag) {
    throw badOption(`Both ${quoted(input, 80)} and --model name a model.`, "Leave one of them out.");
  }
  if (flag === undefined && /@([1-9]\d?|100)%?$/.test(model ?? "")) {
    const next = "Write it like codex@20:MODEL. If the model really has that name, give it with --model.";
    throw badOption(`In ${quoted(input, 80)}, the share of the quota comes after the model.`, next);
  }
  const agent = checkRecipient(name, context);
  if (agent === HUMAN) throw badOption("The person cannot be run.", "Run `agentbridge send human '…'`.");
  const least =
    percent === undefined ? undefined : /^\d+(\.\d+)?%?$/.test(percent) ? Number.parseFloat(percent) : Number.NaN;
  return { agent, model, minRemainingPercent: checkPercent(least, `What follows the @ in ${quoted(input, 80)}`) };
}

export function routesOf(
  first: Route,
  request: RouteRequest & { session?: string; continue?: boolean },
  context: Context,
): Pick<Job, "routes" | "fallbackOn" | "quotaWaitSeconds"> {
  const { fallback = [], fallbackOn } = request;
  if (fallback.length > MAX_FALLBACKS) throw badOption(`The limit is ${MAX_FALLBACKS} fallbacks.`, "Name fewer.");
  if (fallbackOn && fallback.length === 0 && fallbacksOf(first.agent, undefined, context.config).length === 0)
    throw badOption("--fallback-on has no agent to fall back to.", "Add --fallback.");
  if (fallback.length > 0 && (request.session !== undefined || request.continue)) {
    throw badOption(
      "Another agent cannot continue this session.",
      "Leave out --fallback, or use `agentbridge handoff`.",
    );
  }
  const longest = amount(request.maxQuotaWaitSeconds, "--max-quota-wait", WEEK_SECONDS);
  const quotaWaitSeconds = longest ?? (request.waitForQuota ? QUOTA_WAIT_SECONDS : undefined);
  const routes = [first, ...fallback.map((input) => fallbackOf(input, first, context))];
  // Waiting with no threshold at all means waiting for any quota.
  const isImplied = quotaWaitSeconds !== undefined && routes.every((route) => !route.minRemainingPercent);
  const usual = checkPercent(request.minRemainingPercent, "--min-remaining-percent") ?? (isImplied ? 1 : undefined);
  // Whoever cancels a run wants no other in its place.
  const codes = RUN_ERROR_CODES.filter((code) => code !== "ABORTED");
  return {
    routes: routes.map((route) => ({
      ...route,
      minRemainingPercent: (route.minRemainingPercent ?? usual) || undefined,
    })),
    fallbackOn: (fallbackOn ?? USUAL_FALLBACK_ON).map(
      (code): RunErrorCode => oneOf(code, codes, "code to fall back on"),
    ),
    quotaWaitSeconds,
  };
}

function fallbackOf(input: string, first: Route, context: Context): Route {
  const route = routeOf(input, undefined, context);
  if (route.agent === first.agent) return { ...route, account: first.account };
  if (!switchesAccount(runnerOf(first.agent, context, undefined, first.account), runnerOf(route.agent, context)))
    return route;
  throw badOption(
    `${route.agent} is the same host as ${first.agent} under another account, and no limit is got round that way.`,
    "Fall back on another host.",
  );
}

function checkPercent(value: number | undefined, what: string): number | undefined {
  if (value === undefined || (value >= 0 && value <= 100)) return value;
  throw badOption(
    `${what} must be a percentage from 0 to 100.`,
    "It is the share of the quota that must be left, as in codex@20.",
  );
}
