import { test as base } from "vitest";
import { MAY_REUSE, stopReused } from "./reuse.js";
import { preload, Scratch } from "./scratch.js";

export { preload };

export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** In these tests every command is a process of its own. */
const ABOUT_PROCESSES =
  /^test\/(real\/(?!dashboard|screens|tui|exact-code|completion)|soak\/|package\/b|store\/(chaos|concurrency|disk)|cli\/hand-off)/;

/** `test`, with a fresh scratch machine as `box`. */
export const test = base.extend({
  box: async ({ task }, use) => {
    const box = new Scratch();
    box.reusesProcesses = MAY_REUSE && !ABOUT_PROCESSES.test(task.file.name);
    await use(box);
    await stopReused(box.root);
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
