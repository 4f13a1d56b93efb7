import { SECOND } from "../../base/time.ts";
import { Cell } from "./cell.ts";
import { refresh } from "./resource.ts";
import { follow } from "./stream.ts";

export const connection = new Cell<"connecting" | "live" | "lost">("connecting");
/** Moves on with the server's pings, so that ages need no timer. */
export const beat = new Cell(0);

/** Keeps all that is on screen current, until the returned function is called. */
export function followBoard(): () => void {
  return follow("events", {
    // Three pings have failed to come.
    maxSilence: 35 * SECOND,
    onEvent({ event }) {
      connection.set("live");
      if (event !== "change") beat.set(beat.value + 1);
      refresh(event === "ping" ? "time" : "commit");
    },
    onLost: () => connection.set("lost"),
  });
}
