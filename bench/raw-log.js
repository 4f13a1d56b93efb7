import { closeSync, openSync, rmSync, writeSync } from "node:fs";
import { join } from "node:path";
import { banner, fullScreen, progressBar } from "../test/capture/terminal.js";
import { Scratch } from "../test/support/scratch.js";
import { executeWatched } from "./commands.js";

const GIGABYTE = 1e9;
const STEPS = Array.from({ length: 2000 }, (_, step) => `Step ${step}: the upload client now waits longer ✓`);

/** What each log repeats until it has a gigabyte, and what its tail must show. */
const LOGS = {
  "a shell": [STEPS.map((step) => `${progressBar("Fetching")}\x1b[32m${step}\x1b[0m\r\n`).join(""), /Step 1999/],
  "a full-screen TUI": [fullScreen(STEPS, { rows: 50 }), /Step 1950[\s\S]*Step 1999/],
  "a spinner alone": ["\r\x1b[K⠋ Working\r\x1b[K⠙ Working".repeat(1000), /⠙ Working/],
  "no newline": [STEPS.join(" "), /Step 1999/],
};

/** One row for each kind of 1 GB log and request: `{ label, milliseconds, megabytes }`, with a sample a round. */
export function rawLogs(rounds) {
  const box = new Scratch();
  const file = join(box.root, "capture.log");
  try {
    return Object.entries(LOGS).flatMap(([kind, [part, expected]]) => {
      writeLog(file, Buffer.from(part));
      const rows = [
        measure(box, rounds, `${kind}, the tail`, [file], expected),
        measure(box, rounds, `${kind}, a filter that matches nothing`, [file, "--filter", "Zanzibar"], /no lines/),
      ];
      rmSync(file);
      return rows;
    });
  } finally {
    box.remove();
  }
}

function writeLog(file, part) {
  const fd = openSync(file, "w");
  let bytes = writeSync(fd, banner({ columns: 200, rows: 50 }));
  while (bytes < GIGABYTE) bytes += writeSync(fd, part);
  closeSync(fd);
}

function measure(box, rounds, label, args, expected) {
  const row = { label, milliseconds: [], megabytes: [] };
  for (let round = 0; round < rounds; round++) {
    const { stdout, stderr, value, megabytes } = executeWatched(box, [box.program, "raw-log", ...args]);
    if (!expected.test(stdout)) throw new Error(`raw-log, ${label}: ${stdout}${stderr}`);
    row.milliseconds.push(value);
    row.megabytes.push(megabytes);
  }
  return row;
}
