import { readFileSync } from "node:fs";
import { setTimeout as delay } from "node:timers/promises";

/** Long enough for what is done once a minute. */
const SECONDS = 60;

/** The share of one core that a process uses while nothing happens. */
export async function idlePercent(pid) {
  const ticks = () => {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ")[1].split(" ");
    return Number(fields[11]) + Number(fields[12]);
  };
  // The compiler and the collector go on for a moment.
  await delay(10_000);
  const before = ticks();
  await delay(SECONDS * 1000);
  // A tick is a hundredth of a second.
  return (ticks() - before) / SECONDS;
}
