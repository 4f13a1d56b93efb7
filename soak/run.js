// npm run soak [-- OPERATIONS SEED]. See docs/soak.md.
import { SEED } from "../test/support/random.js";
import { Scratch } from "../test/support/scratch.js";
import { check, memoryOf } from "./check/check.js";
import { outcomeOf } from "./check/records.js";
import { signalOwn } from "./machine.js";
import { soak } from "./soak.js";

const SHOWN_FINDINGS = 30;

const [operations = 100_000, seed = SEED, ...rest] = process.argv.slice(2).map(Number);
if (![operations, seed].every((number) => Number.isSafeInteger(number) && number > 0) || rest.length > 0) {
  console.error("Usage: npm run soak [-- OPERATIONS SEED], both whole numbers above 0.");
  process.exit(2);
}

if (process.platform !== "linux") {
  console.error("The soak runs only on Linux, where it can stand in for the desktop's notifier.");
  process.exit(2);
}

const box = new Scratch();
// A paused server would otherwise stay for ever.
process.on("exit", () => signalOwn(box, "SIGKILL"));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const seconds = () => `${Math.round(process.uptime())} s`;
const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
console.log(`${operations} operations with seed ${seed}, in ${box.root}`);
const onRound = ({ calls }) => console.log(`${calls.length} after ${seconds()}`);
const evidence = await soak(box, { operations, seed, onRound });
const findings = check(evidence);

const { calls, faults, destroyed, memory, boards, journalBytes, runs, workflows, jumps, notifications } = evidence;
const [tasks] = Object.values(boards);
console.log(
  `\n${calls.length} operations in ${seconds()}: ${tasks.length} tasks, a journal of ${megabytes(journalBytes)}`,
);
console.log("Faces", tally(calls.map(({ face }) => face)));
console.log("Verbs", tally(calls.map(({ verb }) => verb)));
console.log("Outcomes", tally(calls.map((call) => [outcomeOf(call), call.error ?? []].flat().join(", "))));
console.log("Faults", faults);
console.log("Runs", tally(runs.map(({ name, project }) => `${name} in ${project}`)));
console.log("Variables of runs", tally(runs.map(({ lenders }) => (lenders.length > 0 ? "a caller's" : "none"))));
console.log("Workflows", tally(workflows.map(({ name }) => tasks.find(({ subject }) => subject === name)?.status)));
console.log("Tasks", tally(tasks.map(({ status }) => status)));
console.log(`The clock jumped ${jumps.length} times, and the desktop showed ${notifications.length} notifications.`);
console.log("Attempts", tally(tasks.flatMap(({ attempts = [] }) => attempts.map(({ outcome }) => outcome))));
console.log(
  `Damage took the lines of ${destroyed.lines.length} writes, and every copy of ${destroyed.commits.length}.`,
);
for (const [server, samples] of Object.entries(memory)) {
  const { early, late } = memoryOf(samples);
  const resident = megabytes(Math.max(...samples.map(({ resident }) => resident)));
  console.log(`${server} keeps ${megabytes(early)}, then ${megabytes(late)}. Resident: up to ${resident}.`);
}

if (findings.length === 0) {
  console.log("\nThe checker found nothing.");
  box.remove();
} else {
  console.log("\nFindings", tally(findings.map(({ rule }) => rule)));
  for (const { rule, detail } of findings.slice(0, SHOWN_FINDINGS)) console.log(`${rule}: ${detail}`);
  console.log(`The board is kept, and the records are in ${box.write("evidence.json", JSON.stringify(evidence))}`);
  process.exitCode = 1;
}

function tally(names) {
  const counts = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
