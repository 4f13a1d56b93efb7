import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect } from "vitest";
import { check } from "../../soak/check/check.js";
import { outcomeOf } from "../../soak/check/records.js";
import { DERIVED_DAMAGE, JOURNAL_DAMAGE, JOURNAL_FLIPS } from "../../soak/damage.js";
import { HOOKS } from "../../soak/hooks.js";
import { LANES, soak } from "../../soak/soak.js";
import { FAULTS } from "../../soak/storm.js";
import { LONG_JUMPS, WAKES } from "../../soak/wakes.js";
import { test } from "../support/fixtures.js";
import { SEED } from "../support/random.js";
import { Scratch } from "../support/scratch.js";

/** Elsewhere the program would not use the stand-in for the desktop's notifier. */
const IS_LINUX = process.platform === "linux";

const plantOf = (file) => fileURLToPath(new URL(`plants/${file}`, import.meta.url));

async function evidenceOf(plan) {
  const box = new Scratch();
  try {
    return await soak(box, { seed: SEED, ...plan });
  } finally {
    box.remove();
  }
}

const rulesBrokenIn = (evidence) => check(evidence).map(({ rule }) => rule);

/** One round of only these kinds. */
function only(kinds, ...names) {
  const lanes = [{ kinds: Object.fromEntries(names.map((name) => [name, kinds[name]])), every: 1000 }];
  return { operations: 30, rounds: 1, lanes, derived: {} };
}

describe.runIf(IS_LINUX)("a short soak", () => {
  let evidence;
  beforeAll(async () => {
    evidence = await evidenceOf({ operations: 400 });
  }, 600_000);

  test("meets every fault on every face, and the checker finds nothing", () => {
    expect(check(evidence)).toEqual([]);
    const faults = [...LANES.map(({ kinds }) => kinds), DERIVED_DAMAGE, JOURNAL_DAMAGE, JOURNAL_FLIPS, LONG_JUMPS];
    expect(Object.keys(evidence.faults)).toEqual(expect.arrayContaining(faults.flatMap(Object.keys)));
    expect(evidence.kills).not.toEqual([]);
    const accepted = evidence.calls.filter((call) => outcomeOf(call) === "accepted");
    expect(new Set(accepted.map(({ face }) => face))).toEqual(new Set(["cli", "mcp", "http", "hook", "run"]));
    const verbs = ["question", "answer", "review", "changes", "approve", "workflow"];
    expect(accepted.map(({ verb }) => verb)).toEqual(expect.arrayContaining(verbs));
    const ofRuns = accepted.filter(({ face }) => face === "run").map(({ as, verb }) => `${as} ${verb}`);
    expect(ofRuns).toEqual(expect.arrayContaining(["worker done", "sleeper done", "planner show", "planner answer"]));
    const withOwnVariables = evidence.runs.filter(({ project, lenders }) => lenders.includes(project));
    expect(new Set(withOwnVariables.map(({ project }) => project))).toEqual(new Set(["shop", "depot"]));
  });

  /** Each is given the evidence, a task that was closed, and the call that did that. */
  const FORGERIES = {
    lost: (_, task) => task.thread.splice(0),
    doubled: (_, task) => task.thread.push(...task.thread),
    altered: (_, task) => Object.assign(task, { body: `${task.body}!` }),
    "stored though refused": (_, __, done) => Object.assign(done, { error: "CONFLICT" }),
    "double claim": ({ calls }, task) =>
      calls.push(...Array(task.thread.length + 1).fill({ as: "thief", verb: "claim", task: task.id, end: 0 })),
    "acknowledged without an act": (_, task) =>
      task.attempts.push({ outcome: "agent_acknowledged", to: "idler", at: task.updatedAt }),
    "stale read": ({ calls }, task, done) => calls.push({ verb: "show", task: task.id, start: done.end + 1, seen: [] }),
    "wrong status": (_, task) => Object.assign(task, { status: "working" }),
    "told but not written": (_, task) => task.attempts.push({ channel: "hook", to: "window-shop", at: task.updatedAt }),
    stranded: ({ notifications }) => notifications.splice(0),
    "flipped text served": (_, __, done) => Object.assign(done, { hasFlippedWord: true }),
    "run doubled": ({ runs }) => runs.find(({ workflow }) => !workflow).beside.push(1234),
    "wrong workflow": ({ runs }) => runs.push(runs.find(({ workflow }) => workflow)),
    "fault logged": ({ logged }) => Object.assign(logged, { forged: { who: "courier", doing: "x", message: "y" } }),
    "process left": ({ processesLeft }) => processesLeft.push(1234),
    "memory grows": ({ memory }) => Object.assign(memory["mcp-idle"].at(-1), { kept: 1e9 }),
  };

  test.for(Object.keys(FORGERIES))("whose evidence is forged breaks the rule: %s", (rule) => {
    const forged = structuredClone(evidence);
    const done = forged.calls.find((call) => ["done", "fail"].includes(call.verb) && outcomeOf(call) === "accepted");
    const task = forged.boards["the data folder"].find(({ id }) => id === done.task);
    FORGERIES[rule](forged, task, done);
    expect(rulesBrokenIn(forged)).toContain(rule);
  });
});

test.runIf(IS_LINUX)(
  "the checker finds lost writes if a writer does not read back whether its line has won",
  async () => {
    const plan = { ...only(FAULTS, "command paused before its append"), plant: plantOf("blind-writer.cjs") };
    expect(rulesBrokenIn(await evidenceOf(plan))).toContain("lost");
  },
);

/** Each is a file that every process of the program loads, the work that it spoils, and the rules that it breaks. */
const PLANTS = {
  "an open task that nobody will act on or hear of": [
    "dead-courier.cjs",
    only(WAKES, "task for a run that works"),
    ["stranded"],
  ],
  "news that is recorded as told but was never written": [
    "mute-hook.cjs",
    only(HOOKS, "hook whose pipe is closed"),
    ["told but not written"],
  ],
  "a variable that was stored, and crossed projects": [
    "kept-variables.cjs",
    only(WAKES, "tasks in both projects at once"),
    ["variable crossed", "variable stored"],
  ],
};

test.runIf(IS_LINUX).for(Object.keys(PLANTS))(
  "with a fault planted in the program, the checker finds %s",
  async (title) => {
    const [file, plan, rules] = PLANTS[title];
    expect(new Set(rulesBrokenIn(await evidenceOf({ ...plan, plant: plantOf(file) })))).toEqual(new Set(rules));
  },
);
