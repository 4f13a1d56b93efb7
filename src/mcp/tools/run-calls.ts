// What the tools of the `runs` toolset do.
import { toBridgeError } from "../../board/errors.ts";
import type { Run } from "../../board/run.ts";
import { quotedBlock } from "../../board/text.ts";
import { readArtifact } from "../../operations/artifacts.ts";
import { dispatchRun } from "../../operations/ask.ts";
import { type AskRequest, draftJob } from "../../operations/ask-request.ts";
import { awaitRun, cancelRun, noteCanceled, noteSeen } from "../../operations/await-run.ts";
import type { Bridge } from "../../operations/bridge.ts";
import { type AgentWish, chooseAgent } from "../../operations/choose-agent.ts";
import { providers } from "../../operations/providers.ts";
import { type QuotaRequest, quotas } from "../../operations/quota.ts";
import { listRuns, type RunFilter } from "../../operations/runs.ts";
import { quotaReply } from "../../present/quota.ts";
import type { Reply } from "../../present/reply.ts";
import { dispatchedReply, headline, outcomeReply } from "../../present/run.ts";
import { asRefusal } from "../../present/run-json.ts";
import { providersReply, runsReply } from "../../present/run-lists.ts";
import { HUNG_UP } from "../tool.ts";

export { installedAgents } from "../../operations/providers.ts";
export { showRunReply } from "../../present/run.ts";

/** With the work around it, a call stays under 30 s. Hosts give up after a minute or so. */
export const WAIT_SECONDS = 25;

/** With `signal` it waits. The run has its own supervisor, since a host may end its servers at any time. */
export async function start(bridge: Bridge, request: AskRequest & AgentWish, signal?: AbortSignal): Promise<Reply> {
  const run = await routed(request, bridge)
    .then((chosen) => dispatchRun(bridge, chosen))
    .catch((error) => Promise.reject(asRefusal(toBridgeError(error))));
  if (!signal) return dispatchedReply(run, bridge);
  const reply = await wait(bridge, run.id, signal);
  if (signal.aborted && signal.reason !== HUNG_UP)
    await noteCanceled(bridge, await cancelRun(bridge, run.id, "its caller gave up the call"));
  return reply;
}

/** A run's id as `session` names its agent. */
async function routed(request: AskRequest & AgentWish, bridge: Bridge): Promise<AskRequest> {
  const isNamed = request.agent !== undefined || request.session !== undefined;
  if (isNamed && !(request.agent && request.needs)) return request;
  return chooseAgent(request, bridge, async ({ agent, effort }) => {
    const chosen = { ...request, agent, effort: request.effort ?? effort };
    await draftJob(bridge, chosen);
    return chosen;
  });
}

export async function wait(bridge: Bridge, id: string, signal: AbortSignal): Promise<Reply> {
  const run = await awaitRun(bridge, id, { timeoutSeconds: WAIT_SECONDS, signal });
  // Whoever has stopped listening must not acknowledge anything.
  return outcome(signal.aborted ? run : await noteSeen(bridge, run), bridge);
}

async function outcome(run: Run, bridge: Bridge): Promise<Reply> {
  return { ...(await outcomeReply(run, bridge)), isFailure: run.end?.error !== undefined };
}

export async function cancel(bridge: Bridge, id: string): Promise<Reply> {
  return { parts: [headline(await noteCanceled(bridge, await cancelRun(bridge, id)))], json: () => null };
}

export async function list(bridge: Bridge, filter: RunFilter, limit: number): Promise<Reply> {
  return runsReply(await listRuns(bridge, filter, limit));
}

export async function listProviders(bridge: Bridge): Promise<Reply> {
  return providersReply(await providers(bridge));
}

export async function checkQuota(bridge: Bridge, request: QuotaRequest, signal: AbortSignal): Promise<Reply> {
  return quotaReply(await quotas(bridge, request, signal));
}

export async function read(bridge: Bridge, id: string, name: string, offset?: number): Promise<Reply> {
  const page = await readArtifact(bridge, id, name, offset);
  const { text, start, end, size } = page;
  return {
    parts: [`Bytes ${start} to ${end} of ${size}:`, quotedBlock(text)],
    more: end < size ? `For more, call again with offset ${end}.` : undefined,
    json: () => page,
  };
}
