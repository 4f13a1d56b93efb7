// Loaded into every process of the program. A courier kills itself at a point of a step for which the soak has put out
// an order. A point is a change to a file, or the start of a program, together with the chain of calls that led to it.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { join } = require("node:path");
const { callers, RECORDS } = require("./callers.cjs");
const { stepOf } = require("./steps.cjs");

const CHANGES = "mkdir rename rm rmdir link symlink copyFile chmod writeFile write fsync".split(" ");
/** A point that has had no kill yet is preferred, but not always taken, or a short run would never get far into a step. */
const ODDS = { fresh: 1 / 4, again: 1 / 100 };

const real = { ...fs };
const met = new Set();
/** Node's own functions call each other, and so do those below. */
let isInside = false;

function note(file, record) {
  real.appendFileSync(join(RECORDS, file), `${JSON.stringify(record)}\n`);
}

function mayDie(call, chain) {
  const step = stepOf(chain.map(({ file }) => file));
  if (!step) return;
  const places = chain.map(({ place }) => place);
  const point = require("node:crypto").hash("md5", [call, ...places].join());
  if (!met.has(point)) note("points", { step, point });
  met.add(point);
  const [order, mark] = [join(RECORDS, "orders", step), join(RECORDS, "hit", point)];
  if (!real.existsSync(order) || Math.random() > (real.existsSync(mark) ? ODDS.again : ODDS.fresh)) return;
  try {
    real.renameSync(order, mark);
  } catch (error) {
    // Another courier has taken the order.
    if (error.code === "ENOENT") return;
    throw error;
  }
  note("kills", { step, point, call, places, at: Date.now() });
  process.kill(process.pid, "SIGKILL");
}

function wrap(owner, name, around) {
  const inner = owner[name];
  owner[name] = (...args) => {
    if (isInside) return inner(...args);
    isInside = true;
    try {
      return around(() => inner(...args), ...args);
    } finally {
      isInside = false;
    }
  };
}

/** No system call compares a file and replaces it, so the checker has to know when each such pair of calls took place. */
function timeReplacements() {
  const now = () => Number(process.hrtime.bigint() / 1000n);
  const { lstatSync, renameSync } = fs;
  let lookedAt;
  fs.lstatSync = (...args) => {
    lookedAt = now();
    return lstatSync(...args);
  };
  fs.renameSync = (source, target) => {
    renameSync(source, target);
    const [task, file] = [/-landing-(\d+)\/\d+\.new$/.exec(source)?.[1], /shared\/\w+$/.exec(target)?.[0]];
    if (task && file) note("replacements", { task, file, from: lookedAt, to: now() });
  };
}

if (process.argv[2] === "courier") {
  timeReplacements();
  for (const name of CHANGES)
    wrap(fs, `${name}Sync`, (call) => {
      mayDie(name, callers());
      return call();
    });
  for (const name of ["execFile", "spawn"])
    wrap(childProcess, name, (call) => {
      const chain = callers();
      mayDie(`before ${name}`, chain);
      const child = call();
      // The program then goes on without its parent.
      mayDie(`after ${name}`, chain);
      return child;
    });
}
