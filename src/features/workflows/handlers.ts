import { suggest } from "../../base/suggestion.ts";
import type { Context } from "../../context/context.ts";
import { refuseAllButPerson } from "../../context/own-terminal.ts";
import type { Reply } from "../../replies/reply.ts";
import type { Call } from "../../verbs/verb.ts";
import { WAIT_SECONDS } from "../runs/handlers.ts";
import { listingReply, planReply, workflowReply } from "./replies.ts";
import { resumeWorkflow } from "./resume.ts";
import { type Begun, handOver, prepareWorkflow, startWorkflow, type WorkflowRequest } from "./start.ts";
import { awaitWorkflow, cancelWorkflow, listWorkflows, showWorkflow } from "./workflows.ts";

type Named = { id: string };

export async function list(context: Context, request: { all?: boolean; limit?: number }) {
  return listingReply(await listWorkflows(context, request), request.limit);
}

export async function show(context: Context, { id, full }: Named & { full?: boolean }) {
  return workflowReply(await showWorkflow(context, id), context, { full });
}

export async function cancel(context: Context, { id }: Named) {
  return workflowReply(await cancelWorkflow(context, id), context);
}

export async function start(context: Context, request: WorkflowRequest) {
  return detach(await startWorkflow(context, await prepareWorkflow(context, request)), context);
}

export async function resume(context: Context, { id }: Named) {
  return detach(await resumeWorkflow(context, id), context);
}

export async function allowCommands(context: Context, { id, commands }: Named & { commands: string[] }) {
  refuseAllButPerson(context, "what a workflow may run");
  return detach(await resumeWorkflow(context, id, commands), context);
}

async function detach(begun: Begun, context: Context) {
  await handOver(context, begun);
  return show(context, begun);
}

export async function startAndWait(
  context: Context,
  request: WorkflowRequest & { dryRun?: boolean; detach?: boolean },
  { signal }: Call,
): Promise<Reply> {
  const startedAt = Date.now();
  const prepared = await prepareWorkflow(context, request);
  if (request.dryRun) return planReply(prepared);
  const begun = await startWorkflow(context, prepared);
  await handOver(context, begun);
  return waitUpTo(request.detach ? 0 : WAIT_SECONDS - (Date.now() - startedAt) / 1000, begun.id, context, signal);
}

export function waitBriefly(context: Context, { id }: Named, { signal }: Call): Promise<Reply> {
  return waitUpTo(WAIT_SECONDS, id, context, signal);
}

async function waitUpTo(seconds: number, id: string, context: Context, signal: AbortSignal): Promise<Reply> {
  const seen = await awaitWorkflow(context, id, seconds, signal);
  const reply = await workflowReply(seen, context);
  const next = reply.next?.verb === "wait" ? suggest("workflow show", id) : reply.next;
  return { ...reply, next, isFailure: seen.task.status === "failed" || seen.task.status === "canceled" };
}
