// Loaded by the soak's copy of the program, so that all its processes share one clock, whatever their variables.
const fs = require("node:fs");
const { join } = require("node:path");

const { readSync } = fs;
const { now } = Date;
const file = fs.openSync(join(__dirname, "jumps"), "r");
/** The file grows by two numbers for each jump: its real time, and the shift from real time that it brings. */
const jumps = [];
const next = new Float64Array(2);

function shiftAt(time) {
  while (readSync(file, next, 0, next.byteLength, jumps.length * next.byteLength) === next.byteLength)
    jumps.push([...next]);
  return jumps.findLast(([start]) => start <= time)?.[1] ?? 0;
}

Date.now = () => {
  const time = now();
  return time + shiftAt(time);
};
globalThis.Date = new Proxy(Date, {
  construct: (real, args, target) => Reflect.construct(real, args.length > 0 ? args : [Date.now()], target),
});

// The kernel stamps what is written by the real clock. A time that the program has set itself differs from `ctime`.
for (const call of ["statSync", "lstatSync", "fstatSync"]) {
  const real = fs[call];
  fs[call] = (...args) => {
    const stats = real(...args);
    if (typeof stats?.mtimeMs !== "number" || stats.mtimeMs !== stats.ctimeMs) return stats;
    const mtimeMs = stats.mtimeMs + shiftAt(stats.mtimeMs);
    return Object.assign(stats, { mtimeMs, mtime: new Date(mtimeMs) });
  };
}
