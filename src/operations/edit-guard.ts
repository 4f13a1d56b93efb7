import type { Bridge } from "./bridge.ts";

/** Whether this session's edits need a look, even while it has no news. */
export function guardsEdits(_bridge: Bridge): boolean {
  return false;
}
