import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { Job } from "../../board/model/run.ts";
import { WORKFLOW } from "../../board/model/workflow.ts";
import type { Launcher } from "../../hosts/launch/launcher.ts";
import type { Settings } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import type { Permit } from "./permit.ts";

/** A workflow's `run` step. It comes from the copy beside `config.json`, and never from the journal. */
export interface StepCommand {
  argv: string[];
  cwd: string;
}

const launcher: Launcher = {
  title: "A workflow's command",
  lacks: {},
  hidesTools: true,
  // An agent is to mend what it reports.
  tailCharacters: 8000,
  async launch({ args }, { start, emit }) {
    emit({ type: "tool", name: "run", input: args });
    const onText = (text: string) => emit({ type: "text", text });
    const { code } = await start({ args, stdin: "", onText }).ended;
    if (code === 0) emit({ type: "answer" });
    else if (code !== null)
      emit({ type: "error", code: "AGENT_FAILED", message: `The command exited with code ${code}.` });
  },
};

export function permitCommand(
  { argv, cwd }: StepCommand,
  job: Job | undefined,
  { env, paths, config }: Settings,
): Permit {
  const [name = "", ...args] = argv;
  if (!existsSync(cwd))
    throw new BridgeError("BAD_OPTION", `The folder ${quoted(cwd, 300)} does not exist.`, "Make it.");
  const program = findProgram(/^[^~].*[/\\]/.test(name) ? resolve(cwd, name) : name, env, paths.home);
  if (!program)
    throw new BridgeError("NOT_INSTALLED", `The program ${quoted(name, 200)} was not found.`, "Install it.");
  return {
    ...{ agent: WORKFLOW, settings: { args }, variables: {}, launcher, program, folder: cwd, isOnTrust: true },
    ...{ level: "full", levels: ["full"], shape: { level: "full" } },
    timeoutSeconds: job?.timeoutSeconds ?? config.wake.timeoutSeconds,
  };
}
