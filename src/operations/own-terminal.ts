import { BridgeError } from "../board/errors.ts";
import type { Bridge } from "./bridge.ts";
import { isSandboxed } from "./outlook.ts";

/** For a change to the settings that decides where keys and logins go. `what` is such as "the endpoints". */
export function refuseAgents(bridge: Bridge, what: string): void {
  const next = "Run the command in a terminal of your own.";
  if (bridge.caller.runLevel) throw new BridgeError("NOT_ALLOWED", `A run cannot change ${what}.`, next);
  if (!isSandboxed(bridge)) return;
  const message = `A sandboxed command, or one without leave to write ${bridge.paths.trusted}, cannot change ${what}.`;
  throw new BridgeError("SANDBOXED", message, next);
}
