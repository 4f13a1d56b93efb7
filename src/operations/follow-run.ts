// These need only the store, and hand-offs use them too.
export { filesTouched } from "../runs/edits.ts";
export { followRun } from "../runs/follow.ts";
export type { RunProgress } from "../runs/run-files.ts";
