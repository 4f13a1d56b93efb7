import type { ProcessId, Run, RunEnd, Try } from "./run.ts";
import type { Hold, Level } from "./task.ts";

export type RunEvent =
  | { type: "run.started"; run: Run<string> }
  | { type: "run.adopted"; run: string; supervisor: ProcessId }
  | { type: "run.admitted"; run: string }
  | { type: "run.launched"; run: string; folder: string; level: Level; worktree?: string }
  | { type: "run.identified"; run: string; conversation: string }
  | { type: "run.asked"; run: string; task: string }
  | { type: "run.answered"; run: string }
  | { type: "run.listening"; run: string }
  | { type: "run.moved"; run: string; agent: string; left: Try; coolUntil?: string }
  /** Without `hold`, it waits only for its turn from now on. */
  | { type: "run.held"; run: string; hold?: Hold }
  | { type: "run.canceled"; run: string; reason: string }
  | ({ type: "run.ended"; run: string; summary: string; coolUntil?: string } & RunEnd)
  | { type: "run.kept"; run: string; isKept: boolean };
