import { BridgeError } from "../../base/errors.ts";
import type { Refusal } from "./runner.ts";

/** `reason` starts with a name or a quotation, and so is a sentence as it stands. */
export function unfit(reason: string, next: string): Refusal {
  return { code: "BAD_OPTION", reason, message: `${reason}.`, next };
}

export function refusalError(agent: string, { code, reason, message, next }: Refusal): BridgeError {
  return new BridgeError(code, message ?? `${agent} cannot be run, as ${reason}.`, next);
}

export function badOption(message: string, next: string): BridgeError {
  return new BridgeError("BAD_OPTION", message, next);
}
