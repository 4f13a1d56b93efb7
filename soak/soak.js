import { cpSync, statSync } from "node:fs";
import { join } from "node:path";
import { processesIn } from "../test/support/processes.js";
import { seeded } from "../test/support/random.js";
import { until } from "../test/support/scratch.js";
import { Agent, Gossip, IDLER } from "./agent.js";
import { DERIVED_DAMAGE, JOURNAL_DAMAGE } from "./damage.js";
import { startCommand, startHttp, startMcp } from "./faces.js";
import { Ledger } from "./ledger.js";
import { Server } from "./server.js";
import { FAULTS } from "./storm.js";

const CALLS_A_ROUND = 5000;
const CALLS_A_FAULT = 500;
/** A command costs as much as dozens of calls to a server, and would otherwise take most of the run's time. */
const CALLS_BETWEEN_COMMANDS = 100;
/** A round between each two kinds of damage to the journal. */
const MIN_ROUNDS = Object.keys(JOURNAL_DAMAGE).length + 1;
/** Ends a run that hangs. A recovery of a full run's board takes a small part of this. */
const STALL_MS = 120_000;

/**
 * Runs at least so many `operations` on a scratch machine, and returns the evidence for the checker. `rounds` and
 * `kinds` of fault can narrow the run.
 */
export async function soak(box, { seed, ...plan }) {
  box.configure({ agents: { [IDLER]: { command: "node", args: ["-e", ""] } } });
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
    await Promise.race([playRounds(parts, plan), stalled]);
    for (const server of servers) await server.askToEnd();
    await until(() => processesIn(box.root).length === 0).catch(() => {});
    const journalBytes = statSync(join(box.data, "activity.jsonl")).size;
    return { ...ledger, processesLeft: processesIn(box.root), boards: await finalBoards(box), journalBytes };
  } finally {
    clearInterval(watchdog);
    parts.isRoundOver = true;
    killProcessesOf(box);
  }
}

export function killProcessesOf(box) {
  for (const pid of processesIn(box.root)) {
    try {
      process.kill(pid, "SIGKILL");
    } catch {
      // It has ended by itself.
    }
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
  return { ...shared, box, random, agents, servers, steady, mortal, visitor: onCli("visitor") };
}

async function playRounds(parts, { operations, rounds = roundsFor(operations), kinds = FAULTS, onRound }) {
  const { ledger, gossip, random, agents, visitor } = parts;
  // A name can be sent a task once it has written.
  for (const agent of [visitor, ...agents]) await agent.write("send", { to: IDLER });
  gossip.names = agents.map(({ name }) => name);

  const faultsARound = Math.ceil(Math.max(operations / CALLS_A_FAULT, Object.keys(kinds).length) / rounds);
  const [faults, derived, journal] = [kinds, DERIVED_DAMAGE, JOURNAL_DAMAGE].map((deck) => deal(deck, random));
  for (let round = 1; round <= rounds; round++) {
    const blows = random.shuffled([derived, ...Array(faultsARound).fill(faults)]).map((deck) => deck.next().value);
    if (round === 1 || rounds > MIN_ROUNDS) await visitor.wakeIdler();
    await playRound(parts, blows, Math.ceil((operations * round) / rounds));
    for (const server of Object.values(parts.steady)) {
      ledger.memory[server.name] = [...(ledger.memory[server.name] ?? []), await server.memory()];
    }
    const quarter = (number) => Math.floor((number * MIN_ROUNDS) / rounds);
    if (round < rounds && quarter(round) > quarter(round - 1)) {
      await untilOnlyServersRun(parts);
      await strike(journal.next().value, parts);
    }
    onRound?.(ledger);
  }
}

function roundsFor(operations) {
  return Math.max(MIN_ROUNDS, Math.round(operations / CALLS_A_ROUND));
}

/** The agents work until every blow has been dealt, and the ledger has `goal` calls. */
async function playRound(parts, blows, goal) {
  const { ledger, agents, visitor } = parts;
  parts.isRoundOver = false;
  const storm = async () => {
    for (const [index, blow] of blows.entries()) {
      await ledger.after(Math.max(10, (goal - ledger.calls.length) / (blows.length - index + 1)));
      await strike(blow, parts);
    }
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

function strike([name, blow], parts) {
  parts.ledger.count(name);
  return blow(parts);
}

/** Every kind once before any comes again, so that a short run meets them all. */
function* deal(kinds, random) {
  for (;;) yield* random.shuffled(Object.entries(kinds));
}

function untilOnlyServersRun({ box, servers }) {
  return until(() => processesIn(box.root).length <= servers.length, { what: "the couriers to end" });
}

/** The tasks that a new process finds in the data folder, and in a copy of the journal with no other file. */
async function finalBoards(box) {
  const copy = box.folder("restored");
  cpSync(join(box.data, "activity.jsonl"), join(copy, "activity.jsonl"));
  const tasksIn = async (AGENTBRIDGE_HOME) => (await box.json("export -", { env: { AGENTBRIDGE_HOME } })).tasks;
  const [folder, journal] = await Promise.all([box.data, copy].map(tasksIn));
  return { "the data folder": folder, "the journal alone": journal };
}
