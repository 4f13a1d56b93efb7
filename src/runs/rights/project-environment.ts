// No variable goes from a process of one project to what we start for another, and no environment is ever stored.

import { noting } from "../../base/faults.ts";
import { MINUTE, SECOND } from "../../base/time.ts";
import { HAS_SH } from "../../platform/facts.ts";
import type { Settings } from "../../settings/config.ts";
import { findProgram, nodeProgram } from "../../settings/find-program.ts";
import { projectFolders } from "../../settings/known-folders.ts";
import { type Env, isWithin, realTarget } from "../../settings/paths.ts";
import { machineVariables, withheldFrom, withoutCallerVariables } from "../../settings/variables.ts";
import { supervise } from "../process/supervise.ts";
import { checkoutAround, envFolderOf, type Holder, standingIn } from "./ownership.ts";

/** A profile may wait for an answer that never comes. */
const SHELL_TIMEOUT = 10 * SECOND;
/** A burst of event hooks starts one shell, and a server still sees a changed profile. */
const FRESH_FOR = MINUTE;
const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;

/** A profile may print anything, so the variables stand between two NULs. */
const PRINT = 'process.stdout.write("\\0" + JSON.stringify(process.env) + "\\0")';
/** The same in sh, bash, zsh and fish. */
const COMMAND = 'exec "$AGENTBRIDGE_NODE" -e "$AGENTBRIDGE_PRINT"';

const WITHOUT_KEYS =
  "The host that it was sent from keeps API keys from its commands: run `agentbridge wake` from your shell, or export the key in its profile.";
const WITHOUT_VARIABLES =
  "It had none of its project's variables: ask from a shell there, or export the key in your shell's profile.";

const made = new WeakMap<Env, { at: number; env: Promise<Env> }>();

/**
 * The same process, with the environment that work in `folder` is to have. That is its own if it was started in that
 * project, or in none. Otherwise it is the person's, as a new terminal would have it.
 */
export async function forFolder<H extends Holder>(folder: string | undefined, holder: H): Promise<H> {
  if (standingIn(folder, holder) !== "foreign") return withWithheld(holder);
  return withChanges(holder, { env: await personalEnvironment(holder), envFolder: holder.paths.home });
}

/** A key that the caller's host has kept from us is taken from the person's profile. */
export async function withWithheld<H extends Holder>(holder: H): Promise<H> {
  const names = withheldFrom(holder.env);
  if (names.length === 0) return holder;
  const personal = await personalEnvironment(holder);
  // The person's key must not go to a server that only the project has chosen.
  const isRedirected = (name: string) => {
    const server = name.replace(/_API_KEY$/, "_BASE_URL");
    return holder.env[server] !== undefined && holder.env[server] !== personal[server];
  };
  const found = Object.entries(personal).filter(([name]) => names.includes(name) && !isRedirected(name));
  return found.length > 0 ? withChanges(holder, { env: { ...holder.env, ...Object.fromEntries(found) } }) : holder;
}

function withChanges<H extends Holder>(holder: H, changes: Pick<Settings, "env" | "envFolder">): H {
  // A courier reads the settings again while it works, which a copy would miss.
  const config = { get: () => holder.config, enumerable: true };
  return Object.defineProperty({ ...holder, ...changes }, "config", config);
}

/** Why a run may have found no login, if its environment is the likely cause. */
export function lackOfVariables(folder: string, holder: Holder): string | undefined {
  if (standingIn(folder, holder) === "neutral") return WITHOUT_VARIABLES;
  return withheldFrom(holder.env).length > 0 ? WITHOUT_KEYS : undefined;
}

/** The machine's variables, and what the person's login shell adds to them in the home folder: PATH, keys and proxies. */
function personalEnvironment(settings: Settings): Promise<Env> {
  const last = made.get(settings.env);
  if (last && Math.abs(Date.now() - last.at) < FRESH_FOR) return last.env;
  const base = withoutProjects(settings);
  const env = afterLogin(base, settings.paths.home)
    .catch(noting("reading the variables of the login shell"))
    .then((added) => added ?? base);
  made.set(settings.env, { at: Date.now(), env });
  return env;
}

/** The machine's variables alone, with no project's folder on PATH. */
export function withoutProjects(settings: Settings): Env {
  const { env, paths } = settings;
  const folders = [...projectFolders(paths), checkoutAround(realTarget(envFolderOf(settings)), paths) ?? []].flat();
  const isInProject = (path: string) => folders.some((folder) => isWithin(realTarget(path), folder));
  return machineVariables(withoutCallerVariables(env), isInProject);
}

async function afterLogin(base: Env, home: string): Promise<Env | undefined> {
  const program = HAS_SH ? findProgram(base.SHELL ?? "", {}, home) : undefined;
  if (!program) return undefined;
  const env = { ...base, AGENTBRIDGE_NODE: nodeProgram(base), AGENTBRIDGE_PRINT: PRINT };
  const chunks: Buffer[] = [];
  let size = 0;
  const take = (stream: string, chunk: Buffer) => {
    size += chunk.length;
    if (stream === "stdout" && size <= MAX_OUTPUT_BYTES) chunks.push(chunk);
  };
  // Most people export their keys in the file that only an interactive shell reads.
  const ending = await supervise(
    { program, args: ["-l", "-i", "-c", COMMAND], cwd: home, env, stdin: "" },
    { take },
    { signal: AbortSignal.timeout(SHELL_TIMEOUT), onStart() {} },
  );
  const printed = Buffer.concat(chunks).toString().split("\0").at(-2);
  if (!printed?.startsWith("{")) throw new Error(`${program} ${ending} before it had named its variables`);
  const { AGENTBRIDGE_NODE: _, AGENTBRIDGE_PRINT: __, ...variables } = JSON.parse(printed);
  const ours = Object.entries(base).filter(([name]) => name.startsWith("AGENTBRIDGE_"));
  return { ...withoutCallerVariables(variables), ...Object.fromEntries(ours) };
}
