import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect } from "vitest";
import { check } from "../../soak/landing/check.js";
import { lineOf } from "../../soak/landing/jobs.js";
import { soakLanding } from "../../soak/landing/soak.js";
import { signalOwn } from "../../soak/machine.js";
import { test } from "../support/fixtures.js";
import { SEED } from "../support/random.js";
import { Scratch } from "../support/scratch.js";

const IS_LINUX = process.platform === "linux";

async function evidenceOf(plan) {
  const box = new Scratch();
  try {
    return await soakLanding(box, { seed: SEED, ...plan });
  } finally {
    signalOwn(box, "SIGKILL");
    box.remove();
  }
}

const rulesBrokenIn = (evidence) => check(evidence).map(({ rule }) => rule);

describe.runIf(IS_LINUX)("a short landing soak", () => {
  let evidence;
  beforeAll(async () => {
    const first = [
      ["pair", "files"],
      ["clash", "commit"],
      ["broken", "files"],
      ["undone", "commit"],
    ];
    evidence = await evidenceOf({ tasks: 6, first, killsATask: 1.5 });
  }, 600_000);

  test("meets kills, a conflict and both kinds of failed check, and the checker finds nothing", () => {
    expect(check(evidence)).toEqual([]);
    expect(evidence.kills).not.toEqual([]);
    expect(evidence.agents).toContainEqual(expect.stringMatching(/^conflict/));
    expect(new Set(evidence.checks.map((line) => line.split(" ")[0]))).toEqual(new Set(["passed", "broken", "pair"]));
  });

  /** Each is given the evidence, and a job that has landed. */
  const FORGERIES = [
    ["a task's line is gone", "lost", ({ files }, job) => files[job.files[0]].splice(0)],
    ["a line of the writer's is gone", "lost", ({ edits }, job) => edits.push({ file: job.files[0], line: "person" })],
    ["a line is there twice", "doubled", ({ files }, job) => files[job.files[0]].push(lineOf(job), lineOf(job))],
    ["an undone task is still there", "not taken out", (_, job) => Object.assign(job, { fate: "undone" })],
    ["no check has passed", "unchecked", ({ checks }) => checks.splice(0)],
    ["a worktree is left", "leaked", ({ left }) => left.push("worktrees/shop-1")],
  ];

  test.for(FORGERIES)("whose evidence is forged so that %s breaks the rule: %s", ([, rule, forge]) => {
    const forged = { ...structuredClone(evidence), replacements: [] };
    forge(forged, forged.jobs[0]);
    expect(rulesBrokenIn(forged)).toContain(rule);
  });
});

test.runIf(IS_LINUX)("without the check of the merged tree, the checker finds that unchecked code lands", async () => {
  const plant = fileURLToPath(new URL("plants/unchecked-merge.cjs", import.meta.url));
  const evidence = await evidenceOf({ tasks: 2, first: [["pair", "files"]], killsATask: 0, isTyping: false, plant });
  expect(new Set(rulesBrokenIn(evidence))).toEqual(new Set(["unchecked", "failing code landed"]));
});
