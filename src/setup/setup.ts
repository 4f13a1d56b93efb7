import { existsSync } from "node:fs";
import { badInput, checkAgentName, didYouMean } from "../base/input.ts";
import { HUMAN } from "../base/names.ts";
import { quoted } from "../base/text.ts";
import type { Level } from "../board/model/task.ts";
import type { Env } from "../hosts/common/host.ts";
import { hostNamed } from "../hosts/registry.ts";
import { WIRABLE_HOSTS, wirableHost } from "../hosts/wirings.ts";
import { pathsOf } from "../settings/paths.ts";
import { TOOLSETS } from "./allowed.ts";
import { applyEntries } from "./apply.ts";
import { storeCeiling } from "./ceiling.ts";
import { checkHosts, detect } from "./detect.ts";
import { checkFolders, makeDataFolder, saveWiredHosts, takeTurn, wiredHostsOf, writeScripts } from "./own-files.ts";
import type { Install, Receipts } from "./receipts.ts";
import { loadReceipts } from "./recover.ts";
import { type Agents, RELAY_HOSTS, withAgents } from "./relays.ts";
import { hostReport, type Report } from "./report.ts";
import { entriesOf, entriesOfAll, installOf, type Machine } from "./setup-input.ts";
import type { Scope } from "./status.ts";
import { askVersions, oldestOf, refusalOf, type Versions } from "./versions.ts";

export interface SetupRequest {
  /** Without it, every detected host or, with `repair`, every wired one. */
  agent?: string[];
  /** Pass over a host that has no settings at the scope, instead of refusing. */
  auto?: boolean;
  as?: string;
  scope?: Scope;
  toolsets?: string[];
  /** Without it, relays stay as they are. */
  relays?: boolean;
  ceiling?: Level;
  repair?: boolean;
  dryRun?: boolean;
}

/** Never opens the board, so it works when that is damaged. `project` is the caller's, if it is in one. */
export async function setup(request: SetupRequest, env: Env, agents: Agents, project?: string): Promise<Report> {
  const machine = { paths: pathsOf(env), env };
  checkFolders(machine.paths);
  const ownName = (host: string) => wiredHostsOf(machine.paths)[host]?.name ?? host;
  const versions = await askVersions(machine, request.agent && checkHosts(request.agent).map(({ name }) => name));
  const work = () => {
    const receipts = loadReceipts(machine, project);
    const chosen = withAgents(choose(request, receipts, machine, project), request.relays, agents, ownName);
    const installs = chosen.map((install) => ({ ...install, version: oldestOf(versions[install.host]) }));
    return { receipts, report: wireUsable(request, installs, versions, receipts, machine) };
  };
  return (request.dryRun ? work() : await takeTurn(machine.paths, work)).report;
}

/** A host that is too old is refused. One that is wired already is not, since it has entries to lose. */
function wireUsable(
  request: SetupRequest,
  installs: Install[],
  versions: Versions,
  receipts: Receipts,
  machine: Machine,
): Report {
  const tooOld = (name: string) => {
    const host = wirableHost(name);
    return host && refusalOf(host, versions[name]);
  };
  const refused = installs.filter(({ id, host }) => tooOld(host) && !receipts.installs.some((one) => one.id === id));
  const name = request.as === undefined ? undefined : checkBoardName(request.as, installs);
  const usable = installs.filter((install) => !refused.includes(install));
  const report = wire({ ...request, as: name }, usable, receipts, machine);
  for (const host of report.hosts) {
    const refusal = tooOld(host.host);
    host.warning = refusal && `${refusal.message} ${refusal.next}`;
  }
  report.hosts.push(...refused.map((install) => ({ ...hostReport(install, []), error: tooOld(install.host) })));
  return report;
}

