import type { Bridge } from "../../operations/bridge.ts";
import { handOver, prepareWorkflow, startWorkflow } from "../../operations/workflow-start.ts";
import { awaitWorkflow } from "../../operations/workflows.ts";
import type { Reply } from "../../present/reply.ts";
import { planReply, workflowReply } from "../../present/workflow.ts";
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

export async function start(bridge: Bridge, args: Arguments, signal: AbortSignal): Promise<Reply> {
  const startedAt = Date.now();
  const inputs = Object.fromEntries(
    Object.entries(args.inputs ?? {}).map(([name, value]) => [name, [value].flat().map(String)]),
  );
  const request = { ...args, inputs, autoRollback: args.auto_rollback, contractFormat: args.contract_format };
  const prepared = await prepareWorkflow(bridge, request);
  if (args.dry_run) return planReply(prepared);
  const begun = await startWorkflow(bridge, prepared);
  await handOver(bridge, begun);
  return wait(bridge, begun.id, signal, args.detach ? 0 : WAIT_SECONDS - (Date.now() - startedAt) / 1000);
}

export async function wait(bridge: Bridge, id: string, signal: AbortSignal, seconds = WAIT_SECONDS): Promise<Reply> {
  const reply = await workflowReply(await awaitWorkflow(bridge, id, seconds, signal), bridge);
  return reply.next?.startsWith("agentbridge wait") ? { ...reply, next: `agentbridge workflow show ${id}` } : reply;
}
