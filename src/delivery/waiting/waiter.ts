// The program that waits for a limit to end. It keeps a project's environment, and never loads the board. All that it
// does is to start a courier: at its time, and when the plan may have changed, so that the courier can call it off.
import { MINUTE, SECOND } from "../../base/time.ts";
import { pathsOf, programPath } from "../../settings/paths.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { sleep } from "../../system/files.ts";
import { isThisProcess, thisProcess } from "../../system/process-table.ts";
import { startDetached } from "./detach.ts";
import { dropTicket, type Order, readTicket, saveTicket, stampOf } from "./tickets.ts";

/** One long timer would not do, as it stands still while a laptop sleeps. */
const TICK = SECOND;
/** On a busy board, the pause between two couriers grows to this. */
const LONGEST_PAUSE = MINUTE;

async function wait({ ticket, until, from, stamp }: Order): Promise<void> {
  const { env } = process;
  const paths = pathsOf(env);
  const startCourier = () => startDetached([programPath(), "courier", `--from=${from}`], { paths, env });
  const clockOffset = () => Date.now() - steadyNow();
  let seen = { stamp, offset: clockOffset() };
  let [pause, nextLookAt] = [TICK, 0];

  if (stampOf(paths) === "") return;
  saveTicket(ticket, { waiter: thisProcess(), until });
  for (;;) {
    await sleep(Math.max(0, Math.min(TICK, until - Date.now())));
    if (!isThisProcess(readTicket(ticket)?.waiter)) return;
    const fresh = { stamp: stampOf(paths), offset: clockOffset() };
    if (fresh.stamp === "") return dropTicket(ticket);
    if (Date.now() >= until) break;
    // A limit from before the clock was set back is over.
    const hasChanged = fresh.stamp !== seen.stamp || Math.abs(fresh.offset - seen.offset) > MINUTE;
    if (!hasChanged || steadyNow() < nextLookAt) continue;
    seen = fresh;
    pause = Math.min(2 * pause, LONGEST_PAUSE);
    nextLookAt = steadyNow() + pause;
    await startCourier();
  }
  dropTicket(ticket);
  await startCourier();
}

void wait(JSON.parse(process.argv[2] ?? ""));
