import { appendFileSync } from "node:fs";
import { join } from "node:path";

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** These come while agents hold tasks, and so stay below the half hour of silence that costs a session its claims. */
export const CLOCK_JUMPS = {
  "clock forward by minutes": (soak) => jump(soak, MINUTE + soak.random.below(10 * MINUTE)),
  "clock back": (soak) => jump(soak, -soak.random.pick([2 * HOUR, 3 * DAY]) - soak.random.below(HOUR)),
};

/** Moves the clock of every process of the board. The soak's own records stay in real time. */
export function jump({ box, ledger }, by) {
  const shift = (ledger.jumps.at(-1)?.shift ?? 0) + by;
  const start = Date.now();
  appendFileSync(join(box.root, "program", "jumps"), Float64Array.of(start, shift));
  ledger.jumps.push({ shift, start, end: Date.now() });
}
