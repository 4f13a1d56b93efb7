import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { beforeAll, describe, expect } from "vitest";
import { check, outcomeOf } from "../../soak/check.js";
import { DERIVED_DAMAGE, JOURNAL_DAMAGE } from "../../soak/damage.js";
import { soak } from "../../soak/soak.js";
import { FAULTS } from "../../soak/storm.js";
import { test } from "../support/fixtures.js";
import { SEED } from "../support/random.js";
import { PROGRAM, Scratch } from "../support/scratch.js";

/** The end of `#append` in src/store/writer.ts, as it is bundled. */
const VERDICT = /(this replica has another entry in its place"\);return [^,]+,)[\w$]+\}/;

async function evidenceOf(program, plan) {
  const box = new Scratch({ program });
  try {
    return await soak(box, { seed: SEED, ...plan });
  } finally {
    box.remove();
  }
}

const rulesBrokenIn = (evidence) => check(evidence).map(({ rule }) => rule);

describe("a short soak", () => {
  let evidence;
  beforeAll(async () => {
    evidence = await evidenceOf(PROGRAM, { operations: 400 });
  }, 180_000);

  test("meets every fault on every face, and the checker finds nothing", () => {
    expect(check(evidence)).toEqual([]);
    const faults = Object.keys({ ...FAULTS, ...DERIVED_DAMAGE, ...JOURNAL_DAMAGE });
    expect(Object.keys(evidence.faults).sort()).toEqual(faults.sort());
    const accepted = evidence.calls.filter((call) => outcomeOf(call) === "accepted");
    expect(new Set(accepted.map(({ face }) => face))).toEqual(new Set(["cli", "mcp", "http"]));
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

test("the checker finds lost writes if a writer does not read back whether its line has won", async ({ box }) => {
  const mutant = box.folder("dist");
  cpSync(dirname(PROGRAM), mutant, { recursive: true });
  const bundles = readdirSync(mutant)
    .filter((name) => name.endsWith(".js"))
    .map((name) => join(mutant, name))
    .filter((path) => VERDICT.test(readFileSync(path, "latin1")));
  expect(bundles).toContain(join(mutant, "cli-run.js"));
  for (const path of bundles) {
    writeFileSync(path, readFileSync(path, "latin1").replace(VERDICT, "$1true}"), "latin1");
  }
  // That bytecode is the original's.
  rmSync(join(mutant, "bytecode"), { recursive: true });
  const fault = "command paused before its append";
  const plan = { operations: 50, rounds: 1, kinds: { [fault]: FAULTS[fault] } };
  expect(rulesBrokenIn(await evidenceOf(join(mutant, "agentbridge.cjs"), plan))).toContain("lost");
});
