import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { cooldownOf, type Quota, quotaOf } from "../board/quota.ts";
import { badOption } from "../runs/job-permit.ts";
import { refreshQuota } from "../runs/read-quota.ts";
import { isRefusal, runnerOf } from "../runs/runner.ts";
import { asSupervisor, type Bridge, noteGlance } from "./bridge.ts";
import { checkRecipient } from "./introductions.ts";
import { isSandboxed } from "./outlook.ts";
import { installedAgents } from "./providers.ts";

export interface QuotaRequest {
  /** Without one, every installed agent. */
  agent?: string;
  account?: string;
  /** Starts no host. */
  isStored?: boolean;
}

export interface AgentQuota extends Quota {
  agent: string;
  account?: string;
  /** Where its host publishes it. Absent if nowhere. */
  reader?: string;
  /** Why the host could not be asked just now. */
  problem?: string;
  coolUntil?: string;
}

/** Asks the hosts that can be asked, and otherwise gives what they have last published. */
export async function quotas(bridge: Bridge, request: QuotaRequest, signal: AbortSignal): Promise<AgentQuota[]> {
  if (request.account !== undefined && request.agent === undefined)
    throw badOption("An account belongs to one agent.", "Name it: `agentbridge quota AGENT --account NAME`.");
  const names = request.agent === undefined ? await installedAgents(bridge) : [checkRecipient(request.agent, bridge)];
  const mayAsk = !request.isStored && !bridge.isReadOnly && !isSandboxed(bridge);
  // As the caller, since a supervisor would not make a board where there is none yet.
  const store = (reading: BoardEvent) => noteGlance(bridge, [reading]);
  const look = async (agent: string): Promise<AgentQuota> => {
    const runner = runnerOf(agent, bridge, undefined, request.account?.toLowerCase());
    if (isRefusal(runner))
      throw new BridgeError(runner.code, `${agent} has no quota to read, as ${runner.reason}.`, runner.next);
    const { account, launcher } = runner;
    const problem = mayAsk ? await refreshQuota(runner, asSupervisor(bridge, signal), store) : undefined;
    const [board, now] = [bridge.store.state, Date.now()];
    const quota = quotaOf(board, agent, account, now);
    const coolUntil = cooldownOf(board, agent, now);
    const isStale = quota.isStale || problem !== undefined;
    return { agent, account, ...quota, isStale, reader: launcher.quota?.source, problem, coolUntil };
  };
  return Promise.all(names.map(look));
}
