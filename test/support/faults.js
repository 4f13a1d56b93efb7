import { preload } from "./scratch.js";

/**
 * The variables that make a command's file system calls go wrong. A fault names a `call` such as "rename", the start
 * of a `file` name in the data folder, how many such calls to `skip`, and how many `times` it then strikes (always, by
 * default). It writes only the first `bytes` (counted from the end if negative), throws the `error` code, or sends the
 * process a `signal`. With `during`, it strikes only while that file exists, and with `isAfter` once the call is made.
 */
export function withFaults(...faults) {
  return { ...preload("faults.cjs"), FAULTS: JSON.stringify(faults) };
}

/** How often a fault has struck, going by a command's output. */
export function strikes({ stderr }) {
  return stderr.match(/\[fault at /g)?.length ?? 0;
}

/** The call with which each step of a write begins, in order. */
export const WRITE_STEPS = {
  "taking the lock": { call: "open", file: "board.json.lock", isAfter: true },
  appending: { call: "write", file: "activity.jsonl" },
  syncing: { call: "fdatasync" },
  "writing head": { call: "write", file: "head" },
  "writing board.json": { call: "writeFile", file: "board.json" },
  "renaming board.json": { call: "rename", file: "board.json" },
  unlocking: { call: "unlink", file: "board.json.lock" },
};

/** Resumes a child until it has ended, because one that stops itself may not have done so yet. */
export function resume(child) {
  const timer = setInterval(() => child.kill("SIGCONT"), 10);
  return child.ended.finally(() => clearInterval(timer));
}
