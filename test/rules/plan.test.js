import { expect } from "vitest";
import { asSeenHere } from "../../src/board/team/elsewhere.ts";
import { plan } from "../../src/delivery/plan.ts";
import { fallbacksFor } from "../../src/runs/fallback.ts";
import { MINUTE, test } from "../support/fixtures.js";
import { does, finishes, given, isChecked, looksAt, opens, passes, START, sends, showsLife } from "./given.js";
import {
  admits,
  batches,
  CRASH,
  cannotLaunch,
  dispatches,
  due,
  ends,
  inRunOf,
  launches,
  runOf,
  settingsOf,
  uses,
  wakes,
} from "./given-runs.js";

const on = async (box, config) => given(uses(await settingsOf(box, config)));
const MODEL = { routes: [{ agent: "ann", model: "big" }] };
const WORKTREE = { routes: [{ agent: "ann", model: "big" }], wantsWorktree: true };
const atWork = [opens("ann@window"), showsLife("ann@window")];
const claims = inRunOf("1", (who) => does(who, "claim"));
const LIMITED = {
  error: { code: "RATE_LIMITED", message: "429" },
  coolUntil: new Date(START + 15 * MINUTE).toISOString(),
};

function hasWorktree(scenario) {
  const launched = { type: "run.launched", run: runOf(scenario, "1").id, folder: "/w", level: "edit", worktree: "/w" };
  scenario.commit("agentbridge", [launched]);
}

test("a task for an agent with no session is launched, unless it was sent without a wake", async ({ box }) => {
  expect(due((await on(box)).when(wakes("ann"), sends("human", "bob")))).toEqual(["launch 1"]);
});

test("no run starts beside a session that is at work", async ({ box }) => {
  expect(due((await on(box)).when(...atWork, wakes("ann")))).toEqual([]);
});

test("a name has one woken run at a time in a project", async ({ box }) => {
  expect(due((await on(box)).when(wakes("ann"), launches(), wakes("ann"), wakes("bob")))).toEqual(["launch 3"]);
});

test("work at another level waits for a run of its own", async ({ box }) => {
  const scenario = (await on(box)).when(wakes("ann"), wakes("ann", { permissions: "plan" }), wakes("ann"));
  expect(due(scenario)).toEqual(["launch 1,3"]);
});

test("a run that has not taken its task is tried again after a pause, three times in all", async ({ box }) => {
  const scenario = (await on(box)).when(wakes("ann", { options: MODEL }));
  for (const pause of [2000, 8000]) {
    expect(due(scenario.when(launches(), ends("1", CRASH), passes(pause - 1)))).toEqual([]);
    expect(batches(scenario.when(passes(1)))).toMatchObject([{ options: MODEL }]);
  }
  expect(due(scenario.when(launches(), ends("1", CRASH), passes(MINUTE)))).toEqual([]);
  expect(scenario.task().delivery).toBe("failed");
});

test("a task with options gets a run to itself, which takes no other work", async ({ box }) => {
  const scenario = (await on(box)).when(
    wakes("ann", { options: MODEL }),
    wakes("ann"),
    wakes("ann", { options: MODEL }),
  );
  expect(due(scenario)).toEqual(["launch 1"]);
  const run = `ann@${runOf(scenario.when(launches()), "1").id}`;
  expect(scenario.inbox(run)).toEqual(["1 task"]);
  for (const id of ["2", "3"]) expect(scenario.refusalOf(does(run, "claim", { id })).code).toBe("CONFLICT");
});

test("it is kept from an open session, which would have its own model", async ({ box }) => {
  const scenario = (await on(box)).when(...atWork, wakes("ann", { options: MODEL }), looksAt("ann@window"));
  expect([due(scenario), scenario.inbox("ann@window")]).toEqual([["launch 1"], []]);
});

test("a session that claims it by its id has it from then on", async ({ box }) => {
  const scenario = (await on(box)).when(...atWork, wakes("ann", { options: MODEL }), does("ann@window", "claim"));
  scenario.when(
    does("ann@window", "question", { body: "Which?" }),
    does("human", "answer", { body: "That", wake: true }),
  );
  expect([due(scenario), scenario.inbox("ann@window")]).toEqual([[], ["1 answer"]]);
});

