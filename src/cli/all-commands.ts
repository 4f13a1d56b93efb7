import { VERBS } from "../features/all-verbs.ts";
import type { Io } from "./io.ts";
import { ownVerbs } from "./own-verbs.ts";
import { type Program, runCli } from "./run.ts";

export const WHOLE_PROGRAM: Program = {
  verbs: [...VERBS, ...ownVerbs(() => WHOLE_PROGRAM.verbs)],
  async explain(question, commands) {
    if (question.asks === "version") return VERSION;
    const { helpOf, overallHelp } = await import("./help.ts");
    return question.command ? helpOf(question.command) : overallHelp(commands);
  },
};

export function runAnyCommand(argv: string[], io?: Io): Promise<void> {
  return runCli(argv, WHOLE_PROGRAM, io);
}
