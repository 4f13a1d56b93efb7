import { LEVELS } from "../board/task.ts";
import { oneLine, shorten } from "../board/text.ts";
import { FEATURES, type Feature } from "../hosts/launchers/launcher.ts";
import { LAUNCHERS } from "../hosts/launchers/registry.ts";
import { HOSTS } from "../hosts/registry.ts";
import { pathForProgram } from "../runs/program-path.ts";
import { absenceOf, isRefusal, type Runner, runnerOf } from "../runs/runner.ts";
import { redacted } from "../secrets/redactor.ts";
import { loadConfig, OLLAMA, type Surroundings } from "../settings/config.ts";
import { findProgram } from "../settings/find-program.ts";
import { withoutSituation } from "../settings/variables.ts";
import { runChild } from "../setup/doctor/child.ts";
import type { Connection } from "./bridge.ts";

export interface Provider {
  name: string;
  kind: string;
  isInstalled: boolean;
  /** Its program, or its address. */
  location?: string;
  model?: string;
  isVerified: boolean;
  features: Feature[];
  /** For each feature that it lacks, the reason or the way out. */
  lacks: Partial<Record<Feature, string>>;
  version?: string;
}

/** Every agent that could be asked, with what its launcher declares. */
export async function providers(surroundings: Surroundings, { versions = false } = {}): Promise<Provider[]> {
  const { config } = surroundings;
  const hosts = HOSTS.filter(({ name }) => LAUNCHERS[name]).map(({ name }) => config.wired[name]?.name ?? name);
  const runners = [...new Set([...hosts, OLLAMA, ...config.agents.keys()])]
    .map((name) => runnerOf(name, surroundings))
    .filter((runner): runner is Runner => !isRefusal(runner));
  return Promise.all(
    runners.map(async (runner) => ({
      ...describe(runner, surroundings),
      version: versions ? await versionOf(runner, surroundings) : undefined,
    })),
  );
}

/** For a face that has to name its tools before it knows its caller. */
export async function installedAgents(connection: Connection): Promise<string[]> {
  const config = await loadConfig(connection.paths).catch(() => undefined);
  const all = config ? await providers({ ...connection, config }) : [];
  return all.filter(({ isInstalled }) => isInstalled).map(({ name }) => name);
}

function describe(runner: Runner, { config, env, paths }: Surroundings): Provider {
  const { agent, launcher, levels, settings, program, endpoint } = runner;
  const lacks = { ...launcher.lacks };
  for (const level of LEVELS) {
    const isMet = levels.includes(level) || (level === "plan" && levels.includes("read-only"));
    if (!isMet) lacks[level] ??= `It is not in agents.${agent}.permissions.`;
  }
  const isOnlyBuiltIn = agent === OLLAMA && !config.agents.has(agent) && !env.OLLAMA_HOST;
  return {
    name: agent,
    kind: launcher.title,
    isInstalled: isOnlyBuiltIn ? findProgram(OLLAMA, env, paths.home) !== undefined : !absenceOf(runner),
    location: endpoint?.url ?? program,
    model: settings.model,
    isVerified: !launcher.isUnverified,
    features: FEATURES.filter((feature) => !lacks[feature]),
    lacks,
  };
}

/** A configured command is asked only if the settings say how. */
async function versionOf(
  { program, host, settings, isOnTrust }: Runner,
  { env, paths }: Surroundings,
): Promise<string | undefined> {
  const args = settings.versionArgs ?? (isOnTrust ? undefined : ["--version"]);
  if (!program || !args) return undefined;
  const command = {
    program,
    args,
    cwd: paths.home,
    env: { ...withoutSituation(env), ...pathForProgram({ program, host }, env), ...settings.env },
  };
  const { isClean, stdout, stderr } = await runChild(command, { signal: new AbortController().signal });
  return isClean
    ? shorten(
        oneLine(
          redacted(stdout || stderr, command.env)
            .trim()
            .split("\n")[0] ?? "",
        ),
        80,
      )
    : undefined;
}
