import type { Context } from "../../context/context.ts";
import { planReply, workflowReply } from "../../features/workflows/replies.ts";
import { handOver, prepareWorkflow, startWorkflow } from "../../features/workflows/start.ts";
import { awaitWorkflow } from "../../features/workflows/workflows.ts";
import type { Reply } from "../../replies/reply.ts";
import { WAIT_SECONDS } from "./run-calls.ts";

interface Arguments {
  workflow: string;
  task?: string;
  inputs?: Record<string, unknown>;
  dry_run?: boolean;
  detach?: boolean;
  snapshots?: boolean;
  auto_rollback?: boolean;
  contract_format?: "json" | "toon";
}

export async function start(context: Context, args: Arguments, signal: AbortSignal): Promise<Reply> {
  const startedAt = Date.now();
  const inputs = Object.fromEntries(
    Object.entries(args.inputs ?? {}).map(([name, value]) => [name, [value].flat().map(String)]),
  );
  const request = { ...args, inputs, autoRollback: args.auto_rollback, contractFormat: args.contract_format };
  const prepared = await prepareWorkflow(context, request);
  if (args.dry_run) return planReply(prepared);
  const begun = await startWorkflow(context, prepared);
  await handOver(context, begun);
  return wait(context, begun.id, signal, args.detach ? 0 : WAIT_SECONDS - (Date.now() - startedAt) / 1000);
}

export async function wait(context: Context, id: string, signal: AbortSignal, seconds = WAIT_SECONDS): Promise<Reply> {
  const reply = await workflowReply(await awaitWorkflow(context, id, seconds, signal), context);
  return reply.next?.startsWith("agentbridge wait") ? { ...reply, next: `agentbridge workflow show ${id}` } : reply;
}
