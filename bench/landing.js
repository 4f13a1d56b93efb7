// A task's way from its worktree to the checkout, in a large project. The times are those of the journal's entries.
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { appendFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import which from "which";
import { processesIn } from "../test/support/processes.js";
import { Scratch, until } from "../test/support/scratch.js";
import { against, header, median, row } from "./table.js";

const SOURCES = { count: 20_000, bytes: 4000 };
const DEPENDENCIES = { count: 30_000, bytes: 10_000 };
/** It edits a file. In every other round the person edits one meanwhile, so the merged tree has to be checked too. */
const AGENT = `agentbridge claim
read -r file persons < "$1"
echo task >> "$file"
[ -z "$persons" ] || echo person >> "$persons"
agentbridge done`;

export async function printLanding(rounds) {
  const box = new Scratch();
  try {
    const { added, first, ready, checking, unchanged, merged } = await measure(box, rounds);
    header("With 20,000 files and 300 MB of node_modules", "Measured");
    const ms = (values) => `${median(values).toFixed(0)} ms`;
    row("A plain `git worktree add`", ms(added));
    row("A task's first worktree is ready", ms([first]));
    row("A reused one is ready", against(Math.round(median(added)), median(ready), " ms", 0));
    row("From a run's end until a check of `true` has passed", ms(checking));
    row("From there until it has landed", against(1000, median(unchanged), " ms", 0));
    row("The same with a second check, as the person has edited", against(1000, median(merged), " ms", 0));
  } finally {
    box.remove();
  }
}

async function measure(box, rounds) {
  for (const name of ["git", "sh", "true", "bwrap"]) {
    const program = which.sync(name, { nothrow: true });
    if (program) symlinkSync(program, join(box.bin, name));
  }
  const checkout = box.folder("large");
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=Bench", "-c", "user.email=bench@example.com", "-c", "gc.auto=0", ...args], {
      cwd: checkout,
      env: box.env,
    });
  const sourceAt = (index) => `src/part${index % 40}/module${index % 1000}/file${index}.ts`;
  const textOf = ({ bytes }) =>
    `${randomBytes(bytes * 0.75)
      .toString("base64")
      .replace(/.{60}/g, "$&\n")}\n`;
  for (let index = 0; index < SOURCES.count; index++) box.write(join(checkout, sourceAt(index)), textOf(SOURCES));
  for (let index = 0; index < DEPENDENCIES.count; index++)
    box.write(
      join(checkout, `node_modules/package${index % 1000}/lib${index % 3}/file${index}.js`),
      textOf(DEPENDENCIES),
    );
  box.write(join(checkout, ".gitignore"), "node_modules\n");
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    ["commit", "-qm", "A"],
    ["repack", "-adq"],
  ])
    git(...args);
  const orders = join(box.root, "orders");
  box.configure({
    wake: { launchesPerHour: 1000 },
    agents: { coder: { command: "sh", args: ["-c", AGENT, "sh", orders] } },
    projects: { [checkout]: { check: "true" } },
  });

  const samples = { added: [], ready: [], checking: [], unchanged: [], merged: [] };
  // The first two rounds make the worktrees that the others use again.
  for (let round = -2; round < 2 * rounds; round++) {
    const isEdited = round % 2 !== 0;
    appendFileSync(join(checkout, sourceAt(300 + round)), "draft\n");
    box.write(orders, `${sourceAt(100 + round)} ${isEdited ? join(checkout, sourceAt(200 + round)) : ""}\n`);
    const times = await oneTask(box, checkout);
    samples.first ??= times["run.launched"] - times["run.started"];
    if (round < 0) continue;
    samples.ready.push(times["run.launched"] - times["run.started"]);
    samples.checking.push(times.pass - times["run.ended"]);
    samples[isEdited ? "merged" : "unchanged"].push(times.landed - times.pass);
    const start = performance.now();
    git("worktree", "add", "-q", "--detach", join(box.root, "plain"));
    samples.added.push(performance.now() - start);
    git("worktree", "remove", "--force", join(box.root, "plain"));
  }
  return samples;
}

/** When each kind of event, or step, last happened. */
async function oneTask(box, cwd) {
  const { id } = await box.json("send --to coder --subject Measure", { cwd });
  const { status, thread } = await box.json(`wait ${id}`, { cwd });
  if (status !== "completed") throw new Error(`Task ${id} is ${status}: ${thread.at(-1).body}`);
  await until(() => processesIn(box.root).length === 0, { timeout: 120_000 });
  const commits = box.read("activity.jsonl").trim().split("\n").map(JSON.parse);
  return Object.fromEntries(
    commits.flatMap(({ at, events }) => events.map(({ type, action }) => [action ?? type, Date.parse(at)])),
  );
}
