// Writes journal lines by docs/storage.md, and with none of the product's code.
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";

export function checksumOf(text) {
  const bytes = Buffer.from(text);
  const padded = Buffer.concat([bytes, Buffer.alloc(4 - (bytes.length % 4))]);
  let sum = bytes.length;
  for (let at = 0; at < padded.length; at += 4)
    sum = Math.imul(sum ^ (sum >>> 15) ^ padded.readInt32LE(at), 0x9e3779b1);
  return (sum >>> 0).toString(16).padStart(8, "0");
}

/** A commit as a line with a right checksum, without its newline. What is no object stays plain JSON. */
export function lineOf(commit) {
  if (commit?.constructor !== Object) return JSON.stringify(commit);
  const start = JSON.stringify({ ...commit, sum: undefined }).slice(0, -1);
  return `${start},"sum":"${checksumOf(start)}"}`;
}

/** Appends the next commit as a program would that bypasses the CLI, and returns it. `fields` replace any of its own. */
export function appendCommit(box, fields) {
  const path = join(box.data, "activity.jsonl");
  const lines = readFileSync(path, "utf8").trimEnd().split("\n");
  // Of two lines with one `seq`, the first counts.
  const last = lines.map((line) => JSON.parse(line)).reduce((a, b) => (b.seq > a.seq ? b : a));
  const { v, at, actor } = last;
  const seq = last.seq + 1;
  const commit = { v, seq, id: `by-hand-${seq}`, prev: last.id, at, actor, events: [], ...fields };
  appendFileSync(path, `${lineOf(commit)}\n`);
  return commit;
}
