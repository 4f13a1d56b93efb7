import { BridgeError, isBridgeError } from "../../base/errors.ts";
import { toName } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import { FEATURES, type Feature } from "../../hosts/launch/launcher.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { isRefusal, runnerOf } from "../../runs/rights/runner.ts";
import { readRoutes, routesPath } from "../../settings/routes.ts";
import { providers } from "../team/providers.ts";

export interface AgentRequest {
  /** With or without a model. */
  agent?: string;
  phase?: string;
  needs?: string[];
}

interface Choice {
  agent: string;
  effort?: string;
}

/** Every agent has the first, since we check schemas ourselves. */
const NEEDS = ["structured-output", "sandbox", ...FEATURES];

/**
 * The agent that is named; else that of the phase's route, or the default one; else the only installed one that fits.
 * `attempt` refuses an agent that cannot do the rest of what is asked.
 */
export async function chooseAgent<Result>(
  request: AgentRequest,
  context: Context,
  attempt: (choice: Choice) => Promise<Result>,
): Promise<Result> {
  const needs = (request.needs ?? []).map((need) => need.trim().toLowerCase().replace(/[ _]/g, "-"));
  const unknown = needs.find((need) => !NEEDS.includes(need));
  if (unknown !== undefined) throw badOption(`${quoted(unknown, 60)} is no need.`, `Choose from: ${NEEDS.join(", ")}.`);
  const tryOut = async (choice: Choice) => {
    checkNeeds(choice.agent, needs, context);
    return attempt(choice);
  };
  if (request.agent) return tryOut({ agent: request.agent });

  const { routes = [], defaultProvider } = readRoutes(context.paths);
  const route = routes.find(({ phase }) => phase.toLowerCase() === request.phase?.toLowerCase());
  if (route) return tryOut({ agent: route.provider, effort: route.reasoningEffort });

  const fitting = new Map<string, Result>();
  const refusals: string[] = [];
  const installed = (await providers(context)).filter(({ isInstalled }) => isInstalled).map(({ name }) => name);
  for (const agent of new Set([defaultProvider ?? [], installed].flat())) {
    try {
      fitting.set(agent, await tryOut({ agent }));
      if (agent === defaultProvider) break;
    } catch (error) {
      // A default that lacks a feature gives way. One that is misspelt, or a level above the ceiling, must be heard of.
      if (!isBridgeError(error) || !["BAD_OPTION", "NOT_INSTALLED"].includes(error.code)) throw error;
      refusals.push(error.message);
    }
  }
  const [only] = fitting.values();
  if (fitting.size === 1) return only as Result;
  const what = request.phase ? ` the phase ${quoted(request.phase, 80)}` : "";
  const next = `Name an agent, or give ${routesPath(context.paths)} a route or a "defaultProvider".`;
  if (fitting.size > 1)
    throw new BridgeError("AMBIGUOUS", `Several agents fit${what}: ${[...fitting.keys()].join(", ")}.`, next);
  throw badOption(
    `No installed agent fits${what}. ${[...new Set(refusals)].slice(0, 8).join(" ")}`.trim(),
    "Run `agentbridge providers`.",
  );
}

function checkNeeds(route: string, needs: string[], context: Context): void {
  const agent = toName(route.split(/[@:]/)[0] ?? "") ?? "";
  const runner = runnerOf(agent, context);
  if (isRefusal(runner)) return;
  const { launcher } = runner;
  for (const need of needs) {
    const lack = need === "sandbox" ? !launcher.hasSandbox && "Choose another agent." : launcher.lacks[need as Feature];
    if (lack) throw badOption(`${agent} lacks ${need}.`, lack);
  }
}
