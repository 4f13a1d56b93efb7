import { existsSync } from "node:fs";
import { type Context, callerViewOf } from "../../context/context.ts";
import { locate } from "../../context/locate.ts";
import { leaveFor } from "../../runs/worktree/leave.ts";
import { Ledger } from "../../runs/worktree/ledger.ts";
import { requireTask } from "../items/find.ts";

/** A page stands in no folder, so its `here` is the checkout that the task is for, and not that of the server. */
export async function inOwnCheckout(context: Context, id: string): Promise<Context> {
  const ledger = Ledger.of(await requireTask(context, id, callerViewOf(context)), context);
  const checkout = ledger && (leaveFor(ledger)?.target ?? ledger.facts.target).checkout;
  return checkout && existsSync(checkout) ? { ...context, location: locate(checkout) } : context;
}
