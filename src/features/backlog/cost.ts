import { timeOf } from "../../base/time.ts";
import type { Budget } from "../../board/model/run.ts";
import { tokensOf } from "../../board/model/usage.ts";
import { type Context, callerViewOf } from "../../context/context.ts";
import { dataReply, type Reply } from "../../replies/reply.ts";
import type { Shape } from "../../results/named.ts";
import { allowanceOf } from "../../settings/limits.ts";
import { requireTask } from "../items/find.ts";
import { costsOf } from "../report/costs.ts";

export async function showCost(context: Context, { id }: { id: string }): Promise<Reply<Shape<"TaskCost">>> {
  const task = await requireTask(context, id, callerViewOf(context));
  const costs = await costsOf(context, timeOf(task.createdAt), [task]);
  const { budget, spent } = allowanceOf(task, context.paths) ?? {};
  return dataReply({
    ...costs.of(task),
    budget: budget ? figuresOf(budget) : null,
    spent: spent ? figuresOf({ ...spent, costUsd: spent.usage.costUsd, tokens: tokensOf(spent.usage) }) : null,
  });
}

function figuresOf({ costUsd, tokens, seconds }: Budget) {
  return { costUsd: costUsd ?? null, tokens: tokens ?? null, seconds: seconds ?? null };
}
