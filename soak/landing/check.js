// Holds the records of the agents, the check and the writer against the checkout and its history. It never reads the board.
import { lineOf, SHARED } from "./jobs.js";

/** What a kill, a busy file or a third conflict may ask of the person. */
const EXPLAINED = /lost when its (supervisor|courier) died|keep changing|back to its author 3 times/;

export function check(evidence) {
  const findings = [];
  const find = (rule, detail) => findings.push({ rule, detail });
  const races = racesIn(evidence);
  for (const part of [checkTasks, checkWriter, checkSights, checkHistory]) part(evidence, find, races);
  for (const line of evidence.agents.filter((line) => line.startsWith("missing")))
    find("lost", `from a worktree: ${line}`);
  for (const path of evidence.left) find("leaked", path);
  for (const line of evidence.logged) find("fault logged", line);
  if (evidence.staged) find("index differs", evidence.staged);
  return findings;
}

/** A save and a landing that each renamed a file between the other's last look and rename. Either may have won. */
export function racesIn({ edits, replacements }) {
  return replacements.flatMap(({ task, file, from, to }) =>
    edits
      .filter((edit) => edit.file === file && edit.from <= to && from <= edit.to)
      .map(({ line }) => ({ task, file, line })),
  );
}

function checkTasks({ jobs, files }, find, races) {
  for (const job of jobs) {
    const name = `job ${job.number} (task ${job.id}, ${job.kind}, ${job.mode})`;
    for (const nudge of job.nudges.filter((text) => !EXPLAINED.test(text))) find("held", `${name}: ${nudge}`);
    if (job.refusal && !/edited since|later commits|keep changing/.test(job.refusal))
      find("held", `${name}: ${job.refusal}`);
    if (job.fate === "stuck") find("stuck", name);
    if (job.fate === "canceled" && !job.diff.includes(`+${lineOf(job)}\n`)) find("lost", `the diff of ${name}`);
    const wanted = Number(job.fate === "landed");
    for (const file of [...job.files, job.adds ?? []].flat()) {
      const count = countOf(lineOf(job), files[file]);
      const hasRaced = races.some((race) => race.task === job.id && race.file === file);
      if (count > 1) find("doubled", `${name} in ${file}`);
      else if (count !== wanted && !hasRaced) find(wanted ? "lost" : "not taken out", `${name} in ${file}`);
    }
    if (job.removes && job.removes in files === Boolean(wanted))
      find(wanted ? "lost" : "not taken out", `${name} removes ${job.removes}`);
  }
}

function checkWriter({ edits, files }, find, races) {
  for (const { file, line } of edits) {
    const count = countOf(line, files[file]);
    const isBeside = () =>
      Object.keys(files).some((path) => path.startsWith(`${file}.yours-`) && files[path].includes(line));
    if (count > 1) find("doubled", `${line} in ${file}`);
    if (count === 0 && !isBeside() && !races.some((race) => race.line === line)) find("lost", `${line} in ${file}`);
  }
  for (const path of Object.keys(files))
    if (!SHARED.includes(path) && !/^(\.gitignore|old\/\d+|new\/\d\/\d+|shared\/\w\.yours-\w+)$/.test(path))
      find("stray file", path);
}

/** Whenever a task has arrived, the tasks' lines in the checkout must be a set that the check has passed. */
function checkSights({ jobs, sights, checks }, find, races) {
  const passed = passedIn(checks);
  const lines = new Set();
  const countIn = (job) => job.files.filter((file) => lines.has(`${file} ${lineOf(job)}`)).length;
  const unraced = jobs.filter(({ id }) => !races.some(({ task }) => task === id));
  // An undo is not checked, and may have followed a landing before the writer looked.
  const undone = jobs.filter(({ kind }) => kind.startsWith("undone"));
  let before = new Set();
  for (const changes of sights) {
    for (const [line, count] of changes) {
      if (count > 1) find("doubled", `for a time: ${line}`);
      if (count > 0 && / <<<<<<<| broken$/.test(line)) find("failing code landed", line);
      lines[count > 0 ? "add" : "delete"](line);
    }
    // The files of one landing are replaced one after another.
    if (unraced.some((job) => countIn(job) === 1)) continue;
    const present = new Set(jobs.filter((job) => countIn(job) === 2));
    const arrived = unraced.filter((job) => present.has(job) && !before.has(job));
    const gone = undone.filter((job) => before.has(job) && !present.has(job));
    before = present;
    if (arrived.length === 0) continue;
    const sum = jobs.reduce((total, job) => total + countIn(job) * job.weight, 0);
    const sums = gone.reduce((all, { weight }) => all.flatMap((one) => [one, one + 2 * weight]), [sum]);
    if (!sums.some((one) => passed.has(one)))
      find("unchecked", `the checkout with job ${arrived.map(({ number }) => number)}`);
    const isFlawed = ({ number }) => [...lines].some((line) => line.includes(` flaw ${number} pair`));
    for (const { number, partner } of arrived.filter(({ kind }) => kind === "pair"))
      if (isFlawed({ number }) && isFlawed({ number: partner }))
        find("failing code landed", `jobs ${number} and ${partner}`);
  }
}

function checkHistory({ jobs, history, checks }, find) {
  const passed = passedIn(checks);
  const added = new Map();
  const removed = new Map();
  let sum = 0;
  for (const commit of history.split(/^commit /m).slice(2)) {
    const subject = commit.slice(0, commit.indexOf("\n"));
    const numbers = new Set();
    for (const file of commit.split(/^diff --git /m).filter((patch) => patch.startsWith("a/shared/")))
      for (const [, sign, number, weight] of file.matchAll(/^([+-])task (\d+) (\d+)$/gm)) {
        sum += Number(sign + weight);
        numbers.add(number);
        const counts = sign === "+" ? added : removed;
        counts.set(Number(number), (counts.get(Number(number)) ?? 0) + 1);
      }
    if (/^\+person /m.test(commit) || numbers.size !== 1) find("wrong commit", subject);
    if (!subject.startsWith("Undo") && !passed.has(sum)) find("unchecked", `the commit ${subject}`);
  }
  for (const { number, mode, fate, isLandedAgain, files } of jobs) {
    const landings = mode === "commit" && fate !== "canceled" ? 1 + Number(Boolean(isLandedAgain)) : 0;
    const undos = landings > 0 ? landings - Number(fate === "landed") : 0;
    const [ins, outs] = [added, removed].map((counts) => (counts.get(number) ?? 0) / files.length);
    if (ins !== landings || outs !== undos)
      find(
        ins > landings ? "doubled" : "lost",
        `job ${number} was committed ${ins} times, and taken out ${outs} times`,
      );
  }
}

function passedIn(checks) {
  return new Set(checks.filter((line) => line.startsWith("passed ")).map((line) => Number(line.split(" ")[1])));
}

function countOf(line, lines = []) {
  return lines.filter((one) => one === line).length;
}
