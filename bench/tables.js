// The tables whose measuring code prints nothing itself, with their limits.
import { allowToRun } from "./approvals.js";
import { askOverheads, floods } from "./asks.js";
import { sampleMegabytes, sampleMilliseconds } from "./commands.js";
import { handIns } from "./hand-ins.js";
import { idleWakes } from "./idle-wakes.js";
import { doneToWait, mcpCalls, wakes } from "./latencies.js";
import { quietHooks } from "./quiet-hooks.js";
import { rawLogs } from "./raw-log.js";
import { searches } from "./search.js";
import { against, header, median, row } from "./table.js";
import { workflowChain } from "./workflows.js";

/** For 1,000 and for 10,000 open tasks. */
const LIMITS = { read: [1.4, 2], write: [1.7, 2.5], megabytes: [60, 80] };

export async function printQuietHooks(box, rounds) {
  const quiet = await quietHooks(box, rounds);
  const ofHook = (name) => median(quiet[name]) / median(quiet.node);
  header("The installed hook line with nothing new", "Measured");
  row("After a tool call", against(0.15, ofHook("after"), "×"));
  row("Before a tool call", against(0.15, ofHook("before"), "×"));
  row("Before an edit, while others have reservations", against(2, ofHook("edit"), "×"));
  row("Their output", against(0, quiet.bytes, " bytes", 0));
}

/** The boards have 1,000 open tasks, 10,000, and 1,000 after ten times the history. */
export function printCommands(boxes, rounds) {
  const [usual, crowded, old] = sampleMilliseconds(boxes, rounds);
  const bare = median([...usual.node, ...crowded.node, ...old.node]);
  header(`\`node -e 0\` takes ${bare.toFixed(1)} ms`, "1,000 open tasks", "10,000 open tasks", "Ten times the history");
  for (const label of Object.keys(usual).filter((name) => name !== "node")) {
    const limits = /^(status|inbox)/.test(label) ? LIMITS.read : LIMITS.write;
    const times = [usual, crowded].map((samples, board) => against(limits[board], median(samples[label]) / bare, "×"));
    // Round by round, as the difference is smaller than the machine's drift.
    const growth = median(old[label].map((ms, round) => ms / usual[label][round]));
    row(label, ...times, against(10, (growth - 1) * 100, "%", 1));
  }
  const highest = (samples) => Math.max(...Object.values(samples).flat());
  row("The slowest of all", ...[usual, crowded].map((samples) => `${(highest(samples) / bare).toFixed(1)}×`), "");
  const peaks = sampleMegabytes(boxes.slice(0, 2)).map(highest);
  row("Peak memory", ...peaks.map((peak, board) => against(LIMITS.megabytes[board], peak, " MB", 0)), "");
}

export async function printLatencies(box, rounds) {
  header("With 1,000 open tasks", "Measured");
  const { samples, listBytes } = await mcpCalls(box, rounds);
  for (const [name, values] of Object.entries(samples)) row(`MCP ${name}`, against(5, median(values), " ms", 1));
  row("MCP tools/list", against(7000, listBytes, " bytes", 0));
  row("From done until wait returns", against(100, median(await doneToWait(box, 15)), " ms", 0));
  row("From the start of allow until the run goes on", against(200, median(await allowToRun(box, 15)), " ms", 0));
  const { send, started } = await wakes(box, 15);
  row("A send that wakes an agent", `${median(send).toFixed(0)} ms`);
  row("From the start of that send until the agent's process starts", `${median(started).toFixed(0)} ms`);
}

export async function printCheckouts(box, rounds) {
  header("In a git checkout of", "A claim that reserves a file", "A done");
  for (const files of [200, 20_000]) {
    const { node, claim, done } = await handIns(box, files, rounds);
    const [ofClaim, ofDone] = [claim, done].map((values) => median(values) / median(node));
    row(`${files} files`, `${ofClaim.toFixed(2)}×`, files > 200 ? against(2, ofDone, "×") : `${ofDone.toFixed(2)}×`);
  }
}

export function printAsks(box, rounds) {
  header("What ask adds to an agent that takes", "Measured");
  const agentTimes = [0, 500];
  const { overheads, node } = askOverheads(box, rounds, agentTimes);
  for (const [index, values] of overheads.entries())
    row(`${agentTimes[index]} ms`, against(3, median(values) / median(node), "×"));
}

export function printFloods(box) {
  header("An agent that prints 1 GB of", "Time", "The supervisor's peak memory");
  for (const { label, milliseconds, megabytes } of floods(box))
    row(label, `${(milliseconds / 1000).toFixed(1)} s`, against(150, megabytes, " MB", 0));
}

export function printWorkflows() {
  header("A workflow of", "From one step to the next", "Time for each step");
  const [short, long] = [[], []];
  for (let round = 0; round < 3; round++) {
    // In turns, so that a busy moment costs them alike.
    short.push(workflowChain(100), workflowChain(100));
    long.push(workflowChain(1000));
    short.push(workflowChain(100));
  }
  const gap = (chains) => against(200, median(chains.flatMap(({ gaps }) => gaps)), " ms", 0);
  const perStep = (chains) => +median(chains.map(({ perStep }) => perStep)).toFixed(1);
  row("100 steps", gap(short), `${perStep(short)} ms`);
  row("1,000 steps", gap(long), against(perStep(short), perStep(long), " ms", 1));
}

export async function printSearches(box) {
  header("Search", "Measured");
  for (const [label, values] of Object.entries(await searches(box, 5)))
    row(label, against(1000, median(values), " ms", 0));
}

export function printCaptures() {
  header("A capture of 1 GB", "Time", "Peak memory");
  for (const { label, milliseconds, megabytes } of rawLogs(5)) {
    const [ms, mb] = [median(milliseconds), Math.max(...megabytes)];
    if (label.endsWith("the tail")) row(label, against(1000, ms, " ms", 0), against(100, mb, " MB", 0));
    else row(label, `${ms.toFixed(0)} ms`, `${mb.toFixed(0)} MB`);
  }
}

export async function printIdleWakes() {
  header("With real hosts in their terminal UIs", "Measured");
  const { leftOver, ...hosts } = await idleWakes(9);
  for (const [host, values] of Object.entries(hosts))
    row(`From the start of send until an idle ${host} calls its model`, against(2000, median(values), " ms", 0));
  row("Our processes once nothing waits, MCP servers aside", against(0, leftOver, "", 0));
}
