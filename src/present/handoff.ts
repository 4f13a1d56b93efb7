import { namedTasks } from "../board/dependencies.ts";
import { count, quotedBlock } from "../board/text.ts";
import type { Bridge } from "../operations/bridge.ts";
import { type HandoffRequest, handoff } from "../operations/handoff.ts";
import { outlook } from "../operations/outlook.ts";
import type { Reply } from "./reply.ts";
import { dispatchedReply } from "./run.ts";
import { taskJson } from "./task-json.ts";

/** As JSON, it is the task or the new run, with the `brief`. */
export async function handoffReply(bridge: Bridge, request: HandoffRequest): Promise<Reply> {
  const { to, brief, tasks, run } = await handoff(bridge, request);
  const size = `with a brief of ${count(brief.length, "character")}`;
  if (run) {
    const { parts, next, json } = dispatchedReply(run, bridge);
    return {
      parts: [`Handed the conversation to ${to}, ${size}.`, ...parts],
      next,
      json: async () => ({ ...((await json()) as object), brief }),
    };
  }
  const [first] = tasks;
  if (!first)
    return {
      parts: [`Nothing was moved. ${to} would get:`, quotedBlock(brief)],
      json: () => ({ dryRun: true, to, brief }),
    };
  const ids = tasks.map(({ id }) => id);
  return {
    parts: [`Handed ${namedTasks(ids)} to ${to}, ${size}.`, (await outlook(first, bridge))?.text ?? []].flat(),
    next: first.from === bridge.caller.actor.name ? `agentbridge wait ${first.id}` : "agentbridge inbox",
    json: async () => ({ ...(await taskJson(first, bridge)), brief, taskIds: ids }),
  };
}
