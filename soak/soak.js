import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import { processesIn } from "../test/support/processes.js";
import { seeded } from "../test/support/random.js";
import { until } from "../test/support/scratch.js";
import { letTimePass } from "./aftermath.js";
import { Agent, Gossip } from "./agent.js";
import { CLOCK_JUMPS } from "./clock.js";
import { DERIVED_DAMAGE, JOURNAL_DAMAGE, JOURNAL_FLIPS } from "./damage.js";
import { startCommand, startHttp, startMcp } from "./faces.js";
import { HOOKS, openWindows } from "./hooks.js";
import { inspectFiles } from "./inspect.js";
import { Ledger } from "./ledger.js";
import { IDLER, PROJECTS, prepare, signalOwn } from "./machine.js";
import { Server } from "./server.js";
import { StandIns } from "./stand-ins.js";
import { FAULTS } from "./storm.js";
import { LONG_JUMPS, playWokenRun, WAKES } from "./wakes.js";
import { approveIfAsked, playStep, WORKFLOWS } from "./workflows.js";

/** What goes on side by side while the agents work, and after about how many calls each lane deals its next kind. */
export const LANES = [
  { kinds: FAULTS, every: 500 },
  { kinds: HOOKS, every: 300 },
  { kinds: WAKES, every: 550 },
  { kinds: WORKFLOWS, every: 2000 },
  { kinds: CLOCK_JUMPS, every: 2500 },
];
const CALLS_A_ROUND = 5000;
/** A command costs as much as dozens of calls to a server, and would otherwise take most of the run's time. */
const CALLS_BETWEEN_COMMANDS = 100;
/** A round between each two kinds of damage to the journal. */
const MIN_ROUNDS = Object.keys(JOURNAL_DAMAGE).length + 1;
/** Ends a run that hangs. A recovery of a full run's board takes a small part of this. */
const STALL_MS = 120_000;
/** The agents would otherwise work for ever beside a command that hangs. */
const BLOW_MS = 300_000;

/**
 * Runs at least so many `operations` on a scratch machine, and returns the evidence for the checker. `rounds`,
 * `lanes` and the kinds of `derived` damage can narrow the run, and `plant` names a file that every process of the program is to load.
 */
export async function soak(box, { seed, plant, ...plan }) {
  prepare(box, plant);
  const parts = assemble(box, seed);
  const { ledger, servers } = parts;
  let watchdog;
  const stalled = new Promise((_, reject) => {
    let calls = 0;
    watchdog = setInterval(() => {
      if (ledger.calls.length === calls) reject(new Error(`No call has ended for two minutes. ${ledger.crashes}`));
      calls = ledger.calls.length;
    }, STALL_MS);
  });
  try {
    await Promise.race([playRounds(parts, plan).then(() => letTimePass(parts)), stalled]);
    for (const server of servers) await server.askToEnd();
    await until(() => processesIn(box.root).length === 0).catch(() => {});
    inspectFiles(parts);
    const journalBytes = statSync(join(box.data, "activity.jsonl")).size;
    return { ...ledger, processesLeft: processesIn(box.root), boards: await finalBoards(box), journalBytes };
  } finally {
    clearInterval(watchdog);
    parts.isRoundOver = true;
    parts.standIns.close();
    signalOwn(box, "SIGKILL");
  }
}

function assemble(box, seed) {
  const random = seeded(seed);
  const shared = { ledger: new Ledger(), gossip: new Gossip() };
  const agent = (name, face, perform) => new Agent({ name, face, perform }, shared, seeded(random.below(2 ** 30)));
  const onCli = (name) => agent(name, "cli", (request) => startCommand(box, request).answer);
  const mcp = (name) => new Server(name, () => startMcp(box, name), shared.ledger);
  const http = (name) => new Server(name, () => startHttp(box), shared.ledger);

  // The idle one is never called, like that of a window that is left open.
  const steady = { mcp: mcp("mcp-steady"), http: http("http-steady"), idle: mcp("mcp-idle") };
  const mortal = { mcp: mcp("mcp-mortal"), http: http("http-mortal") };
  const agents = [
    onCli("shell"),
    ...[steady, mortal].flatMap(({ mcp, http }) => [
      agent(mcp.name, "mcp", (request) => mcp.call(request)),
      ...["a", "b"].map((letter) => agent(`${http.name}-${letter}`, "http", (request) => http.call(request))),
    ]),
  ];
  const servers = [steady, mortal].flatMap(Object.values);
  const onHttp = (name) => agent(name, "http", (request) => steady.http.call(request));
  const parts = {
    ...{ ...shared, box, random, agents, servers, steady, mortal, scripts: new Map() },
    ...{ visitor: onCli("visitor"), planner: onCli("planner"), poster: onHttp("poster") },
    windows: Object.fromEntries(PROJECTS.map((project) => [project, onHttp(`window-${project}`)])),
  };
  const run = (run) => (run.workflow ? playStep : playWokenRun)(run, parts);
  return Object.assign(parts, { standIns: new StandIns(parts, { run, notification: approveIfAsked }) });
}