test("where no run can start, the sessions have it after all", async ({ box }) => {
  const scenario = (await on(box)).when(...atWork, wakes("ann", { options: MODEL }), cannotLaunch());
  expect(scenario.inbox("ann@window")).toEqual(["1 task"]);
  const off = (await on(box, { wake: { enabled: false } })).when(wakes("ann", { options: MODEL }));
  expect(due(off)).toEqual(["hold 1"]);
});

test("a fallback alone keeps a task from no session", async ({ box }) => {
  const options = { routes: [{ agent: "ann" }, { agent: "bob", model: "small" }] };
  const scenario = (await on(box)).when(...atWork, wakes("ann", { options }));
  expect([due(scenario), scenario.inbox("ann@window")]).toEqual([[], ["1 task"]]);
});

test("a model that was chosen for one agent is nothing to the next, and counts again if it comes back", async ({
  box,
}) => {
  const scenario = (await on(box)).when(wakes("ann", { options: MODEL }));
  expect(batches(scenario.when(does("human", "reassign", { to: "bob", wake: true })))[0].options).toBeUndefined();
  expect(batches(scenario.when(does("human", "reassign", { to: "ann", wake: true })))[0].options).toEqual(MODEL);
});

test("a reviewer gets the worktree and no other option, and whoever answers a question gets none", async ({ box }) => {
  const scenario = (await on(box)).when(
    sends("bob", "ann", { options: WORKTREE, requiredReviewer: "cy", wake: true }),
    launches(),
    hasWorktree,
    claims,
    inRunOf("1", (who) => does(who, "question", { body: "Which?", wake: true })),
    ends("1"),
  );
  expect(batches(scenario)).toMatchObject([{ agent: "bob", options: undefined }]);
  scenario.when(does("bob", "answer", { body: "That", wake: true }), launches(), claims);
  scenario.when(
    inRunOf("1", (who) => does(who, "done", { wake: true })),
    ends("1"),
    isChecked(),
  );
  expect(batches(scenario).map(({ agent, options }) => [agent, options])).toEqual([["cy", { wantsWorktree: true }]]);
  scenario.when(does("cy", "changes", { body: "More", wake: true }));
  expect([batches(scenario)[0].options, scenario.task().runWorktree]).toEqual([WORKTREE, "/w"]);
});

test("a cooldown holds back a wake, but not one under another account", async ({ box }) => {
  const scenario = (await on(box)).when(wakes("ann"), launches(), ends("1", LIMITED), passes(MINUTE));
  scenario.when(wakes("ann", { options: { routes: [{ agent: "ann", account: "work" }] } }));
  expect(due(scenario)).toEqual(["hold 1", "launch 2"]);
});

test("where the hourly cap outlasts a cooldown, the cap is named", async ({ box }) => {
  const scenario = (await on(box)).when(wakes("ann"), launches(), ends("1", LIMITED), passes(MINUTE));
  const holdsAt = async (launchesPerHour) =>
    plan(scenario.view("human"), await settingsOf(box, { wake: { launchesPerHour } })).flatMap(
      ({ hold }) => hold?.reason ?? [],
    );
  expect([await holdsAt(20), await holdsAt(0)]).toEqual([["cooldown"], ["hourly_limit"]]);
});

test("a task that was asked is asked again when it is reopened, also in a cooldown and beside a session", async ({
  box,
}) => {
  const scenario = (await on(box)).when(...atWork, dispatches("ann", { job: WORKTREE }), admits("1"));
  const { id } = runOf(scenario, "1");
  scenario.when(ends("1", LIMITED), does("human", "reopen", { wake: true }));
  expect(batches(scenario)).toMatchObject([{ lastAsk: id, options: WORKTREE }]);
});

test("given to another agent, it is an ordinary task, which still has its worktree", async ({ box }) => {
  const scenario = (await on(box)).when(dispatches("ann", { job: WORKTREE }), admits("1"), hasWorktree);
  scenario.when(does("human", "reassign", { to: "bob", wake: true }));
  expect(due(scenario)).toEqual([]);
  expect(batches(scenario.when(ends("1", CRASH)))).toMatchObject([
    { lastAsk: undefined, options: { wantsWorktree: true } },
  ]);
  expect(scenario.task().runWorktree).toBe("/w");
});

