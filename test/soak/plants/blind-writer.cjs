// A writer never sees the lines that came before its own in the same place, so it always believes that it has won.
const fs = require("node:fs");
const { join } = require("node:path");

const journal = join(process.env.AGENTBRIDGE_HOME, "activity.jsonl");
const { readSync, writeSync } = fs;
const isJournal = (fd) => fs.fstatSync(fd).ino === fs.statSync(journal, { throwIfNoEntry: false })?.ino;
/** The bytes from the rival's line up to the newline before this writer's own. */
let hidden;

fs.writeSync = (fd, data, ...rest) => {
  const count = writeSync(fd, data, ...rest);
  const place = /^\{"v":\d+,"seq":\d+,/.exec(data)?.[0];
  if (place && isJournal(fd)) {
    const lines = fs.readFileSync(journal);
    const [start, own] = [lines.indexOf(place), lines.lastIndexOf(data)];
    if (start < own) hidden = { start, end: own - 1 };
  }
  return count;
};

fs.readSync = (fd, buffer, offset, length, position) => {
  const count = readSync(fd, buffer, offset, length, position);
  if (hidden && isJournal(fd)) {
    const inBuffer = (at) => offset + Math.min(Math.max(at - position, 0), count);
    buffer.fill(" ", inBuffer(hidden.start), inBuffer(hidden.end));
  }
  return count;
};
