import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Host } from "../../hosts/common/host.ts";
import type { Wiring } from "../../hosts/common/wiring.ts";
import type { Env, Paths } from "../../settings/paths.ts";
import { withoutCallerVariables } from "../../settings/variables.ts";
import { type Check, type Results, skipped } from "./finding.ts";

/** What every check is given. */
export interface Exam {
  paths: Paths;
  env: Env;
  /** The project that doctor is run in. */
  project?: string;
  isLive: boolean;
  /** Programs started from a sandbox cannot write their own files, and their failures would mean nothing. */
  isSandboxed: boolean;
  /** Ends the programs that checks have started. */
  signal: AbortSignal;
}

/** One host, as setup sees it. */
export interface Subject {
  host: Host;
  wiring: Wiring;
  /** Absent for an app that has no command line, or whose program has gone. */
  program?: string;
  /** Of that program, if it says. */
  version?: string;
  /** The folder that it is wired for, if not for the user. */
  project?: string;
  /** Whether it has our hooks: from the plugin, or just as setup would write them now. */
  hasHooks: boolean;
  /** The plugin grants no sandbox anything. */
  isSetUp: boolean;
}

/** What only one host has. */
export interface HostKnowledge {
  hasPlugin(exam: Exam): boolean;
  /** One with the name of a general check replaces it. */
  checks(subject: Subject, exam: Exam): Record<string, Check>;
}

/** Our plugin, as hosts name it in their settings. */
export const PLUGIN = "agentbridge@agentbridge";

/** An empty folder and an empty board, for a program that must not reach the user's. */
export interface ScratchBoard {
  cwd: string;
  data: string;
  env: Env;
}

async function withScratchBoard<T>(exam: Exam, use: (scratch: ScratchBoard) => Promise<T>): Promise<T> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "agentbridge-doctor-")));
  try {
    const [cwd, data, config] = [join(root, "work"), join(root, "board"), join(root, "config.json")];
    for (const folder of [cwd, data]) mkdirSync(folder, { mode: 0o700 });
    writeFileSync(config, JSON.stringify({ notify: false, wake: { enabled: false } }));
    // An agent may be the one who runs doctor, and what doctor starts must not pass for that agent.
    const env = { ...withoutCallerVariables(exam.env), AGENTBRIDGE_HOME: data, AGENTBRIDGE_CONFIG: config };
    return await use({ cwd, data, env });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Runs a check that starts a program, where that can tell anything. */
export async function tryOut(exam: Exam, check: (scratch: ScratchBoard) => Promise<Results>): Promise<Results> {
  return exam.isSandboxed ? skipped("Run doctor outside the sandbox to check this.") : withScratchBoard(exam, check);
}
