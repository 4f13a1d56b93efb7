// These need only the store, and hand-offs use them too.
export { filesTouched } from "../../runs/process/edits.ts";
export { followRun } from "../../runs/process/follow.ts";
export type { RunProgress } from "../../runs/process/run-files.ts";
