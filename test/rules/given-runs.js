// Steps for runs and the courier's plan, on top of given.js. The settings are real, and nothing is launched.

import { waitingRun } from "../../src/board/runs/queue.ts";
import { endOfRun } from "../../src/board/runs/run-end.ts";
import { holdEvents } from "../../src/delivery/launch.ts";
import { hasTurn, plan } from "../../src/delivery/plan.ts";
import { itemsOf, refOf } from "../../src/delivery/step.ts";
import { loadConfig } from "../../src/settings/config.ts";
import { pathsOf } from "../../src/settings/paths.ts";
import { sends, stores } from "./given.js";

const SYSTEM = "agentbridge";
export const PROCESS = { pid: 1, pidSpace: "here" };

export async function settingsOf(box, config = {}) {
  box.configure({ notify: false, ...config });
  const paths = { ...pathsOf({ ...box.env, AGENTBRIDGE_CONFIG: box.config }), home: box.home };
  return { paths, env: box.env, config: await loadConfig(paths) };
}

/** Comes first in a scenario that plans. */
export function uses(settings) {
  return (scenario) => {
    scenario.settings = settings;
    stores("human", { type: "project.added", name: "shop", root: "/shop" })(scenario);
  };
}

export const wakes = (to, details) => sends("human", to, { wake: true, ...details });

export function dispatches(agent, { details, job, run } = {}) {
  return (scenario) => {
    const task = String(scenario.board.nextId);
    sends("human", agent, details)(scenario);
    const id = `run-${scenario.seq + 1}`;
    const asked = { task, from: "human", subject: "Work", routes: [{ agent }], cwd: "/shop", nesting: 1 };
    const place = { project: "shop", workTree: "/shop", permissions: "edit", chain: id, depth: 1, items: [] };
    const started = { id, agent, ...place, queued: true, supervisor: PROCESS, ...run };
    const whole = { ...started, job: { ...asked, fallbackOn: ["RATE_LIMITED"], ...job } };
    scenario.commit("human", [{ type: "run.started", run: whole }]);
  };
}

export function runOf({ board }, task) {
  return [...board.runs.values()].find((run) => run.job?.task === task || run.items.some((item) => item.task === task));
}

const dueSteps = (scenario) => plan(scenario.view(), scenario.settings).filter(({ at }) => at <= scenario.now);

/** What the courier would do now, each as `kind tasks`. */
export function due(scenario) {
  return dueSteps(scenario).map(
    (step) => `${step.kind} ${step.run?.job.task ?? itemsOf(step).map(({ about }) => about.id)}`,
  );
}

export function batches(scenario) {
  return dueSteps(scenario).flatMap(({ batch }) => batch ?? []);
}

/** The tasks of the queued runs that may start now. */
export function admitted(scenario) {
  const { board, settings } = scenario;
  return [...board.runs.values()]
    .filter((run) => run.queued && !run.unattended && hasTurn(waitingRun(run, board), scenario.view(), settings))
    .map(({ job }) => job.task);
}

export function admits(task) {
  return (scenario) => scenario.commit(SYSTEM, [{ type: "run.admitted", run: runOf(scenario, task).id }]);
}

/** Starts the first woken run that is due. */
export function launches() {
  return (scenario) => {
    const [{ items, lastAsk: _, ...batch }] = batches(scenario);
    const id = `run-${scenario.seq + 1}`;
    const run = { ...batch, id, chain: id, depth: 1, items: items.map(refOf), supervisor: PROCESS };
    const attempt = { type: "delivery.attempted", channel: "launch", outcome: "dispatching" };
    scenario.commit(SYSTEM, [{ type: "run.started", run }, ...run.items.map((item) => ({ ...attempt, ...item }))]);
  };
}

export function cannotLaunch() {
  return (scenario) =>
    scenario.commit(
      SYSTEM,
      holdEvents(batches(scenario)[0].items, { reason: "unavailable", detail: "it has no command" }),
    );
}

/** Takes a step in the name of the run that has this task. */
export function inRunOf(task, step) {
  return (scenario) => {
    const { agent, id } = runOf(scenario, task);
    step(`${agent}@${id}`)(scenario);
  };
}

export function ends(task, outcome = {}) {
  return (scenario) => {
    const run = runOf(scenario, task);
    const end = { status: outcome.error ? "failed" : "completed", ending: "ended", ...outcome };
    scenario.commit(outcome.answer ? `${run.agent}@${run.id}` : SYSTEM, endOfRun(run, end, scenario.view(), 3));
  };
}

export const CRASH = { error: { code: "AGENT_FAILED", message: "It crashed." } };
