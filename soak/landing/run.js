// npm run soak:landing [-- TASKS SEED]. See docs/soak.md.
import { SEED } from "../../test/support/random.js";
import { Scratch } from "../../test/support/scratch.js";
import { signalOwn } from "../machine.js";
import { check, racesIn } from "./check.js";
import { soakLanding } from "./soak.js";
import { STEPS } from "./steps.cjs";

const SHOWN_FINDINGS = 30;

const [tasks = 1000, seed = SEED, ...rest] = process.argv.slice(2).map(Number);
if (![tasks, seed].every((number) => Number.isSafeInteger(number) && number > 0) || rest.length > 0) {
  console.error("Usage: npm run soak:landing [-- TASKS SEED], both whole numbers above 0.");
  process.exit(2);
}

if (process.platform !== "linux") {
  console.error("The landing soak runs only on Linux, where a landing can see who is writing a file.");
  process.exit(2);
}

const box = new Scratch();
process.on("exit", () => signalOwn(box, "SIGKILL"));
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => process.exit(1));
const enough = new AbortController();
process.on("SIGUSR2", () => enough.abort());
const seconds = () => `${Math.round(process.uptime())} s`;
console.log(`${tasks} tasks with seed ${seed}, in ${box.root}. SIGUSR2 to pid ${process.pid} ends it early.`);
const onProgress = (count) => count % Math.ceil(tasks / 20) === 0 && console.log(`${count} after ${seconds()}`);
const evidence = await soakLanding(box, { tasks, seed, signal: enough.signal, onProgress });
const kept = box.write("evidence.json", JSON.stringify(evidence));
const findings = check(evidence);

const { jobs, kills, points, checks, agents, edits, files, sights } = evidence;
console.log(`\n${jobs.length} tasks in ${seconds()}, with ${kills.length} kills`);
const rowOf = (step) => {
  const hits = kills.filter((kill) => kill.step === step);
  const met = Object.values(points).filter((one) => one === step).length;
  return [step, { kills: hits.length, "points hit": new Set(hits.map(({ point }) => point)).size, "points met": met }];
};
console.table(Object.fromEntries(STEPS.map(rowOf)));
console.log("Modes", tally(jobs.map(({ mode, isSent }) => `${mode}, ${isSent ? "sent" : "dispatched"}`)));
console.log("Fates", tally(jobs.map(({ kind, fate }) => `${kind}: ${fate}`)));
console.log("Checks", tally(checks.map((line) => line.split(" ")[0])));
console.log("Tasks that resolved a conflict:", new Set(agents.map((line) => line.split(" ")[1])).size);
console.log(
  "Asked of the person",
  tally(jobs.flatMap(({ nudges }) => nudges.map((text) => text.replace(/\d+/g, "N").slice(0, 70)))),
);
console.log(
  "The writer",
  tally(edits.map(({ from }) => (from ? "saves" : "appends"))),
  `saw ${sights.length} changes.`,
);
console.log("Saves that raced with a landing's rename:", racesIn(evidence).length);
console.log("Late writes kept beside a file:", Object.keys(files).filter((path) => path.includes(".yours-")).length);
console.log("Scratch folders that kills left to the daily tidying:", evidence.litter);

if (findings.length === 0) {
  console.log("\nThe checker found nothing.");
  box.remove();
} else {
  console.log("\nFindings", tally(findings.map(({ rule }) => rule)));
  for (const { rule, detail } of findings.slice(0, SHOWN_FINDINGS)) console.log(`${rule}: ${detail}`);
  console.log(`The board is kept, and the records are in ${kept}`);
  process.exitCode = 1;
}

function tally(names) {
  const counts = {};
  for (const name of names) counts[name] = (counts[name] ?? 0) + 1;
  return counts;
}
