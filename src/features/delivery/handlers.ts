import type { Context } from "../../context/context.ts";
import { wakeReply, whyReply } from "./replies.ts";
import { wake } from "./wake.ts";
import { why } from "./why.ts";

export async function explain(context: Context, { id }: { id?: string }) {
  return whyReply(await why(context, id), context);
}

export async function wakeAgent(context: Context, { agent }: { agent: string }) {
  return wakeReply(await wake(context, agent), context);
}
