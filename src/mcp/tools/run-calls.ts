// What the tools of the `runs` toolset do.
import { toBridgeError } from "../../base/errors.ts";
import { quotedBlock } from "../../base/text.ts";
import type { Run } from "../../board/model/run.ts";
import type { Context } from "../../context/context.ts";
import { type QuotaRequest, quotas } from "../../features/limits/quota.ts";
import { quotaReply } from "../../features/limits/quota-replies.ts";
import { readArtifact } from "../../features/runs/artifacts.ts";
import { dispatchRun } from "../../features/runs/ask.ts";
import { type AskRequest, draftJob } from "../../features/runs/ask-request.ts";
import { awaitRun, cancelRun, noteCanceled, noteSeen } from "../../features/runs/await-run.ts";
import { type AgentRequest, chooseAgent } from "../../features/runs/choose-agent.ts";
import { providersReply, runsReply } from "../../features/runs/list-replies.ts";
import { asRefusal } from "../../features/runs/run-json.ts";
import { dispatchedReply, headline, outcomeReply } from "../../features/runs/run-replies.ts";
import { listRuns, type RunFilter } from "../../features/runs/runs.ts";
import { providers } from "../../features/team/providers.ts";
import type { Reply } from "../../replies/reply.ts";
import { HUNG_UP } from "../tool.ts";

export { showRunReply } from "../../features/runs/run-replies.ts";
export { installedAgents } from "../../features/team/providers.ts";

/** With the work around it, a call stays under 30 s. Hosts give up after a minute or so. */
export const WAIT_SECONDS = 25;

/** With `signal` it waits. The run has its own supervisor, since a host may end its servers at any time. */
export async function start(
  context: Context,
  request: AskRequest & AgentRequest,
  signal?: AbortSignal,
): Promise<Reply> {
  const run = await routed(request, context)
    .then((chosen) => dispatchRun(context, chosen))
    .catch((error) => Promise.reject(asRefusal(toBridgeError(error))));
  if (!signal) return dispatchedReply(run, context);
  const reply = await wait(context, run.id, signal);
  if (signal.aborted && signal.reason !== HUNG_UP)
    await noteCanceled(context, await cancelRun(context, run.id, "its caller gave up the call"));
  return reply;
}

/** A run's id as `session` names its agent. */
async function routed(request: AskRequest & AgentRequest, context: Context): Promise<AskRequest> {
  const isNamed = request.agent !== undefined || request.session !== undefined;
  if (isNamed && !(request.agent && request.needs)) return request;
  return chooseAgent(request, context, async ({ agent, effort }) => {
    const chosen = { ...request, agent, effort: request.effort ?? effort };
    await draftJob(context, chosen);
    return chosen;
  });
}

export async function wait(context: Context, id: string, signal: AbortSignal): Promise<Reply> {
  const run = await awaitRun(context, id, { timeoutSeconds: WAIT_SECONDS, signal });
  // Whoever has stopped listening must not acknowledge anything.
  return outcome(signal.aborted ? run : await noteSeen(context, run), context);
}

async function outcome(run: Run, context: Context): Promise<Reply> {
  return { ...(await outcomeReply(run, context)), isFailure: run.end?.error !== undefined };
}

export async function cancel(context: Context, id: string): Promise<Reply> {
  return { parts: [headline(await noteCanceled(context, await cancelRun(context, id)))], json: () => null };
}

export async function list(context: Context, filter: RunFilter, limit: number): Promise<Reply> {
  return runsReply(await listRuns(context, filter, limit));
}

export async function listProviders(context: Context): Promise<Reply> {
  return providersReply(await providers(context));
}

export async function checkQuota(context: Context, request: QuotaRequest, signal: AbortSignal): Promise<Reply> {
  return quotaReply(await quotas(context, request, signal));
}

export async function read(context: Context, id: string, name: string, offset?: number): Promise<Reply> {
  const page = await readArtifact(context, id, name, offset);
  const { text, start, end, size } = page;
  return {
    parts: [`Bytes ${start} to ${end} of ${size}:`, quotedBlock(text)],
    more: end < size ? `For more, call again with offset ${end}.` : undefined,
    json: () => page,
  };
}
