import { expect } from "vitest";
import { waitingStep } from "../../src/board/runs/queue.ts";
import { hasTurn } from "../../src/delivery/plan.ts";
import { test } from "../support/fixtures.js";
import { does, finishes, given, sends, stores } from "./given.js";
import {
  admits,
  admitted,
  dispatches,
  due,
  ends,
  inRunOf,
  launches,
  PROCESS,
  runOf,
  settingsOf,
  uses,
  wakes,
} from "./given-runs.js";

const ONE_SLOT = { runs: { maxConcurrency: 1 } };
const ANSWER = { answer: "Done" };

/** Task 1 has the only place. */
async function busy(box, config = ONE_SLOT) {
  return given(uses(await settingsOf(box, config)), dispatches("first"), admits("1"));
}

const starting = (scenario) => [...due(scenario), ...admitted(scenario).map((task) => `admit ${task}`)];

test("nothing starts while there is no room", async ({ box }) => {
  expect(starting((await busy(box)).when(wakes("ann"), dispatches("bob")))).toEqual([]);
});

test("a task that was sent first starts before one that was dispatched", async ({ box }) => {
  const scenario = (await busy(box)).when(wakes("ann"), dispatches("bob"), ends("1", ANSWER));
  expect(starting(scenario)).toEqual(["launch 2"]);
  expect(
    starting(
      scenario.when(
        launches(),
        inRunOf("2", (who) => finishes(who, "2")),
        ends("2"),
      ),
    ),
  ).toEqual(["admit 3"]);
});

test("a task that was dispatched first starts before one that was sent", async ({ box }) => {
  const scenario = (await busy(box)).when(dispatches("bob"), wakes("ann"), ends("1", ANSWER));
  expect(starting(scenario)).toEqual(["admit 2"]);
  expect(starting(scenario.when(admits("2"), ends("2", ANSWER)))).toEqual(["launch 3"]);
});

test("a woken run takes along nothing that came after other waiting work", async ({ box }) => {
  const scenario = (await busy(box)).when(
    wakes("ann"),
    wakes("ann"),
    dispatches("bob"),
    wakes("ann"),
    ends("1", ANSWER),
  );
  expect(starting(scenario)).toEqual(["launch 2,3"]);
});

test("with room for all, a woken run takes all that waits for its agent", async ({ box }) => {
  const scenario = (await busy(box, {})).when(wakes("ann"), dispatches("bob"), wakes("ann"));
  expect(starting(scenario)).toEqual(["launch 2,4", "admit 3"]);
});

test.for([
  ["dispatched", dispatches("bob", { details: { priority: "urgent" } }), "admit 4"],
  ["sent", wakes("bob", { priority: "urgent" }), "launch 4"],
])("urgent work that is %s goes first", async ([, urgent, step], { box }) => {
  expect(starting((await busy(box)).when(wakes("ann"), dispatches("cy"), urgent, ends("1", ANSWER)))).toEqual([step]);
});

test("work whose agent is at its own limit keeps nobody waiting", async ({ box }) => {
  const scenario = await busy(box, { runs: { maxConcurrency: 2 }, agents: { first: { maxConcurrency: 1 } } });
  expect(starting(scenario.when(dispatches("first"), wakes("first"), dispatches("bob")))).toEqual(["admit 4"]);
});

test("a queued run whose supervisor is suspended keeps nobody waiting", async ({ box }) => {
  const scenario = (await busy(box)).when(dispatches("bob"), wakes("ann"), ends("1", ANSWER));
  const view = scenario.view();
  scenario.view = () => ({ ...view, presence: { ...view.presence, stateOf: () => "suspended" } });
  expect(due(scenario)).toEqual(["launch 3"]);
});

test("a run that waits for quota keeps nobody waiting", async ({ box }) => {
  const scenario = (await busy(box)).when(dispatches("bob", { job: { quotaWaitSeconds: 60 } }), wakes("ann"));
  expect(due(scenario.when(ends("1", ANSWER)))).toEqual(["launch 3"]);
});

test("a run gives its place to its children", async ({ box }) => {
  const scenario = await busy(box);
  expect(starting(scenario.when(dispatches("bob", { run: { parent: runOf(scenario, "1").id } })))).toEqual(["admit 2"]);
});

const follower = dispatches("bob", { details: { after: ["1"] }, run: { unattended: true, supervisor: undefined } });

test("a dispatched task that follows another gets no process before that is complete", async ({ box }) => {
  const scenario = (await busy(box, {})).when(follower);
  expect(starting(scenario)).toEqual([]);
  expect(starting(scenario.when(ends("1", ANSWER)))).toEqual(["adopt 2"]);
  expect([scenario.notices("2"), scenario.inbox("bob")]).toEqual([[], []]);
});

test("it joins the queue only then", async ({ box }) => {
  expect(starting((await busy(box)).when(follower, wakes("ann"), ends("1", ANSWER)))).toEqual(["adopt 2", "launch 3"]);
});

test("when its task is canceled, a courier takes it, to end it", async ({ box }) => {
  expect(due((await busy(box)).when(follower, does("human", "cancel", { id: "2" })))).toEqual(["adopt 2"]);
});

test("a workflow's steps take turns with other work", async ({ box }) => {
  const started = { type: "workflow.started", workflow: "2", name: "w", copy: "c", steps: 2, left: 2, driver: PROCESS };
  const scenario = (await busy(box)).when(
    ...["workflow", "bob", "bob"].map((to) => sends("human", to)),
    stores("human", started),
    wakes("ann"),
    ends("1", ANSWER),
  );
  const mayStep = () =>
    hasTurn(waitingStep(scenario.board.workflows.get("2"), "bob"), scenario.view(), scenario.settings);
  expect([mayStep(), due(scenario)]).toEqual([true, []]);
  scenario.when(stores("agentbridge", { type: "step.begun", task: "3", to: "bob", body: "Go" }));
  expect([mayStep(), due(scenario)]).toEqual([false, ["launch 5"]]);
});
