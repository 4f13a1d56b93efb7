import { VERBS } from "../features/all-verbs.ts";
import { ALONE } from "../features/needs/verbs.ts";
import type { Io } from "./io.ts";
import { ownVerbs } from "./own-verbs.ts";
import { type Program, runCli } from "./run.ts";

export const WHOLE_PROGRAM: Program = {
  verbs: [...VERBS, ...ownVerbs(() => WHOLE_PROGRAM.verbs)],
  alone: ALONE,
  explain: async (question, commands) => (await import("./explain.ts")).explain(question, commands),
};

export function runAnyCommand(argv: string[], io?: Io): Promise<void> {
  return runCli(argv, WHOLE_PROGRAM, io);
}
