import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { sessionMarkers } from "../../hosts/registry.ts";
import type { Env, Paths } from "../../settings/paths.ts";

/** What every check is given. */
export interface Exam {
  paths: Paths;
  env: Env;
  cwd: string;
  isLive: boolean;
  /** Programs started from a sandbox cannot write their own files, and their failures would mean nothing. */
  isSandboxed: boolean;
  /** Ends the programs that checks have started. */
  signal: AbortSignal;
}

/** An empty folder and an empty board, for a program that must not reach the user's. */
export interface ScratchBoard {
  cwd: string;
  data: string;
  env: Env;
}

const IDENTITY = /^(AGENTBRIDGE_(AGENT|SESSION|RUN_HOST|PERMISSIONS)|AGENT_BRIDGE_NAME|AGENT_ID|PWD)$/;

export async function withScratchBoard<T>(exam: Exam, use: (scratch: ScratchBoard) => Promise<T>): Promise<T> {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "agentbridge-doctor-")));
  try {
    const [cwd, data, config] = [join(root, "work"), join(root, "board"), join(root, "config.json")];
    for (const folder of [cwd, data]) mkdirSync(folder, { mode: 0o700 });
    writeFileSync(config, JSON.stringify({ notify: false, wake: { enabled: false } }));
    const env = { ...outsideAnySession(exam.env), AGENTBRIDGE_HOME: data, AGENTBRIDGE_CONFIG: config };
    return await use({ cwd, data, env });
  } finally {
    rmSync(root, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** An agent may be the one who runs doctor, and what doctor starts must not pass for that agent. */
export function outsideAnySession(env: Env): Env {
  const markers = new Set(sessionMarkers());
  return Object.fromEntries(Object.entries(env).filter(([name]) => !markers.has(name) && !IDENTITY.test(name)));
}
