import { BridgeError } from "../base/errors.ts";
import type { Context } from "./context.ts";
import { isSandboxed } from "./context.ts";

/** For a change to the settings that decides where keys and logins go. `what` is such as "the endpoints". */
export function refuseAgents(context: Context, what: string): void {
  const next = "Run the command in a terminal of your own.";
  if (context.caller.runLevel) throw new BridgeError("NOT_ALLOWED", `A run cannot change ${what}.`, next);
  if (!isSandboxed(context)) return;
  const message = `A sandboxed command, or one without leave to write ${context.paths.trusted}, cannot change ${what}.`;
  throw new BridgeError("SANDBOXED", message, next);
}
