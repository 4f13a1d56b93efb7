import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { CHECKOUT } from "./scratch.js";

/**
 * Gives all processes of a scratch machine one clock, which starts at noon so that no test meets a midnight by chance.
 * Returns the function that moves it. To a process, a jump ahead is what a laptop's sleep is.
 */
export function movableClock(box) {
  const jumps = box.write("clock/jumps", "");
  const clock = box.write("clock/clock.cjs", readFileSync(join(CHECKOUT, "soak", "clock.cjs")));
  box.env.NODE_OPTIONS = `--require ${JSON.stringify(clock)}`;
  // Whole hours from UTC, so that the clock itself can stay true until it is moved.
  const behind = new Date().getUTCHours() - 12;
  box.env.TZ = `Etc/GMT${behind < 0 ? behind : `+${behind}`}`;
  let shift = 0;
  return (ms) => {
    shift += ms;
    appendFileSync(jumps, Buffer.from(new Float64Array([Date.now(), shift]).buffer));
  };
}
