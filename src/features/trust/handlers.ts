import type { Context } from "../../context/context.ts";
import { trustReply } from "./replies.ts";
import { approveSettings, listApprovable, revokeSettings } from "./trust.ts";

export async function list(context: Context) {
  return trustReply(await listApprovable(context));
}

export async function approve(context: Context, { paths = [] }: { paths?: string[] }) {
  return trustReply(await approveSettings(context, paths));
}

export async function revoke(context: Context) {
  return trustReply(await revokeSettings(context));
}
