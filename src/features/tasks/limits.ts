import { badInput } from "../../base/input.ts";

/** Those of one command are one line of the journal. */
const MAX_TASKS = 1000;
const MAX_BYTES = 8 * 1024 * 1024;

export function checkAmount(tasks: number, what: string): void {
  if (tasks > MAX_TASKS)
    throw badInput(`${what} has ${tasks} tasks; the limit is 1,000.`, "Give them in smaller parts.");
}

export function checkSize(tasks: { body?: string }[], what: string): void {
  checkAmount(tasks.length, what);
  if (tasks.reduce((bytes, { body = "" }) => bytes + Buffer.byteLength(body), 0) > MAX_BYTES)
    throw badInput(`${what} has over 8 MiB of text.`, "Give it in smaller parts.");
}