test("a dispatched task's answer goes to its reviewer, and their changes to a new run", async ({ box }) => {
  const scenario = (await on(box)).when(dispatches("ann", { details: { requiredReviewer: "bob" } }), admits("1"));
  const { id } = runOf(scenario, "1");
  scenario.when(ends("1", { answer: "Draft" }));
  expect([scenario.task().status, scenario.archive.get(id).end.answer]).toEqual(["review_requested", "Draft"]);
  expect(batches(scenario)).toMatchObject([{ agent: "bob", permissions: "read-only", lastAsk: undefined }]);
  expect(batches(scenario.when(does("bob", "changes", { body: "More", wake: true })))).toMatchObject([{ lastAsk: id }]);
});

test("a budget is for all of a task's runs, until it is reopened", async ({ box }) => {
  const last = { agent: "ann", launches: 1, durationMs: 0, usage: { costUsd: 2 } };
  const scenario = (await on(box)).when(wakes("ann", { options: { budget: { costUsd: 5 } } }));
  for (const _ of [1, 2]) scenario.when(launches(), passes(MINUTE), ends("1", { ...CRASH, last }), passes(MINUTE));
  expect(scenario.task().spent).toEqual({ usage: { costUsd: 4 }, seconds: 120 });
  scenario.when(launches(), claims, ends("1", { ...CRASH, last, isSpent: true }));
  expect([scenario.task().status, due(scenario), scenario.notices()]).toEqual(["failed", [], ["failed human"]]);
  expect(scenario.when(does("human", "reopen")).task().spent).toBeUndefined();
});

test("an heir takes over only what the run has left undone", async ({ box }) => {
  const heirs = [{ task: "1", to: "bob", brief: "Go on" }];
  const left = (await on(box)).when(wakes("ann"), launches(), claims, ends("1", { ...CRASH, heirs }));
  expect(batches(left)).toMatchObject([{ agent: "bob" }]);
  const done = (await on(box)).when(wakes("ann"), launches(), inRunOf("1", finishes), ends("1", { ...CRASH, heirs }));
  expect(done.task()).toMatchObject({ to: "ann", status: "completed" });
});

test("a task's own fallbacks count in the place of the configured ones, and are gone through once", async ({ box }) => {
  const { config } = await settingsOf(box, { agents: { ann: { fallback: ["dan"] }, cy: { fallback: ["dan"] } } });
  const options = { routes: ["ann", "bob", "cy"].map((agent) => ({ agent })), fallbackOn: ["TIMEOUT"] };
  const after = (to) => fallbacksFor({ to, options }, "TIMEOUT", config);
  expect(["ann", "bob", "cy", "eve"].map(after)).toEqual([["bob", "cy"], ["cy"], [], ["bob", "cy"]]);
  expect(fallbacksFor({ to: "ann", options }, "RATE_LIMITED", config)).toEqual([]);
  expect(fallbacksFor({ to: "ann" }, "RATE_LIMITED", config)).toEqual(["dan"]);
});

/** The same steps as another machine of the team sees them. */
function heardFrom(machine, scenario, ...steps) {
  const { commit } = scenario;
  scenario.commit = (who, events) =>
    commit.call(
      scenario,
      who,
      events.flatMap((one) => asSeenHere(one, machine) ?? []),
    );
  scenario.when(...steps).commit = commit;
  return scenario;
}

const sharedPlan = (scenario) => plan({ ...scenario.view(), isShared: true }, scenario.settings);

test("a replica has a task's options, and leaves its next run to the machine that has the worktree", async ({
  box,
}) => {
  const scenario = await on(box);
  for (const [name, isThis] of [["here", true], ["there"]])
    scenario.board.machines.set(name, {
      name,
      isThis,
      agents: ["ann"],
      projects: ["shop"],
      describedAt: new Date(START).toISOString(),
    });
  heardFrom("there", scenario, dispatches("ann", { job: WORKTREE }), admits("1"), hasWorktree, ends("1", CRASH));
  scenario.when(does("human", "reopen", { wake: true }));
  expect(scenario.task()).toMatchObject({ options: WORKTREE, runWorktree: "there:/w", lastAsk: "there:run-3" });
  expect(sharedPlan(scenario).filter(({ kind }) => ["wait", "launch"].includes(kind))).toMatchObject([
    { machines: ["there"] },
  ]);
});

test("no machine gives up another's run that only waits for other tasks", async ({ box }) => {
  const scenario = (await on(box)).when(sends("human", "bob"));
  heardFrom(
    "there",
    scenario,
    dispatches("ann", { details: { after: ["1"] }, run: { unattended: true, supervisor: undefined } }),
  );
  expect(sharedPlan(scenario.when(passes(60 * MINUTE))).filter(({ run }) => run)).toEqual([]);
});
