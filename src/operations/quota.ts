import { BridgeError } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { type Context, isContext, isQuotaWindow, type QuotaWindow } from "../board/meters.ts";
import { type Quota, quotaOf } from "../board/quota.ts";
import { MINUTE } from "../board/time.ts";
import { isWorthNoting } from "../runs/gauge.ts";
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

/** An unchanged reading is stored again this often, so that it stays fresh. */
const RESTATE_AFTER = 15 * MINUTE;

/** Asks the hosts that can be asked, and otherwise gives what they have last published. */
export async function quotas(bridge: Bridge, request: QuotaRequest, signal: AbortSignal): Promise<AgentQuota[]> {
  if (request.account !== undefined && request.agent === undefined)
    throw badOption("An account belongs to one agent.", "Name it: `agentbridge quota AGENT --account NAME`.");
  const names = request.agent === undefined ? await installedAgents(bridge) : [checkRecipient(request.agent, bridge)];
  const mayAsk = !request.isStored && !bridge.isReadOnly && !isSandboxed(bridge);
  const look = async (agent: string): Promise<AgentQuota> => {
    const runner = runnerOf(agent, bridge, undefined, request.account?.toLowerCase());
    if (isRefusal(runner))
      throw new BridgeError(runner.code, `${agent} has no quota to read, as ${runner.reason}.`, runner.next);
    const { account, launcher } = runner;
    const problem = mayAsk ? await refreshQuota(runner, asSupervisor(bridge, signal)) : undefined;
    const [board, now] = [bridge.store.state, Date.now()];
    const quota = quotaOf(board, agent, account, now);
    const coolUntil = [board.agents.get(agent)?.coolUntil].find((time) => Date.parse(time ?? "") > now);
    const isStale = quota.isStale || problem !== undefined;
    return { agent, account, ...quota, isStale, reader: launcher.quota?.source, problem, coolUntil };
  };
  return Promise.all(names.map(look));
}

export interface Meters {
  account?: string;
  windows: QuotaWindow[];
  context?: Context;
}

/** Stores what a host has told its status line about the caller's session, where that is news. */
export function noteMeters(bridge: Bridge, { account, context, ...meters }: Meters): Promise<void> {
  const board = bridge.store.state;
  const { name: agent, session = "" } = bridge.caller.actor;
  const windows = meters.windows.filter(isQuotaWindow);
  const { readings } = quotaOf(board, agent, account, Date.now());
  const known = board.sessions.get(session);
  const isMeasured = context && isContext(context) && known && isWorthNoting(context, known.context);
  const isNews = ({ name, usedPercent, resetsAt }: QuotaWindow) => {
    const old = readings.find((one) => one.name === name);
    if (!old) return !(Date.parse(resetsAt ?? "") <= Date.now());
    // An idle window repeats what it heard long ago, and use only grows until a reset.
    if (old.resetsAt !== resetsAt) return Date.parse(resetsAt ?? "") > Date.parse(old.resetsAt ?? "");
    const isAtWork = context !== undefined && context.tokens !== known?.context?.tokens;
    const isDue = usedPercent >= old.usedPercent && isAtWork && Date.now() - Date.parse(old.at) > RESTATE_AFTER;
    return Math.floor(usedPercent) > Math.floor(old.usedPercent) || isDue;
  };
  const news = windows.filter(isNews);
  const events: BoardEvent[] = [];
  if (news.length > 0) events.push({ type: "quota.read", agent, account, source: "its status line", windows: news });
  if (isMeasured) events.push({ type: "session.measured", session, context });
  return noteGlance(bridge, events);
}
