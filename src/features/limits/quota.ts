import { BridgeError } from "../../base/errors.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { cooldownOf, type Quota, quotaOf } from "../../board/runs/quota.ts";
import { type Context, isSandboxed, noteGlance } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { asSupervisor } from "../../context/supervisor.ts";
import { refreshQuota } from "../../runs/read-quota.ts";
import { badOption } from "../../runs/rights/refusal.ts";
import { isRefusal, runnerOf } from "../../runs/rights/runner.ts";
import { installedAgents } from "../team/providers.ts";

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
export async function quotas(context: Context, request: QuotaRequest, signal: AbortSignal): Promise<AgentQuota[]> {
  if (request.account !== undefined && request.agent === undefined)
    throw badOption("An account belongs to one agent.", "Name it: `agentbridge quota AGENT --account NAME`.");
  const names = request.agent === undefined ? await installedAgents(context) : [checkRecipient(request.agent, context)];
  const mayAsk = !request.isStored && !context.isReadOnly && !isSandboxed(context);
  // As the caller, since a supervisor would not make a board where there is none yet.
  const store = (reading: BoardEvent) => noteGlance(context, [reading]);
  const look = async (agent: string): Promise<AgentQuota> => {
    const runner = runnerOf(agent, context, undefined, request.account?.toLowerCase());
    if (isRefusal(runner))
      throw new BridgeError(runner.code, `${agent} has no quota to read, as ${runner.reason}.`, runner.next);
    const { account, launcher } = runner;
    const problem = mayAsk ? await refreshQuota(runner, asSupervisor(context, signal), store) : undefined;
    const [board, now] = [context.store.state, Date.now()];
    const quota = quotaOf(board, agent, account, now);
    const coolUntil = cooldownOf(board, agent, now);
    const isStale = quota.isStale || problem !== undefined;
    return { agent, account, ...quota, isStale, reader: launcher.quota?.source, problem, coolUntil };
  };
  return Promise.all(names.map(look));
}
