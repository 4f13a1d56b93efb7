// Prints the tables of docs/speed.md. Usage: npm run bench [-- ROUNDS]
import { cpus } from "node:os";
import { allowToRun } from "./approvals.js";
import { askOverheads, floods } from "./asks.js";
import { printBacklog } from "./backlog.js";
import { sampleMegabytes, sampleMilliseconds } from "./commands.js";
import { printFaces } from "./faces.js";
import { handIns } from "./hand-ins.js";
import { idleWakes } from "./idle-wakes.js";
import { printLanding } from "./landing.js";
import { doneToWait, mcpCalls, wakes } from "./latencies.js";
import { printProxy } from "./proxy.js";
import { quietHooks } from "./quiet-hooks.js";
import { rawLogs } from "./raw-log.js";
import { printRemote } from "./remote.js";
import { searches } from "./search.js";
import { seed } from "./seed.js";
import { against, header, median, row } from "./table.js";
import { printWaiter } from "./waiter.js";
import { printWorkedBoards } from "./worked-boards.js";
import { workflowChain } from "./workflows.js";

const rounds = Number(process.argv[2] ?? 60);

const boxes = [];
try {
  boxes.push(await seed({ open: 1000, entries: 100_000 }));
  // Before the large boards swell this process, which slows every spawn by a good part of what is measured here.
  const quiet = await quietHooks(boxes[0], rounds * 3);
  for (const [open, entries] of [
    [10_000, 100_000],
    [1000, 1_000_000],
  ])
    boxes.push(await seed({ open, entries }));
  const [usual, crowded, old] = sampleMilliseconds(boxes, rounds);
  const bare = median([...usual.node, ...crowded.node, ...old.node]);
  console.log(
    `Node ${process.version}, ${cpus().length} × ${cpus()[0].model}, ${rounds} rounds. \`node -e 0\`: ${bare.toFixed(1)} ms.`,
  );

  header("Command", "1,000 open tasks", "10,000 open tasks", "Ten times the history");
  for (const label of Object.keys(usual).filter((name) => name !== "node")) {
    const [base, many] = [usual, crowded].map((samples) => median(samples[label]));
    // Round by round, as the difference is smaller than the machine's drift.
    const growth = median(old[label].map((ms, round) => ms / usual[label][round]));
    const limit = label.startsWith("status") ? 1.6 : 2;
    row(label, against(limit, base / bare, "×"), against(3, many / bare, "×"), against(10, (growth - 1) * 100, "%", 1));
  }

  await printWorkedBoards(rounds);

  header("With 1,000 open tasks", "Measured");
  const ofHook = (name) => median(quiet[name]) / median(quiet.node);
  row("The installed hook line with nothing new, after a tool call", against(0.25, ofHook("after"), "×"));
  row("The same before a tool call", against(0.25, ofHook("before"), "×"));
  row("The same before an edit, while others have reservations", against(2, ofHook("edit"), "×"));
  row("Their output", against(0, quiet.bytes, " bytes", 0));
  const [peak, crowdedPeak] = sampleMegabytes(boxes.slice(0, 2)).map((samples) =>
    Math.max(...Object.values(samples).flat()),
  );
  row("A command's peak memory", against(80, peak, " MB", 0));
  row("The same with 10,000 open tasks", `${crowdedPeak.toFixed(0)} MB`);
  const { samples, listBytes } = await mcpCalls(boxes[0], rounds * 3);
  for (const [name, values] of Object.entries(samples)) row(`MCP ${name}`, against(5, median(values), " ms", 1));
  row("MCP tools/list", against(7000, listBytes, " bytes", 0));
  row("From done until wait returns", against(100, median(await doneToWait(boxes[0], 15)), " ms", 0));
  row("From the start of allow until the run goes on", against(200, median(await allowToRun(boxes[0], 15)), " ms", 0));
  const wake = await wakes(boxes[0], 15);
  row("A send that wakes an agent", `${(median(wake.send) / bare).toFixed(2)}×`);
  row("From the start of that send until the agent's process starts", `${median(wake.started).toFixed(0)} ms`);

  printBacklog(boxes[0]);

  header("In a git checkout of", "A claim that reserves a file", "A done");
  for (const files of [200, 20_000]) {
    const { node, claim, done } = await handIns(boxes[0], files, rounds / 2);
    const [ofClaim, ofDone] = [claim, done].map((values) => median(values) / median(node));
    row(`${files} files`, `${ofClaim.toFixed(2)}×`, files > 200 ? against(2, ofDone, "×") : `${ofDone.toFixed(2)}×`);
  }
  await printLanding(3);

  header("What ask adds to an agent that takes", "Measured");
  const agentTimes = [0, 500];
  const asks = askOverheads(boxes[0], rounds / 2, agentTimes);
  for (const [index, values] of asks.overheads.entries()) {
    row(`${agentTimes[index]} ms`, against(3, median(values) / median(asks.node), "×"));
  }

  await printWaiter();
  await printProxy(boxes[0], rounds / 2);

  header("An agent that prints 1 GB of", "Time", "The supervisor's peak memory");
  for (const { label, milliseconds, megabytes } of floods(boxes[0])) {
    row(label, `${(milliseconds / 1000).toFixed(1)} s`, against(150, megabytes, " MB", 0));
  }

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

  header("Search", "Measured");
  for (const [label, values] of Object.entries(await searches(boxes[0], 5))) {
    row(label, against(1000, median(values), " ms", 0));
  }

  header("A capture of 1 GB", "Time", "Peak memory");
  for (const { label, milliseconds, megabytes } of rawLogs(5)) {
    const [ms, mb] = [median(milliseconds), Math.max(...megabytes)];
    if (label.endsWith("the tail")) row(label, against(1000, ms, " ms", 0), against(100, mb, " MB", 0));
    else row(label, `${ms.toFixed(0)} ms`, `${mb.toFixed(0)} MB`);
  }

  header("With real hosts in their terminal UIs", "Measured");
  const { leftOver, ...hosts } = await idleWakes(9);
  for (const [host, values] of Object.entries(hosts)) {
    row(`From the start of send until an idle ${host} calls its model`, against(2000, median(values), " ms", 0));
  }
  row("Our processes once nothing waits, MCP servers aside", against(0, leftOver, "", 0));

  // Last, as the load leaves its tasks on the first board.
  await printFaces(boxes[0], boxes[1]);
  await printRemote(rounds / 2);
} finally {
  for (const box of boxes) box.remove();
}
