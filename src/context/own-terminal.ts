import { BridgeError } from "../base/errors.ts";
import { HUMAN } from "../base/names.ts";
import type { Context } from "./context.ts";
import { isSandboxed } from "./context.ts";

/** An agent in a window is outside any run, and may be outside any sandbox. */
export function refuseAllButPerson(context: Context, what: string): void {
  refuseAgents(context, what);
  if (context.caller.actor.name !== HUMAN) throw notThePerson(what);
}

export function notThePerson(what: string): BridgeError {
  const next = "Have the user run it in a terminal of their own.";
  return new BridgeError("NOT_ALLOWED", `Only the person can change ${what}.`, next);
}

/** For a change to the settings that decides where keys and logins go. `what` is such as "the endpoints". */
export function refuseAgents(context: Context, what: string): void {
  const next = "Run the command in a terminal of your own.";
  if (context.caller.runLevel) throw new BridgeError("NOT_ALLOWED", `A run cannot change ${what}.`, next);
  if (!isSandboxed(context)) return;
  const message = `A sandboxed command, or one without leave to write ${context.paths.trusted}, cannot change ${what}.`;
  throw new BridgeError("SANDBOXED", message, next);
}
