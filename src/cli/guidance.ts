import { badInput } from "../board/input.ts";
import { type CheckpointFilter, type CheckpointRequest, checkpoint, checkpoints } from "../operations/checkpoints.ts";
import { acknowledgeGuidance, givenGuidance, readGuidance } from "../operations/guidance.ts";
import { type GuideRequest, guide } from "../operations/guide.ts";
import { overview } from "../operations/overview.ts";
import { reset } from "../operations/rounds.ts";
import { checkpointReply, checkpointsReply } from "../present/checkpoints.ts";
import { acknowledgedReply, guidanceReply, guidedReply, resetReply } from "../present/guidance.ts";
import { overviewReply } from "../present/overview.ts";
import type { Call } from "./command.ts";
import { type ListOptions, limitOf } from "./list-limit.ts";
import { readText, type TextOptions } from "./text-option.ts";

export type GuideOptions = GuideRequest & TextOptions & { question?: string[]; approve?: string[] };
export type CheckpointOptions = CheckpointRequest & TextOptions & { answer?: string[] };

export async function runGuide({ options, answer }: Call<GuideOptions>): Promise<void> {
  const directive = await readText(options, "directive");
  const request = { ...options, directive, questions: options.question, approvals: options.approve };
  await answer(async (bridge) => guidedReply(await guide(bridge, request), bridge));
}

export function runGuidance({ args: [action, ...rest], options, answer }: Call<ListOptions>): Promise<void> {
  const ids = rest.flat().flatMap((word) => word?.split(",").filter(Boolean) ?? []);
  if (action === "ack")
    return answer(async (bridge) => acknowledgedReply(await acknowledgeGuidance(bridge, ids), bridge));
  if (ids.length > 0) throw badInput("guidance list takes no id.", "Run `agentbridge show ID` to read one.");
  const limit = limitOf(options);
  return answer(async (bridge) =>
    guidanceReply(await readGuidance(bridge, limit), await givenGuidance(bridge, { ...options, limit }), bridge),
  );
}

export async function runCheckpoint({ options, answer }: Call<CheckpointOptions>): Promise<void> {
  const request = { ...options, answers: options.answer };
  for (const name of ["summary", "findings", "next", "blocker"] as const) request[name] = await readText(options, name);
  await answer(async (bridge) =>
    checkpointReply(await checkpoint(bridge, request), await readGuidance(bridge, limitOf(options)), bridge),
  );
}

export function runCheckpoints({ options, answer }: Call<CheckpointFilter>): Promise<void> {
  const filter = { ...options, limit: limitOf(options) };
  return answer(async (bridge) => checkpointsReply(await checkpoints(bridge, filter), bridge));
}

export function runOverview({ answer }: Call<object>): Promise<void> {
  return answer(async (bridge) => overviewReply(await overview(bridge), bridge));
}

export function runReset({ answer }: Call<object>): Promise<void> {
  return answer(async (bridge) => resetReply(await reset(bridge)));
}
