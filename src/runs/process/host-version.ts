// Asks a host's program for its version.
import { mkdtempSync, realpathSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { BridgeError } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { HOUR, SECOND } from "../../base/time.ts";
import type { Host } from "../../hosts/common/host.ts";
import { isBefore, tooOld, versionIn } from "../../hosts/common/releases.ts";
import type { Env, Paths } from "../../settings/paths.ts";
import { withoutCallerVariables } from "../../settings/variables.ts";
import { savedJson, saveJson } from "../../system/files.ts";
import { pathForProgram } from "./program-path.ts";
import { CLEAN_EXIT, supervise } from "./supervise.ts";

const DEADLINE_MS = 10 * SECOND;
const KEPT_CHARACTERS = 4096;
/** A version manager's shim stays the same file, whichever release it starts. */
const REMEMBERED_MS = HOUR;

export interface HostProgram {
  host: Host;
  program: string;
  /** Those of the agent that it is configured for. */
  settings?: { env?: Env; versionArgs?: string[] };
}

interface Machine {
  env: Env;
  paths: Paths;
  signal?: AbortSignal;
}

type Remembered = Record<string, { stamp: string; at: number; version?: string }>;

/** Undefined if it does not say. */
export async function askVersion(asked: HostProgram, { env, paths, signal }: Machine): Promise<string | undefined> {
  const { host, program, settings } = asked;
  if (!host.releases) return undefined;
  const deadline = new AbortController();
  const timer = setTimeout(() => deadline.abort("late"), DEADLINE_MS);
  let scratch: string | undefined;
  let output = "";
  const take = (stream: string, chunk: Buffer) => {
    if (stream === "stdout") output = (output + chunk).slice(0, KEPT_CHARACTERS);
  };
  try {
    // Codex writes into its settings folder even for this, and a dry run must leave nothing there.
    scratch = mkdtempSync(join(tmpdir(), "agentbridge-version-"));
    const moved = host.settings?.variable && { [host.settings.variable]: scratch };
    const variables = { ...withoutCallerVariables(env), ...pathForProgram(asked, env), ...settings?.env, ...moved };
    const ending = await supervise(
      { program, args: settings?.versionArgs ?? ["--version"], cwd: paths.home, env: variables, stdin: "" },
      { take },
      { signal: AbortSignal.any([deadline.signal, signal ?? []].flat()), onStart() {} },
    );
    return ending === CLEAN_EXIT ? versionIn(output, host.releases) : undefined;
  } catch {
    // Whatever starts the program for its work says why that fails.
    return undefined;
  } finally {
    clearTimeout(timer);
    if (scratch) rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** The version for a run, which is remembered until the program's file changes. Throws if it is too old. */
export async function usableVersion(title: string, asked: HostProgram, machine: Machine): Promise<string | undefined> {
  const { host, program } = asked;
  const { releases } = host;
  if (!releases) return undefined;
  const file = fileIn(machine.paths);
  const remembered = recentIn(file);
  const stamp = stampOf(program);
  const key = keyOf(asked);
  const known = remembered[key];
  // One that was too old is asked again, so that an upgrade behind a shim counts at once.
  if (known?.stamp === stamp && !isBefore(known.version, releases.oldest)) return known.version;

  const version = await askVersion(asked, machine);
  try {
    if (!machine.signal?.aborted) saveJson(file, { ...remembered, [key]: { stamp, at: Date.now(), version } });
  } catch (error) {
    noteFault("remembering a host's version", error);
  }
  const refusal = tooOld(title, { program, version }, releases);
  if (refusal) throw refusal;
  return version;
}

/** What `usableVersion` last threw for this very file, if anything. */
export function knownRefusal(title: string, asked: HostProgram, paths: Paths): BridgeError | undefined {
  const { host, program } = asked;
  if (!host.releases) return undefined;
  const known = recentIn(fileIn(paths))[keyOf(asked)];
  const refusal = tooOld(title, { program, version: known?.version }, host.releases);
  return refusal && known?.stamp === stampOf(program) ? refusal : undefined;
}

/** Not in the data folder, where an agent could write a version that spares its run a flag. */
function fileIn({ trusted }: Paths): string {
  return join(trusted, "host-versions.json");
}

function keyOf({ host, program, settings }: HostProgram): string {
  return JSON.stringify([host.name, program, settings?.versionArgs]);
}

function recentIn(file: string): Remembered {
  try {
    const entries = Object.entries(savedJson<Remembered>(file) ?? {});
    return Object.fromEntries(entries.filter(([, { at }]) => Math.abs(Date.now() - at) < REMEMBERED_MS));
  } catch {
    // The program is asked again, and the file replaced.
    return {};
  }
}

/** npm gives every file the same time of modification, so it goes by the time of the last change. */
function stampOf(program: string): string {
  const { ino, size, ctimeMs } = statSync(program);
  return [realpathSync.native(program), ino, size, ctimeMs].join();
}
