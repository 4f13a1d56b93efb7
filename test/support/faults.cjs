// Preloaded into a command to make its file system calls go wrong. See `withFaults` in faults.js.
const fs = require("node:fs");
const { basename } = require("node:path");

const faults = JSON.parse(process.env.FAULTS);
const paths = new Map();
const { writeSync } = fs;

for (const call of ["open", "write", "writeFile", "fdatasync", "fsync", "rename", "mkdir", "unlink"]) {
  const real = fs[`${call}Sync`];
  fs[`${call}Sync`] = (...args) => {
    const path = typeof args[0] === "number" ? paths.get(args[0]) : String(args[call === "rename" ? 1 : 0]);
    const fault = path?.startsWith(process.env.AGENTBRIDGE_HOME) && faults.find((one) => isDue(one, call, path));
    if (fault) return strike(fault, real, args);
    const result = real(...args);
    if (call === "open") paths.set(result, path);
    return result;
  };
}

function isDue(fault, call, path) {
  if (fault.call !== call || !basename(path).startsWith(fault.file ?? "")) return false;
  if (fault.during && !fs.existsSync(fault.during)) return false;
  fault.seen = (fault.seen ?? 0) + 1;
  const { seen, skip = 0, times = Number.POSITIVE_INFINITY } = fault;
  return seen > skip && seen <= skip + times;
}

function strike({ call, error, signal, bytes, isAfter }, real, args) {
  const result = isAfter ? real(...args) : undefined;
  const [fd, data, , , position] = args;
  const written = bytes === undefined ? undefined : real(fd, data.subarray(0, bytes), 0, undefined, position);
  writeSync(2, `[fault at ${call}]\n`);
  if (error) throw Object.assign(new Error(`${error}: injected, ${call}`), { code: error });
  if (signal) process.kill(process.pid, signal);
  return isAfter ? result : (written ?? real(...args));
}
