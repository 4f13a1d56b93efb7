// Lands tasks in one checkout under kills, and returns the records. See docs/soak.md.
import { existsSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import which from "which";
import { processesIn } from "../../test/support/processes.js";
import { seeded } from "../../test/support/random.js";
import { preload } from "../../test/support/scratch.js";
import { startServer } from "../../test/support/server.js";
import { copyProgram } from "../machine.js";
import { firstFiles, jobsFor, scriptOf } from "./jobs.js";
import { seeThrough } from "./person.js";
import { Sources } from "./sources.js";
import { STEPS } from "./steps.cjs";
import { Writer } from "./writer.js";

const LANES = 4;
const STAGE = ".agentbridge-landing-";
const TICK_MS = 50;
/** Each edit during a check costs another check. So the writer is slow, but hurries while a landing writes its files. */
const TICKS_AN_EDIT = { usual: 30, staged: 3 };
/** For the last tasks to be cleared away. It only ends a soak that hangs. */
const PATIENCE_MS = 120_000;
const THREE_DAYS_MS = 3 * 24 * 3600 * 1000;

const own = (name) => fileURLToPath(new URL(name, import.meta.url));

/** `plant` is a file that every process of the program loads. `first` is as for `jobsFor`. After `signal`, no more tasks are sent. */
export async function soakLanding(
  box,
  { tasks, seed, killsATask = 0.4, first, plant, isTyping = true, signal, onProgress },
) {
  const dice = seeded(seed);
  const groups = jobsFor(tasks, dice, first);
  const jobs = groups.flat();
  const { records, sources, git } = await prepare(box, jobs, plant);
  const server = await startServer(box);
  const writer = new Writer(box.project, seeded(seed + 1));

  let [ticks, killBytes, owed, turn] = [0, 0, 0, 0];
  const order = dice.shuffled(STEPS);
  /** A step that still has an order is passed over, so the rare ones keep theirs until they come. */
  const orderKills = (count) => {
    for (owed += count; owed >= 1; owed--) {
      const free = () => !existsSync(join(records, "orders", order[turn % order.length]));
      for (let tries = 0; tries < order.length && !free(); tries++) turn++;
      box.write(join(records, "orders", order[turn++ % order.length]), "");
    }
  };
  /** After a kill, the next hook or command would start a courier. */
  const replaceKilled = () => {
    const { size } = statSync(join(records, "kills"));
    if (size > killBytes) box.start(["courier"]);
    killBytes = size;
  };
  const timer = setInterval(() => {
    writer.look();
    const isStaged = readdirSync(box.project).some((name) => name.startsWith(STAGE));
    if (isTyping && ++ticks % TICKS_AN_EDIT[isStaged ? "staged" : "usual"] === 0) writer.edit();
    replaceKilled();
  }, TICK_MS);

  const stories = {};
  const others = () => processesIn(box.root).filter((pid) => pid !== server.child.pid);
  try {
    const lane = async () => {
      for (let group = groups.shift(); group && !signal?.aborted; group = groups.shift()) {
        orderKills(killsATask * group.length);
        const see = async (job) => {
          stories[job.number] = await seeThrough(job, { box, server }).catch((error) => ({
            fate: "stuck",
            nudges: [error.stack],
          }));
          onProgress?.(Object.keys(stories).length, stories[job.number]);
        };
        await Promise.all(group.map(see));
      }
    };
    await Promise.all(Array.from({ length: LANES }, lane));
    rmSync(join(records, "orders"), { recursive: true });
    await Promise.race([box.run(["courier"]), sleep(PATIENCE_MS, undefined, { ref: false })]);
    for (const deadline = Date.now() + PATIENCE_MS; others().length > 0 && Date.now() < deadline; ) await sleep(100);
  } finally {
    clearInterval(timer);
    await server.stop();
  }
  writer.look();
  const left = [...(await leftBehind(box, git)), ...others().map((pid) => `process ${pid}`)];
  const litter = litterIn(box).length;
  await box.run(["courier"], { env: { ...preload("clock.cjs"), CLOCK_SHIFT_MS: String(THREE_DAYS_MS) } });

  const linesOf = (file) => (existsSync(file) ? readFileSync(file, "utf8").split("\n").slice(0, -1) : []);
  const recorded = (name) => linesOf(join(records, name));
  const parsed = (name) => recorded(name).map((line) => JSON.parse(line));
  const paths = (await git("ls-files", "--cached", "--others")).split("\n").filter(Boolean);
  return {
    jobs: jobs.filter(({ number }) => number in stories).map((job) => ({ ...job, ...stories[job.number] })),
    kills: parsed("kills").map((kill) => ({ ...kill, places: kill.places.map((place) => sources.nameOf(place)) })),
    points: Object.fromEntries(parsed("points").map(({ point, step }) => [point, step])),
    replacements: parsed("replacements"),
    agents: recorded("agents"),
    checks: recorded("checks"),
    edits: writer.edits,
    sights: writer.sights,
    files: Object.fromEntries(
      paths
        .filter((path) => existsSync(join(box.project, path)))
        .map((path) => [path, linesOf(join(box.project, path))]),
    ),
    history: await git("log", "--reverse", "--patch", "--unified=0", "--no-renames", "--format=commit %s"),
    staged: await git("diff", "--cached", "--name-only"),
    left: [...left, ...litterIn(box)],
    litter,
    logged: linesOf(join(box.data, "log", "faults.jsonl")),
  };
}

async function prepare(box, jobs, plant) {
  const records = box.folder("records");
  const sources = new Sources(dirname(box.program));
  copyProgram(box, [own("killer.cjs"), plant ?? []].flat());
  box.write("records/sources.json", JSON.stringify(sources.table));
  box.write("records/kills", "");
  for (const name of ["orders", "hit", "written", "mended", "drafts"]) box.folder(`records/${name}`);
  for (const job of jobs) box.write(`records/jobs/${job.number}`, scriptOf(job));
  // There is no bwrap among them, as a confined check could keep no record.
  for (const name of ["git", "sh", "awk", "mv", "rm", "mkdir", "sleep"])
    symlinkSync(which.sync(name), join(box.bin, name));
  box.env.GIT_CONFIG_NOSYSTEM = "1";
  const [agent, check] = ["agent.sh", "check.sh"].map((name) => box.write(name, readFileSync(own(name))));
  box.configure({
    wake: { launchesPerHour: 10_000, launchesPerChain: 100, launchesPerItem: 10 },
    agents: { coder: { command: "sh", args: [agent, records], permissions: ["read-only", "edit"], maxConcurrency: 8 } },
    projects: { [box.project]: { check: `sh '${check}' '${records}'` } },
  });

  const git = async (...args) => {
    const { code, stdout, stderr } = await box.spawn("git", args).ended;
    if (code !== 0) throw new Error(`git ${args.join(" ")} exited with ${code}: ${stderr}`);
    return stdout;
  };
  for (const [path, content] of Object.entries(firstFiles(jobs))) box.write(join(box.project, path), content);
  box.write("home/.gitconfig", "[user]\nname = Person\nemail = person@example.com\n");
  await git("init", "--quiet");
  await git("add", "--all");
  await git("commit", "--quiet", "--message", "Begin");
  return { records, sources, git };
}

/** What must have gone once the last task is over. */
async function leftBehind(box, git) {
  const ofGit = readdirSync(join(box.project, ".git"), { recursive: true });
  const isTaken = (slot) =>
    existsSync(join(slot, "owner")) && !readFileSync(join(slot, "owner"), "utf8").startsWith(slot);
  return [
    ...inside(stateOf(box), "worktrees"),
    ...inside(stateOf(box), "slots").filter(isTaken),
    ...inside(box.project).filter((path) => path.includes(STAGE)),
    ...inside(box.project, ".git", "worktrees"),
    ...ofGit.filter((path) => /\.lock$|agentbridge/.test(path)).map((path) => `.git/${path}`),
    ...(await git("worktree", "list")).trim().split("\n").slice(1),
  ];
}

/** What may wait for the daily tidying. A slot that is empty, or has a spare worktree and no owner, is part of the pool. */
function litterIn(box) {
  const isFree = (slot) =>
    inside(slot).length === 0 || (existsSync(join(slot, "spare")) && !existsSync(join(slot, "owner")));
  return [
    ...inside(stateOf(box), "slots").filter((slot) => !isFree(slot)),
    ...inside(stateOf(box), "trash"),
    ...inside(stateOf(box), "trees-sha1", "scratch"),
  ];
}

function stateOf({ home }) {
  return join(home, ".local", "state", "agentbridge");
}

function inside(...path) {
  const folder = join(...path);
  return existsSync(folder) ? readdirSync(folder).map((name) => join(folder, name)) : [];
}
