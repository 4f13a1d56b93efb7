import { badInput } from "../base/input.ts";
import { checkpointReply, checkpointsReply } from "../features/guidance/checkpoint-replies.ts";
import {
  type CheckpointFilter,
  type CheckpointRequest,
  checkpoint,
  checkpoints,
} from "../features/guidance/checkpoints.ts";
import { acknowledgeGuidance, givenGuidance, readGuidance } from "../features/guidance/guidance.ts";
import { acknowledgedReply, guidanceReply, guidedReply, resetReply } from "../features/guidance/guidance-replies.ts";
import { type GuideRequest, guide } from "../features/guidance/guide.ts";
import { overview } from "../features/guidance/overview.ts";
import { overviewReply } from "../features/guidance/overview-reply.ts";
import { reset } from "../features/guidance/rounds.ts";
import type { Call } from "./command.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { readText, type TextOptions } from "./text-option.ts";

export type GuideOptions = GuideRequest & TextOptions & { question?: string[]; approve?: string[] };
export type CheckpointOptions = CheckpointRequest & TextOptions & { answer?: string[] };

export async function runGuide({ options, answer }: Call<GuideOptions>): Promise<void> {
  const directive = await readText(options, "directive");
  const request = { ...options, directive, questions: options.question, approvals: options.approve };
  await answer(async (context) => guidedReply(await guide(context, request), context));
}

export function runGuidance({ args: [action, ...rest], options, answer }: Call<ListOptions>): Promise<void> {
  const ids = rest.flat().flatMap((word) => word?.split(",").filter(Boolean) ?? []);
  if (action === "ack")
    return answer(async (context) => acknowledgedReply(await acknowledgeGuidance(context, ids), context));
  if (ids.length > 0) throw badInput("guidance list takes no id.", "Run `agentbridge show ID` to read one.");
  const limit = limitOf(options);
  return answer(async (context) =>
    guidanceReply(await readGuidance(context, limit), await givenGuidance(context, { ...options, limit }), context),
  );
}

export async function runCheckpoint({ options, answer }: Call<CheckpointOptions>): Promise<void> {
  const request = { ...options, answers: options.answer };
  for (const name of ["summary", "findings", "next", "blocker"] as const) request[name] = await readText(options, name);
  await answer(async (context) =>
    checkpointReply(await checkpoint(context, request), await readGuidance(context, limitOf(options)), context),
  );
}

export function runCheckpoints({ options, answer }: Call<CheckpointFilter>): Promise<void> {
  const filter = { ...options, limit: limitOf(options) };
  return answer(async (context) => checkpointsReply(await checkpoints(context, filter), context));
}

export function runOverview({ answer }: Call<object>): Promise<void> {
  return answer(async (context) => overviewReply(await overview(context), context));
}

export function runReset({ answer }: Call<object>): Promise<void> {
  return answer(async (context) => resetReply(await reset(context)));
}
