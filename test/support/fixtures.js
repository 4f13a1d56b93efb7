import { test as base } from "vitest";
import { preload, Scratch } from "./scratch.js";

export { preload };

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** `test`, with a fresh scratch machine as `box`. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: vitest reads the pattern to find a fixture's dependencies
  box: async ({}, use) => {
    const box = new Scratch();
    await use(box);
    box.remove();
  },
});

/** The variables that make a command run this long ago. */
export function ago(ms) {
  return { ...preload("clock.cjs"), CLOCK_SHIFT_MS: String(-ms) };
}

/** The variables of a command that runs inside a host's session. */
export function inClaude(session, pid) {
  return { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: session, ...(pid && { CLAUDE_PID: String(pid) }) };
}

export function inCodex(session) {
  return { CODEX_THREAD_ID: session };
}
