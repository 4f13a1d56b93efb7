import { oneLine, shorten } from "../../base/text.ts";
import { LEVELS } from "../../board/model/task.ts";
import type { Connection } from "../../context/context.ts";
import { FEATURES, type Feature } from "../../hosts/launch/launcher.ts";
import { LAUNCHERS } from "../../hosts/launchers.ts";
import { HOSTS } from "../../hosts/registry.ts";
import { pathForProgram } from "../../runs/process/program-path.ts";
import { absenceOf, isRefusal, type Runner, runnerOf } from "../../runs/rights/runner.ts";
import { redacted } from "../../secrets/redactor.ts";
import { loadConfig, OLLAMA, type Settings } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import { withoutCallerVariables } from "../../settings/variables.ts";
import { runChild } from "../../setup/doctor/child.ts";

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
export async function providers(settings: Settings, { versions = false } = {}): Promise<Provider[]> {
  const { config } = settings;
  const hosts = HOSTS.filter(({ name }) => LAUNCHERS[name]).map(({ name }) => config.wired[name]?.name ?? name);
  const runners = [...new Set([...hosts, OLLAMA, ...config.agents.keys()])]
    .map((name) => runnerOf(name, settings))
    .filter((runner): runner is Runner => !isRefusal(runner));
  return Promise.all(
    runners.map(async (runner) => ({
      ...describe(runner, settings),
      version: versions ? await versionOf(runner, settings) : undefined,
    })),
  );
}

/** For a face that has to name its tools before it knows its caller. */
export async function installedAgents(connection: Connection): Promise<string[]> {
  const config = await loadConfig(connection.paths).catch(() => undefined);
  const all = config ? await providers({ ...connection, config }) : [];
  return all.filter(({ isInstalled }) => isInstalled).map(({ name }) => name);
}

function describe(runner: Runner, { config, env, paths }: Settings): Provider {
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
  { env, paths }: Settings,
): Promise<string | undefined> {
  const args = settings.versionArgs ?? (isOnTrust ? undefined : ["--version"]);
  if (!program || !args) return undefined;
  const command = {
    program,
    args,
    cwd: paths.home,
    env: { ...withoutCallerVariables(env), ...pathForProgram({ program, host }, env), ...settings.env },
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