async function playRounds(
  parts,
  { operations, rounds = roundsFor(operations), lanes = LANES, derived = DERIVED_DAMAGE, onRound },
) {
  const { ledger, gossip, random, agents, visitor, planner } = parts;
  // A name can be sent a task once it has written.
  for (const agent of [visitor, ...agents]) await agent.write("send", { to: IDLER });
  parts.firstTask = ledger.calls[0].task;
  for (const from of PROJECTS) await planner.write("send", { to: IDLER, from });
  await openWindows(parts);
  gossip.agents = agents;

  const [journal, flips, jumps] = [JOURNAL_DAMAGE, JOURNAL_FLIPS, LONG_JUMPS].map((kinds) => deal(kinds, random));
  const hands = lanes.map(({ kinds, every }) => {
    const size = Math.ceil(Math.max(operations / every, Object.keys(kinds).length) / rounds);
    return Array(size).fill(deal(kinds, random));
  });
  // In the lane of the full disks, so that the commands which it runs meet none.
  hands[0].push(...Array(Math.ceil(Object.keys(derived).length / rounds)).fill(deal(derived, random)));
  for (let round = 1; round <= rounds; round++) {
    const blows = hands.map((hand) => random.shuffled(hand).map((deck) => deck.next().value));
    if (round === 1 || rounds > MIN_ROUNDS) await visitor.wakeIdler();
    await playRound(parts, blows, Math.ceil((operations * round) / rounds));
    for (const server of Object.values(parts.steady)) {
      ledger.memory[server.name] = [...(ledger.memory[server.name] ?? []), await server.memory()];
    }
    inspectFiles(parts);
    const isNext = (shares) => Math.floor((round * shares) / rounds) > Math.floor(((round - 1) * shares) / rounds);
    if (round < rounds) {
      if (isNext(MIN_ROUNDS)) await strike(journal.next().value, parts);
      if (isNext(Math.max(MIN_ROUNDS, rounds / 2))) await strike(flips.next().value, parts);
      await strike(jumps.next().value, parts);
    }
    onRound?.(ledger);
  }
}

function roundsFor(operations) {
  return Math.max(MIN_ROUNDS, Math.round(operations / CALLS_A_ROUND));
}

/** The agents work until the blows of every lane have been dealt, and the ledger has `goal` calls. */
async function playRound(parts, lanes, goal) {
  const { ledger, agents, visitor } = parts;
  parts.isRoundOver = false;
  const dealAll = async (blows) => {
    for (const [index, blow] of blows.entries()) {
      await ledger.after(Math.max(10, (goal - ledger.calls.length) / (blows.length - index + 1)));
      await strike(blow, parts);
    }
  };
  const storm = async () => {
    await Promise.all(lanes.map(dealAll));
    await visitor.cancelIgnored();
    await ledger.after(goal - ledger.calls.length);
    parts.isRoundOver = true;
  };
  const stormed = storm();
  const work = async (agent) => {
    while (!parts.isRoundOver) {
      await agent.step();
      if (agent.face === "cli") await Promise.race([ledger.after(CALLS_BETWEEN_COMMANDS), stormed]);
    }
  };
  await Promise.all([stormed, ...agents.map(work)]);
}

async function strike([name, blow], parts) {
  parts.ledger.count(name);
  let timer;
  const stalled = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`Still not over after five minutes: ${name}`)), BLOW_MS);
  });
  await Promise.race([blow(parts), stalled]).finally(() => clearTimeout(timer));
}

/** Every kind once before any comes again, so that a short run meets them all. */
function* deal(kinds, random) {
  for (;;) yield* random.shuffled(Object.entries(kinds));
}

/** The tasks that a new process finds in the data folder, and in a copy of the journal with no other file. */
async function finalBoards(box) {
  const copy = box.folder("restored");
  cpSync(join(box.data, "activity.jsonl"), join(copy, "activity.jsonl"));
  const tasksIn = async (AGENTBRIDGE_HOME) => (await box.json("export -", { env: { AGENTBRIDGE_HOME } })).tasks;
  const [folder, journal] = await Promise.all([box.data, copy].map(tasksIn));
  return { "the data folder": folder, "the journal alone": journal };
}
