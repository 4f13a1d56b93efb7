import { expect } from "vitest";
import { usageOf } from "../../src/board/model/run.ts";
import { costText, sumUsage } from "../../src/board/model/usage.ts";
import { holdEvents, liftEvents } from "../../src/delivery/launch.ts";
import { plan } from "../../src/delivery/plan.ts";
import { pauseOf, readPauses, savePauses } from "../../src/settings/pauses.ts";
import { MINUTE, test } from "../support/fixtures.js";
import { does, given, passes } from "./given.js";
import { CRASH, due, ends, inRunOf, launches, settingsOf, uses, wakes } from "./given-runs.js";

const on = async (box, config) => given(uses(await settingsOf(box, config)));
const claims = inRunOf("1", (who) => does(who, "claim"));
const pauses = (entries) => (scenario) => savePauses(new Map(Object.entries(entries)), scenario.settings.paths);

function marks(scenario) {
  const steps = plan(scenario.view(), scenario.settings).filter(({ kind }) => kind === "hold" || kind === "lift");
  const events = steps.flatMap(({ items, hold }) => (hold ? holdEvents(items, hold) : liftEvents(items)));
  scenario.commit("agentbridge", events);
}

function isRateLimited(scenario) {
  const coolUntil = new Date(scenario.now + 15 * MINUTE).toISOString();
  ends("1", { error: { code: "RATE_LIMITED", message: "429" }, coolUntil })(scenario);
}

test("a pause holds one agent's work, or all but one's, and its mark goes with it", async ({ box }) => {
  const scenario = (await on(box)).when(wakes("ann"), wakes("bob"), pauses({ ann: "paused" }));
  expect(due(scenario)).toEqual(["hold 1", "launch 2"]);
  expect(due(scenario.when(marks))).toEqual(["launch 2"]);
  expect(due(scenario.when(pauses({ all: "paused", ann: "resumed" })))).toEqual(["lift 1", "hold 2", "launch 1"]);
  expect(due(scenario.when(marks))).toEqual(["launch 1"]);
});

test("a record of pauses that cannot be read pauses all", async ({ box }) => {
  const { paths } = await settingsOf(box);
  box.write(`${paths.trusted}/paused.json`, "[[");
  expect(pauseOf("ann", readPauses(paths))).toBe("paused");
});

test.for([
  ["claimed", [claims]],
  ["unclaimed", []],
])("rate limits are not held against a task that is %s", async ([, steps], { box }) => {
  const scenario = (await on(box)).when(wakes("ann"));
  for (let times = 0; times < 4; times++) scenario.when(launches(), ...steps, isRateLimited, passes(15 * MINUTE));
  expect(due(scenario.when(launches(), ...steps, ends("1", CRASH), passes(2000)))).toContain("launch 1");
});

test("a series of rate limits still ends at the limit of its chain", async ({ box }) => {
  const scenario = (await on(box, { wake: { launchesPerChain: 2 } })).when(wakes("ann"));
  const round = [launches(), isRateLimited, passes(15 * MINUTE)];
  expect(due(scenario.when(...round, ...round))).toEqual(["hold 1"]);
});

test.for([
  ["all is priced", [{ launches: 1, usage: { costUsd: 1 } }], "$2.00"],
  ["one was not launched", [{ launches: 0, usage: {} }], "$1.00"],
  ["one reports only tokens", [{ launches: 1, usage: { inputTokens: 9 } }], "at least $1.00"],
  ["one reports nothing", [{ launches: 1, usage: {} }], "at least $1.00"],
  ["one was lost", [undefined], "at least $1.00"],
])("the cost of two runs, where %s", ([, [last], text]) => {
  const run = (last) => ({ agent: "ann", launched: {}, end: { last: last && { agent: "ann", ...last } } });
  const total = sumUsage(usageOf(run({ launches: 1, usage: { costUsd: 1 } })), usageOf(run(last)));
  expect(costText(total, 2)).toBe(text);
});
