// We make, choose and remove a profile's folder. What is in it is the host's, and is never read or copied.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "../board/errors.ts";
import { badInput, didYouMean } from "../board/input.ts";
import { quoted } from "../board/text.ts";
import type { Host, Profiles } from "../hosts/host.ts";
import { HOSTS } from "../hosts/registry.ts";
import type { CommandLine } from "../runs/command-line.ts";
import { pathForProgram } from "../runs/program-path.ts";
import { absenceOf, isRefusal, type Runner, runnerOf } from "../runs/runner.ts";
import { accountFolder, accountsFolder, accountsOf, isAccountName, USUAL_ACCOUNT } from "../settings/accounts.ts";
import { hostOf } from "../settings/config.ts";
import { withoutSituation } from "../settings/variables.ts";
import { storeAgent } from "../setup/agent-settings.ts";
import { type Bridge, noteGlance } from "./bridge.ts";
import { checkRecipient } from "./introductions.ts";
import { refuseAgents } from "./own-terminal.ts";

export interface NamedAccount {
  host: string;
  name: string;
  /** Absent for the host's usual one. */
  folder?: string;
  variable: string;
  /** The agents that run under it. */
  usedBy: string[];
}

type Profiled = Host & { profiles: Profiles };

const MAX_ACCOUNTS = 50;
const hasProfiles = (host: Host | undefined): host is Profiled => host?.profiles !== undefined;

/** Without an agent, those of every host that has more than its usual one. */
export function listAccounts(bridge: Bridge, agent?: string): NamedAccount[] {
  const hosts =
    agent === undefined
      ? HOSTS.filter(hasProfiles).filter((host) => accountsOf(host, bridge.paths).length > 0)
      : [runnerWithProfiles(agent, bridge).host];
  return hosts.flatMap((host) =>
    [USUAL_ACCOUNT, ...accountsOf(host, bridge.paths)].map((name) => described(host, name, bridge)),
  );
}

/** Adding one that is there already changes nothing, so that it can be logged in again. */
export function addAccount(bridge: Bridge, agent: string, input: string): NamedAccount & { isNew: boolean } {
  const { paths } = bridge;
  refuseAgents(bridge, "the accounts");
  const { host } = runnerWithProfiles(agent, bridge);
  const name = input.toLowerCase();
  if (!isAccountName(name) || name === USUAL_ACCOUNT) {
    const rule = `up to 40 letters, digits, - and _, and not ${USUAL_ACCOUNT}, which is the host's usual folder`;
    throw badInput(`${quoted(input, 60)} cannot be an account's name.`, `Use ${rule}.`);
  }
  const known = accountsOf(host, paths);
  const isNew = !known.includes(name);
  if (isNew && known.length >= MAX_ACCOUNTS)
    throw badInput(`${host.name} has ${MAX_ACCOUNTS} accounts, which is the limit.`, "Remove one first.");
  mkdirSync(accountFolder(host, name, paths), { recursive: true, mode: 0o700 });
  // People keep ~/.config in git.
  writeFileSync(join(accountsFolder(paths), ".gitignore"), "*\n");
  return { ...described(host, name, bridge), isNew };
}

/** The host's own command for logging in to an account. */
export function loginCommand(bridge: Bridge, agent: string, name: string, args: string[]): Omit<CommandLine, "stdin"> {
  const runner = runnerWithProfiles(agent, bridge, name);
  const absence = absenceOf(runner);
  if (absence) throw new BridgeError(absence.code, `It cannot log in, as ${absence.reason}.`, absence.next);
  const env = { ...withoutSituation(bridge.env), ...pathForProgram(runner, bridge.env), ...runner.variables };
  return { program: runner.program ?? "", args: [...runner.host.profiles.login, ...args], cwd: bridge.paths.home, env };
}

