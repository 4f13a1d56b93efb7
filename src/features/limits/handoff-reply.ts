import { suggest } from "../../base/suggestion.ts";
import { count, quotedBlock } from "../../base/text.ts";
import { namedTasks } from "../../board/inbox/dependencies.ts";
import type { Context } from "../../context/context.ts";
import type { Reply } from "../../replies/reply.ts";
import { forecast } from "../items/forecast.ts";
import { taskJson } from "../items/task-json.ts";
import { dispatchedReply } from "../runs/run-replies.ts";
import { type HandoffRequest, handoff } from "./handoff.ts";

/** As JSON, it is the task or the new run, with the `brief`. */
export async function handoffReply(context: Context, request: HandoffRequest): Promise<Reply<{ brief: string }>> {
  const { to, brief, tasks, run } = await handoff(context, request);
  const size = `with a brief of ${count(brief.length, "character")}`;
  if (run) {
    const { parts, next, json } = dispatchedReply(run, context);
    return {
      parts: [`Handed the conversation to ${to}, ${size}.`, ...parts],
      next,
      json: async () => ({ ...(await json()), brief }),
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
    parts: [`Handed ${namedTasks(ids)} to ${to}, ${size}.`, (await forecast(first, context))?.text ?? []].flat(),
    next: first.from === context.caller.actor.name ? suggest("wait", first.id) : suggest("inbox"),
    json: async () => ({ ...(await taskJson(first, context)), brief, taskIds: ids }),
  };
}
