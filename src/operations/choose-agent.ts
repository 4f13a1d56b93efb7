import { BridgeError, isBridgeError } from "../board/errors.ts";
import { toName } from "../board/input.ts";
import { quoted } from "../board/text.ts";
import { FEATURES, type Feature } from "../hosts/launchers/launcher.ts";
import { badOption } from "../runs/job-permit.ts";
import { isRefusal, runnerOf } from "../runs/runner.ts";
import { readRoutes, routesPath } from "../settings/routes.ts";
import type { Bridge } from "./bridge.ts";
import { providers } from "./providers.ts";

export interface AgentWish {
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
  wish: AgentWish,
  bridge: Bridge,
  attempt: (choice: Choice) => Promise<Result>,
): Promise<Result> {
  const needs = (wish.needs ?? []).map((need) => need.trim().toLowerCase().replace(/[ _]/g, "-"));
  const unknown = needs.find((need) => !NEEDS.includes(need));
  if (unknown !== undefined) throw badOption(`${quoted(unknown, 60)} is no need.`, `Choose from: ${NEEDS.join(", ")}.`);
  const tryOut = async (choice: Choice) => {
    checkNeeds(choice.agent, needs, bridge);
    return attempt(choice);
  };
  if (wish.agent) return tryOut({ agent: wish.agent });

  const { routes = [], defaultProvider } = readRoutes(bridge.paths);
  const route = routes.find(({ phase }) => phase.toLowerCase() === wish.phase?.toLowerCase());
  if (route) return tryOut({ agent: route.provider, effort: route.reasoningEffort });

  const fitting = new Map<string, Result>();
  const refusals: string[] = [];
  const installed = (await providers(bridge)).filter(({ isInstalled }) => isInstalled).map(({ name }) => name);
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
  const what = wish.phase ? ` the phase ${quoted(wish.phase, 80)}` : "";
  const next = `Name an agent, or give ${routesPath(bridge.paths)} a route or a "defaultProvider".`;
  if (fitting.size > 1)
    throw new BridgeError("AMBIGUOUS", `Several agents fit${what}: ${[...fitting.keys()].join(", ")}.`, next);
  throw badOption(
    `No installed agent fits${what}. ${[...new Set(refusals)].slice(0, 8).join(" ")}`.trim(),
    "Run `agentbridge providers`.",
  );
}

function checkNeeds(route: string, needs: string[], bridge: Bridge): void {
  const agent = toName(route.split(/[@:]/)[0] ?? "") ?? "";
  const runner = runnerOf(agent, bridge);
  if (isRefusal(runner)) return;
  const { launcher } = runner;
  for (const need of needs) {
    const lack = need === "sandbox" ? !launcher.hasSandbox && "Choose another agent." : launcher.lacks[need as Feature];
    if (lack) throw badOption(`${agent} lacks ${need}.`, lack);
  }
}
