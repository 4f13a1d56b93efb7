import { HUMAN } from "../../base/names.ts";
import { LIST_LENGTH } from "../../base/text.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { dataReply } from "../../replies/reply.ts";
import type { Call } from "../../verbs/verb.ts";
import { checkpointJson, guidanceJson } from "../items/post-json.ts";
import { requirePost } from "../items/posts.ts";
import { eachJson } from "../items/task-json.ts";
import { checkpointReply, checkpointsReply } from "./checkpoint-replies.ts";
import { type CheckpointFilter, type CheckpointRequest, checkpoint, checkpoints } from "./checkpoints.ts";
import { acknowledgeGuidance, givenGuidance, readGuidance } from "./guidance.ts";
import { acknowledgedReply, guidanceReply, guidedReply, resetReply } from "./guidance-replies.ts";
import { type GuideRequest, guide } from "./guide.ts";
import { overview } from "./overview.ts";
import { overviewReply } from "./overview-reply.ts";
import { isAdvisor, noteAdvisor, reset } from "./rounds.ts";

export async function steer(context: Context, request: GuideRequest) {
  return guidedReply(await guide(context, request), context);
}

export async function giveGuidance(context: Context, request: GuideRequest) {
  const { post, voided } = await guide(context, request);
  return guidanceNamed((post ?? voided[0])?.id ?? "", context);
}

export async function withdrawGuidance(context: Context, { id, wake }: { id: string; wake: boolean }) {
  await guide(context, { withdraw: [id], wake });
  return guidanceNamed(id, context);
}

export async function listGuidance(context: Context, request: { all?: boolean; limit?: number }, { face }: Call) {
  const waiting = await readGuidance(context, request.limit);
  return guidanceReply(waiting, face === "cli" ? await givenGuidance(context, request) : undefined, context);
}

export async function listStanding(context: Context, request: { closed?: boolean; given?: boolean; limit?: number }) {
  const { closed, given, limit } = request;
  const isAuthors = given || closed || context.caller.actor.name === HUMAN;
  const { shown, total } = await (isAuthors
    ? givenGuidance(context, { all: closed, limit })
    : readGuidance(context, limit));
  return dataReply({ guidance: await eachJson(shown, (post) => guidanceJson(post, context)), total });
}

export async function acknowledgeSome(context: Context, { ids }: { ids?: string[] }) {
  return acknowledgedReply(await acknowledgeGuidance(context, ids), context);
}

export async function acknowledgeOne(context: Context, { id }: { id: string }) {
  await acknowledgeGuidance(context, [id]);
  return guidanceNamed(id, context);
}

async function guidanceNamed(id: string, context: Context) {
  return dataReply(await guidanceJson(await requirePost(context, id, ["guidance"], "guidance --all"), context));
}

export async function writeCheckpoint(context: Context, request: CheckpointRequest, { face, wantsData }: Call) {
  const post = await checkpoint(context, request);
  if (face === "http") return dataReply(await checkpointJson(post, context));
  return checkpointReply(post, await readGuidance(context, wantsData ? undefined : LIST_LENGTH), context);
}

export async function listCheckpoints(context: Context, filter: CheckpointFilter, call: Call) {
  await noteIfAdvisor(context, call);
  return checkpointsReply(await checkpoints(context, filter), context);
}

export async function showOverview(context: Context, _: object, call: Call) {
  await noteIfAdvisor(context, call);
  return overviewReply(await overview(context), context);
}

export async function closeRound(context: Context) {
  return resetReply(await reset(context));
}

/** Only an advisor has these as tools, but anybody may type the commands, and a dashboard reads them by itself. */
async function noteIfAdvisor(context: Context, { face }: Call): Promise<void> {
  if (face === "mcp" || (face === "cli" && isAdvisor(callerViewOf(context)))) await noteAdvisor(context);
}