function choose(request: SetupRequest, { installs }: Receipts, machine: Machine, project?: string): Install[] {
  const { scope, repair } = request;
  const isAboutRelays = request.relays !== undefined && !request.agent && !request.auto && !repair;
  const named = isAboutRelays ? RELAY_HOSTS : request.agent && checkHosts(request.agent);
  const toolsets = request.toolsets && checkToolsets(request.toolsets);
  if (scope === "project" && !project) {
    throw badInput("--scope project needs a project, and this is your home folder.", "Run it in the project's folder.");
  }
  const folder = scope === "project" ? project : undefined;
  if (repair || (isAboutRelays && !request.relays)) {
    return installs
      .filter(({ host }) => named?.some(({ name }) => name === host) ?? true)
      .filter((install) => (scope ? install.project === folder : !install.project || existsSync(install.project)))
      .map((install) => ({ ...install, toolsets: toolsets ?? install.toolsets }));
  }
  return (named ?? WIRABLE_HOSTS.filter((host) => detect(host, machine).detected)).flatMap((host) => {
    const install = installOf(host, machine, folder);
    const earlier = installs.find(({ id }) => id === install.id);
    install.toolsets = toolsets ?? earlier?.toolsets ?? install.toolsets;
    install.relays = earlier?.relays;
    if (entriesOf(install, machine).length > 0) return install;
    if (!named || request.auto) return [];
    throw badInput(`${host.wiring.title} has no settings at ${scope ?? "user"} scope here.`, "Use another --scope.");
  });
}

function wire(request: SetupRequest, installs: Install[], receipts: Receipts, machine: Machine): Report {
  const { paths } = machine;
  const { dryRun = false, ceiling, as: name } = request;
  if (!dryRun) makeDataFolder(paths);
  const files = installs.length > 0 ? writeScripts(paths, receipts, dryRun) : [];
  if (ceiling) files.push(storeCeiling(ceiling, paths, dryRun));

  const ids = installs.map(({ id }) => id);
  receipts.installs = [...receipts.installs.filter(({ id }) => !ids.includes(id)), ...installs];
  const entries = entriesOfAll(receipts.installs, machine).filter(({ owner }) => ids.includes(owner));
  const changes = applyEntries(receipts, ids, entries, dryRun);

  const wired = wiredHostsOf(paths);
  const hosts = installs.map((install) => {
    const host = WIRABLE_HOSTS.find(({ name }) => name === install.host);
    const { detected, program = wired[install.host]?.program } = host ? detect(host, machine) : { detected: false };
    const before = wired[install.host]?.name ?? install.host;
    const given = name ?? before;
    wired[install.host] = { name: given === install.host ? undefined : given, program };
    return {
      ...hostReport(install, changes),
      name: given,
      relays: install.relays,
      renamed: given !== before,
      detected,
      afterwards: host?.wiring.afterwards,
    };
  });
  if (!dryRun) saveWiredHosts(wired, receipts, paths);
  return { dryRun, hosts, files, dataFolder: paths.data };
}

function checkBoardName(input: string, installs: Install[]): string {
  const name = checkAgentName(input);
  const hosts = new Set(installs.map(({ host }) => host));
  if (hosts.size !== 1) {
    throw badInput(`--as names one host, but ${hosts.size} were chosen.`, "Choose one with --agent HOST.");
  }
  if (name !== HUMAN && (hosts.has(name) || !hostNamed(name))) return name;
  throw badInput(`The name "${name}" is taken: this host would get its mail.`, "Choose another name.");
}

function checkToolsets(inputs: string[]): string[] {
  const known = [...TOOLSETS.keys()];
  const names = inputs.map((input) => input.toLowerCase());
  const unknown = names.length === 0 ? "" : names.find((name) => !TOOLSETS.has(name));
  if (unknown === undefined) return known.filter((name) => names.includes(name));
  const hint = didYouMean(unknown.slice(0, 64), known);
  throw badInput(`There is no toolset ${quoted(unknown, 40)}.${hint}`, `Choose from: ${known.join(", ")}.`);
}
