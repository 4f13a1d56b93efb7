import { LIST_LENGTH, printable } from "../../base/text.ts";
import type { Context } from "../../context/context.ts";
import { jsonText } from "../../replies/reply.ts";
import { print } from "../../system/print.ts";
import type { Terminal } from "../../verbs/verb.ts";
import { type ActivityRequest, activity, followActivity } from "./activity.ts";
import { activityJson, activityLine, activityReply } from "./activity-reply.ts";

export async function listActivity(context: Context, request: ActivityRequest) {
  return activityReply(await activity(context, request));
}

export function printActivity(
  request: ActivityRequest & { follow?: boolean },
  { options, answer }: Terminal,
): Promise<void> {
  if (!request.follow) return answer((context) => listActivity(context, request));
  return answer(async (context) => {
    const past = await activity(context, { limit: LIST_LENGTH, ...request });
    for await (const entries of followActivity(context, request, past.entries)) {
      const lines = entries.map((entry) =>
        options.json ? jsonText(activityJson(entry)) : printable(activityLine(entry)),
      );
      if (lines.length > 0 && !(await print(1, lines.join("\n")))) break;
    }
    return undefined;
  });
}
