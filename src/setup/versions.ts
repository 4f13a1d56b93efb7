// Which versions of a host are installed. All of them read the same settings.
import { programsOf } from "../hosts/common/host.ts";
import { isBefore, tooOld } from "../hosts/common/releases.ts";
import { WIRABLE_HOSTS, type WirableHost } from "../hosts/wirings.ts";
import { askVersion, type HostProgram } from "../runs/process/host-version.ts";
import { type Config, loadConfig } from "../settings/config.ts";
import { findProgram } from "../settings/find-program.ts";
import { foldersOnPath } from "../settings/variables.ts";
import { wiredHostsOf } from "./own-files.ts";
import { realPath } from "./settings-file.ts";
import type { Machine } from "./setup-input.ts";

export interface Installed {
  program: string;
  /** Absent if it does not say. */
  version?: string;
}

/** By the name of each host that has `releases`. */
export type Versions = Record<string, Installed[] | undefined>;

/** Asks anew each time, and writes nothing. Without `named`, it asks every host. */
export async function askVersions(machine: Machine & { signal?: AbortSignal }, named?: string[]): Promise<Versions> {
  // Settings that cannot be read are reported by whatever needs them.
  const config = await loadConfig(machine.paths).catch(() => undefined);
  const hosts = WIRABLE_HOSTS.filter(({ name, releases }) => releases && (named?.includes(name) ?? true));
  const ask = async (one: HostProgram) => ({ program: one.program, version: await askVersion(one, machine) });
  const all = hosts.map(async (host) => [host.name, await Promise.all(installsOf(host, config, machine).map(ask))]);
  return Object.fromEntries(await Promise.all(all));
}

/** Each on PATH, the one that setup has recorded, and each that is an agent's `command`. */
function installsOf(host: WirableHost, config: Config | undefined, { env, paths }: Machine): HostProgram[] {
  const onPath = foldersOnPath(env).flatMap((PATH) =>
    programsOf(host).map((name) => ({ program: findProgram(name, { PATH }, paths.home) })),
  );
  const recorded = wiredHostsOf(paths)[host.name]?.program;
  const configured = [...(config?.agents.values() ?? [])]
    .filter((agent) => agent.host === host.name && agent.protocol !== "acp" && agent.enabled !== false)
    .map((settings) => ({
      settings,
      program: settings.command && findProgram(settings.command, { ...env, ...settings.env }, paths.home),
    }));
  const found = [...onPath, { program: recorded && findProgram(recorded, env, paths.home) }, ...configured].flatMap(
    ({ program, ...rest }) => (program ? { host, program, ...rest } : []),
  );
  const files = found.map(({ program }) => realPath(program));
  return found.filter((_, index) => files.indexOf(files[index] ?? "") === index);
}

/** The version that the settings have to suit. Undefined unless each is known. */
export function oldestOf(installed: Installed[] = []): string | undefined {
  const versions = installed.map(({ version }) => version);
  if (versions.includes(undefined)) return undefined;
  return versions.find((version = "") => !versions.some((other) => isBefore(other, version)));
}

/** Why the host cannot be used, if each of its installs is too old. */
export function refusalOf({ wiring, releases }: WirableHost, installed: Installed[] = []) {
  const refusals = installed.map((one) => releases && tooOld(wiring.title, one, releases));
  return refusals.every(Boolean) ? refusals[0] : undefined;
}
