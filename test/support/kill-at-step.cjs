// Preloaded into a command to kill it just before its KILL_AT_STEP-th change to a git folder.
const childProcess = require("node:child_process");
const fs = require("node:fs");

let left = Number(process.env.KILL_AT_STEP);

function count(owner, name, isStep) {
  const real = owner[name];
  owner[name] = (...args) => {
    if (isStep(...args) && --left === 0) process.kill(process.pid, "SIGKILL");
    return real(...args);
  };
}

const isInGit = (path) => String(path).includes("/.git/") && !String(path).includes("/copy-");
for (const name of ["renameSync", "rmSync", "linkSync", "writeFileSync"]) count(fs, name, isInGit);
count(childProcess, "execFile", (_, args) => args.some((arg) => /^(update-ref|(un)?pack-objects|cat-file)$/.test(arg)));
