// Tasks that launch stand-in agents. Nobody clears up after them: what they leave open is the program's to see to.
import { setTimeout as delay } from "node:timers/promises";
import { until } from "../test/support/scratch.js";
import { DAY, HOUR, jump, MINUTE } from "./clock.js";
import { isSuccess } from "./ledger.js";
import { PROJECTS } from "./machine.js";

/** Longer than the second look that a courier takes at a run before it gives it up. */
const LONG_PAUSE_MS = 8000;
/** A launch that has not come by then is for the checker to judge. */
const LAUNCH_PATIENCE_MS = 60_000;

// What a run does with one task. One that resolves to a number makes that the run's exit code.
const claimed = (next) => async (run, task, soak) => {
  const claim = await run.call("claim", task);
  return claim && isSuccess(claim) ? next(run, task, soak) : undefined;
};
const writing = (verb) => async (run, task) => void (await run.write(verb, task));
const finish = claimed(writing("done"));
const handIn = claimed(writing("review"));
const ask = claimed(writing("question"));
const crash = claimed(() => 1);
const readAndDie = async (run, task) => {
  await run.call("show", task);
  return 1;
};
const loseCourier = claimed(async (run, task, { ledger, random, standIns }) => {
  ledger.count("courier killed");
  run.signalSupervisor("SIGKILL");
  if (random.below(2) === 0) return void (await run.write("done", task));
  await until(() => !standIns.live.has(run), { what: "a run to end with its courier" });
});
const pauseCourier = claimed(async (run, task, soak) => {
  soak.ledger.count("courier paused");
  run.signalSupervisor("SIGSTOP");
  // Its last heartbeat is then overdue.
  jump(soak, MINUTE);
  await touchBoard(soak);
  await delay(soak.random.pick([0, LONG_PAUSE_MS]));
  run.signalSupervisor("SIGCONT");
  await run.write("done", task);
});

/** For each kind of item, what the first run does, then the second. The last holds for all later ones. */
const USUAL = { claim: [finish], answer: [writing("answer")], show: [writing("approve")] };
const SCRIPTS = {
  "task for a run that works": {},
  "task for a run that asks": { claim: [ask, finish] },
  "task for a run that is reviewed": { claim: [handIn], show: [writing("changes"), writing("approve")] },
  "task for a run that crashes once": { claim: [crash, finish] },
  "task for a run that always crashes": { claim: [crash] },
  "task for a run that reads and dies": { claim: [readAndDie] },
  "task whose question is read by a run that dies": { claim: [ask], answer: [readAndDie] },
  "task whose reviewer reads and dies": { claim: [handIn], show: [readAndDie] },
  "task whose courier is killed": { claim: [loseCourier, finish] },
  "task whose courier is paused": { claim: [pauseCourier, finish] },
};

export const WAKES = {
  ...Object.fromEntries(Object.entries(SCRIPTS).map(([name, script]) => [name, (soak) => sendFor(script, soak)])),
  "task sent from another project": (soak) => {
    const [from, project] = soak.random.shuffled(PROJECTS);
    return sendFor({}, soak, { from, project });
  },
  "tasks in both projects at once": (soak) => Promise.all(PROJECTS.map((from) => sendFor({}, soak, { from }))),
};

function sendFor(script, { ledger, random, scripts, planner }, fields) {
  const text = ledger.text(random);
  const kinds = Object.entries({ ...USUAL, ...script });
  scripts.set(text.mark, Object.fromEntries(kinds.map(([kind, acts]) => [kind, [...acts]])));
  return planner.send({ ...text, to: "worker", wake: true, from: random.pick(PROJECTS), ...fields }, true);
}

/** Goes through the items of a woken run's prompt, each of which ends with the command to begin with. */
export async function playWokenRun(run, soak) {
  const items = [
    ...run.prompt.matchAll(/^Task (\d+) [\s\S]*?(m\d+m)[\s\S]*?^Next: [\s\S]*?(claim|answer|show) \1\b/gm),
  ];
  if (items.length === 0) throw new Error(`A run of ${run.name} has no item in its prompt: ${run.prompt}`);
  let exitCode;
  for (const [, task, mark, kind] of items) {
    if (!soak.standIns.live.has(run)) break;
    const acts = soak.scripts.get(mark)[kind];
    exitCode = (await (acts.length > 1 ? acts.shift() : acts[0])(run, task, soak)) ?? exitCode;
  }
  return exitCode;
}

/** Between rounds, when only runs hold tasks. One is at work all the while, and must be allowed to finish. */
export const LONG_JUMPS = {
  "clock forward by days during a run": async (soak) => {
    let hasJumped = false;
    const sleep = claimed(async (run, task) => {
      if (!hasJumped) jump(soak, soak.random.pick([60 * HOUR, 8 * DAY]));
      hasJumped = true;
      await touchBoard(soak);
      await run.write("done", task);
    });
    await sendFor({ claim: [sleep] }, soak, { to: "sleeper" });
    await until(() => hasJumped, { timeout: LAUNCH_PATIENCE_MS }).catch(() => soak.ledger.count("jump without a run"));
    hasJumped = true;
  },
};

/** A change to some task, after which its command sees to whatever is due. */
export function touchBoard({ visitor, firstTask }) {
  return visitor.write("comment", { task: firstTask });
}
