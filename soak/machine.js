// The scratch machine as the soak needs it: a copy of the program on a shared clock, stand-ins and two projects.
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { processesIn } from "../test/support/processes.js";
import { CHECKOUT } from "../test/support/scratch.js";

export const PROJECTS = ["shop", "depot"];
/** An agent that the courier launches, and that ends without a look at its task. */
export const IDLER = "idler";
const STAND_INS = ["worker", "planner", "sleeper", "stepper"];
/** Every value of a project's variables has this, and then the project's name. */
const BRAND = "variable-of-";

const own = (name) => fileURLToPath(new URL(name, import.meta.url));

/** `plant` is a file that every process of the program loads before it starts. */
export function prepare(box, plant) {
  box.write("program/jumps", "");
  copyProgram(box, [box.write("program/clock.cjs", fs.readFileSync(own("clock.cjs"))), plant ?? []].flat());
  for (const name of ["stand-in", "notify-send"]) box.write(`bin/${name}`, fs.readFileSync(own("stand-in.cjs")), 0o755);
  delete box.env.AGENTBRIDGE_NOTIFY;
  // Answers and reviews are given at the lower one.
  const permissions = ["read-only", "edit"];
  box.configure({
    workspaces: PROJECTS.map((project) => box.repository(project)),
    wake: { launchesPerHour: 10_000 },
    agents: {
      [IDLER]: { command: "node", args: ["-e", ""] },
      ...Object.fromEntries(STAND_INS.map((name) => [name, { command: "stand-in", args: [name], permissions }])),
    },
  });
}

/** The program starts its couriers by its own path, so they too load what the copy's entry loads. */
export function copyProgram(box, preloads) {
  const dist = box.folder("program/dist");
  fs.cpSync(dirname(box.program), dist, { recursive: true, preserveTimestamps: true });
  for (const name of ["node_modules", "templates"]) fs.symlinkSync(join(CHECKOUT, name), join(dist, "..", name));
  box.program = join(dist, "agentbridge.cjs");
  const real = join(dist, "real.cjs");
  fs.renameSync(box.program, real);
  const loads = [...preloads, real].map((path) => `require(${JSON.stringify(path)});\n`);
  box.write(box.program, `#!/usr/bin/env node\n${loads.join("")}`, 0o755);
  const waiter = join(dist, "waiter.cjs");
  box.write(waiter, loads.slice(0, -1).join("") + fs.readFileSync(waiter, "utf8"));
  fs.rmSync(join(box.bin, "agentbridge"));
  fs.symlinkSync(box.program, join(box.bin, "agentbridge"));
}

/** The variables of a caller in that project: some that every project has, and one of its own. */
export function variablesOf(project) {
  const names = ["DATABASE_URL", "ANTHROPIC_API_KEY", "BUILD_FLAVOUR", `ONLY_IN_${project.toUpperCase()}`];
  return Object.fromEntries(names.map((name) => [name, `${BRAND}${project}-${name}`]));
}

/** The projects of which a text or a buffer has a variable. */
export function lendersOf(content) {
  return PROJECTS.filter((project) => content.includes(BRAND + project));
}

/** The files in the home folder, and so in the data folder and the settings, that hold a caller's variable. */
export function filesWithVariables(folder) {
  return unlessGone(() => fs.readdirSync(folder, { withFileTypes: true })).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return filesWithVariables(path);
    return entry.isFile() && unlessGone(() => fs.readFileSync(path)).includes(BRAND) ? [path] : [];
  });
}

/** Locks and temporary files come and go. */
function unlessGone(read) {
  try {
    return read();
  } catch (error) {
    if (error.code === "ENOENT") return [];
    throw error;
  }
}

/** Only processes that work inside the scratch folder are ever signalled. */
export function signalOwn(box, signal, pids) {
  for (const pid of processesIn(box.root).filter((pid) => pids?.includes(pid) ?? true)) {
    try {
      process.kill(pid, signal);
    } catch {
      // It has ended by itself.
    }
  }
}

/** Couriers, runs and commands. */
export async function allButServers({ box, servers }) {
  const pids = await Promise.all(servers.map(({ pid }) => pid));
  return processesIn(box.root).filter((pid) => !pids.includes(pid));
}