export async function useAccount(bridge: Bridge, agent: string, input: string): Promise<[string, NamedAccount]> {
  refuseAgents(bridge, "the accounts");
  const runner = runnerWithProfiles(agent, bridge);
  const name = knownAccount(runner.host, input, bridge);
  const account = name === USUAL_ACCOUNT ? undefined : name;
  const { agents } = bridge.config;
  if (account || agents.has(runner.agent)) await storeAgent(runner.agent, { account }, bridge.paths);
  const config = { ...bridge.config, agents: new Map(agents).set(runner.agent, { ...runner.settings, account }) };
  return [runner.agent, described(runner.host, name, { ...bridge, config })];
}

export async function removeAccount(
  bridge: Bridge,
  agent: string,
  input: string,
  force = false,
): Promise<NamedAccount> {
  refuseAgents(bridge, "the accounts");
  const { host } = runnerWithProfiles(agent, bridge);
  const account = described(host, knownAccount(host, input, bridge), bridge);
  const { name, folder, usedBy } = account;
  if (!folder) throw badInput(`${name} is the host's own folder, and is not ours to remove.`, "Log out with the host.");
  const conflict = (message: string, next: string) => new BridgeError("CONFLICT", message, next);
  if (usedBy.length > 0)
    throw conflict(
      `It is the account that ${usedBy[0]} is set to use.`,
      `Run \`agentbridge account use ${usedBy[0]} default\` first.`,
    );
  const run = [...bridge.store.state.runs.values()].find(({ job }) =>
    job?.routes.some((route) => route.account === name && hostOf(route.agent, bridge.config) === host),
  );
  if (run) throw conflict(`${run.id} is at work under it.`, `Run \`agentbridge runs wait ${run.id}\` first.`);
  if (!force && readdirSync(folder).length > 0)
    throw conflict(`${folder} holds its login and its sessions, which would be deleted.`, "Add --force.");
  rmSync(folder, { recursive: true });
  // Or another login under that name would inherit its quota.
  const readers = [...bridge.store.state.agents.values()].filter(
    (one) => hostOf(one.name, bridge.config) === host && one.quota?.some((reading) => reading.account === name),
  );
  const nothing = { type: "quota.read", account: name, source: "its removal", isWhole: true } as const;
  await noteGlance(
    bridge,
    readers.map((one) => ({ ...nothing, agent: one.name, windows: [] })),
  );
  return account;
}

function runnerWithProfiles(input: string, bridge: Bridge, account = USUAL_ACCOUNT): Runner & { host: Profiled } {
  const agent = checkRecipient(input, bridge);
  const runner = runnerOf(agent, bridge, undefined, account);
  if (isRefusal(runner) && runner.code !== "NOT_INSTALLED")
    throw new BridgeError(runner.code, `That cannot be done, as ${runner.reason}.`, runner.next);
  if (!isRefusal(runner) && !runner.endpoint && hasProfiles(runner.host)) return { ...runner, host: runner.host };
  const able = HOSTS.filter(hasProfiles).map(({ name }) => name);
  throw badInput(`${agent} has no accounts.`, `These hosts have them: ${able.join(", ")}.`);
}

function knownAccount(host: Host, input: string, { paths }: Bridge): string {
  const name = input.toLowerCase();
  const names = [USUAL_ACCOUNT, ...accountsOf(host, paths)];
  if (names.includes(name)) return name;
  const message = `${host.name} has no account named ${quoted(input, 60)}.${didYouMean(name, names)}`;
  throw new BridgeError("NOT_FOUND", message, `Run \`agentbridge account list ${host.name}\`.`);
}

function described(host: Profiled, name: string, { config, paths }: Bridge): NamedAccount {
  const usedBy = [...new Set([host.name, ...config.agents.keys()])].filter(
    (agent) =>
      hostOf(agent, config) === host && (config.agents.get(agent)?.account?.toLowerCase() ?? USUAL_ACCOUNT) === name,
  );
  const folder = name === USUAL_ACCOUNT ? undefined : accountFolder(host, name, paths);
  return { host: host.name, name, folder, variable: host.profiles.variable, usedBy };
}
