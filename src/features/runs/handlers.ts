import { toBridgeError } from "../../base/errors.ts";
import { quotedBlock } from "../../base/text.ts";
import { DAY, HOUR, isoTime, MINUTE } from "../../base/time.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { dataReply } from "../../replies/reply.ts";
import { filesTouched } from "../../runs/process/edits.ts";
import { type Call, HUNG_UP } from "../../verbs/verb.ts";
import { requireRun } from "../items/find-run.ts";
import { artifactsOf, keepRun, purgeRuns, readArtifact } from "./artifacts.ts";
import { dispatchRun } from "./ask.ts";
import type { AskRequest } from "./ask-request.ts";
import { draftJob } from "./ask-request.ts";
import { awaitRun, cancelRun, noteCanceled, noteSeen } from "./await-run.ts";
import type { AgentRequest } from "./choose-agent.ts";
import { chooseAgent } from "./choose-agent.ts";
import { psReply, purgedReply, runsReply, statsJson, statsReply } from "./list-replies.ts";
import { asRefusal, resultJson, runDetailsJson } from "./run-json.ts";
import { dispatchedReply, headline, outcomeReply, showRunReply } from "./run-replies.ts";
import type { RunFilter } from "./runs.ts";
import { listRuns, liveRuns, measuredSessions, showRun } from "./runs.ts";
import { stats, statsOverTime } from "./stats.ts";

/** With the work around it, a tool call stays under 30 s. Hosts give up after a minute or so. */
export const WAIT_SECONDS = 25;

type Request = Omit<AskRequest, "prompt"> & { prompt?: string };
type Named = { id: string };

/** The run has its own supervisor, since a host may end its servers at any time. */
export async function askAgent(context: Context, request: Request & AgentRequest & { dispatch?: boolean }, call: Call) {
  const run = await routed({ prompt: "", ...request, isUnwatched: request.dispatch }, context)
    .then((chosen) => dispatchRun(context, chosen))
    .catch(refuse);
  if (request.dispatch) return dispatchedReply(run, context);
  const reply = await waitBriefly(context, run, call);
  if (call.signal.aborted && call.signal.reason !== HUNG_UP)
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

export async function startRun(context: Context, request: Request) {
  const run = await dispatchRun(context, { prompt: "", ...request, isUnwatched: true }).catch(refuse);
  // Not through `showRun`, which would be the receipt for an answer that has come meanwhile.
  return dataReply(await runDetailsJson({ run, children: [], totalUsage: {}, artifacts: [], isKept: false }, context));
}

export async function continueRun(context: Context, { id, ...request }: Request & Named) {
  return startRun(context, { ...request, session: (await requireRun(context, id)).id });
}

function refuse(error: unknown): never {
  throw asRefusal(toBridgeError(error));
}

export async function waitBriefly(context: Context, { id }: Named, { signal }: Call): Promise<Reply> {
  const run = await awaitRun(context, id, { timeoutSeconds: WAIT_SECONDS, signal });
  // Whoever has stopped listening must not acknowledge anything.
  const seen = signal.aborted ? run : await noteSeen(context, run);
  return { ...(await outcomeReply(seen, context)), isFailure: seen.end?.error !== undefined };
}

export async function showDetails(
  context: Context,
  request: Named & { full?: boolean; wait?: number },
  { signal }: Call,
) {
  if (request.wait) await awaitRun(context, request.id, { timeoutSeconds: request.wait, signal });
  // Whoever has stopped listening must not acknowledge anything.
  signal.throwIfAborted();
  return showRunReply(context, request.id, request);
}

export async function showResult(context: Context, { id }: Named) {
  return dataReply(await resultJson((await showRun(context, id)).run, context));
}

export async function cancel(context: Context, { id }: Named): Promise<Reply> {
  const run = await cancelRun(context, id);
  return { parts: [headline(await noteCanceled(context, run))], json: () => resultJson(run, context) };
}

export async function cancelAndShow(context: Context, { id }: Named) {
  return showRunReply(context, (await cancelRun(context, id)).id, {});
}

export async function list(context: Context, filter: RunFilter & { limit?: number }) {
  return runsReply(await listRuns(context, filter, filter.limit));
}

export async function listLive(context: Context) {
  return psReply(await liveRuns(context), measuredSessions(context), context.config.context);
}

export async function keep(context: Context, id: string, kept: boolean): Promise<Reply> {
  const { id: runId } = await keepRun(context, id, kept);
  return { parts: [`A purge now ${kept ? "spares" : "takes"} the files of ${runId}.`], json: () => ({ runId, kept }) };
}

export async function purge(context: Context, request: { days: number; dryRun?: boolean }) {
  return purgedReply(await purgeRuns(context, request), request.dryRun);
}

export async function changedFiles(context: Context, { id }: Named) {
  return dataReply({ files: await filesTouched(context, await requireRun(context, id)) });
}

export async function listArtifacts(context: Context, { id }: Named) {
  const artifacts = artifactsOf(context, (await requireRun(context, id)).id);
  return dataReply({
    artifacts: artifacts.map(({ name, path, bytes }) => ({ name, path, bytes })),
    total: artifacts.length,
  });
}

export async function read(context: Context, request: Named & { name: string; offset?: number }): Promise<Reply> {
  const page = await readArtifact(context, request.id, request.name, request.offset);
  const { text, start, end, size } = page;
  return {
    parts: [`Bytes ${start} to ${end} of ${size}:`, quotedBlock(text)],
    more: end < size ? `For more, call again with offset ${end}.` : undefined,
    json: () => page,
  };
}

export async function showStats(context: Context, filter: RunFilter) {
  return statsReply(await stats(context, filter), context.config.context);
}

export async function showStatsOverTime(
  context: Context,
  request: RunFilter & { period: "hour" | "day"; offset: number },
) {
  const found = await statsOverTime(context, request, request.period === "day" ? DAY : HOUR, request.offset * MINUTE);
  const periods = found.periods.map((one) => ({ start: isoTime(one.start), ...statsJson(one) }));
  return dataReply({ ...statsJson(found), periods });
}
