// The agents have gone, and time passes. By the end, the person must have heard of all that is still open.
import { until } from "../test/support/scratch.js";
import { DAY, HOUR, jump, MINUTE } from "./clock.js";
import { allButServers } from "./machine.js";
import { touchBoard } from "./wakes.js";

/** A courier stays for what is due within ten minutes. After this long, the clock is moved past that. */
const LINGER_MS = 1500;
/** What is still at work after so many tries is for the checker to judge. */
const MAX_TRIES = 30;

/** Goes on until over a week has passed in which no run began. */
export async function letTimePass(soak) {
  const { runs } = soak.ledger;
  await settleAfter(15 * MINUTE, soak);
  for (let tries = 0, before; before !== runs.length && tries < MAX_TRIES; tries++) {
    before = runs.length;
    for (const span of [8 * DAY, 2 * HOUR]) await settleAfter(span, soak);
  }
}

async function settleAfter(span, soak) {
  const isQuiet = async () => (await allButServers(soak)).length === 0 && soak.standIns.isIdle;
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    await until(() => soak.standIns.isIdle, { timeout: 120_000, what: "the runs to end" });
    jump(soak, tries === 0 ? span : 15 * MINUTE);
    await touchBoard(soak);
    if (await until(isQuiet, { timeout: LINGER_MS }).catch(() => false)) return;
  }
}
