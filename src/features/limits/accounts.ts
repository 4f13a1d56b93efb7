// We make, choose and remove a profile's folder. What is in it is the host's, and is never read or copied.
import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BridgeError } from "../../base/errors.ts";
import { badInput, didYouMean } from "../../base/input.ts";
import { quoted } from "../../base/text.ts";
import { optionsOf } from "../../board/model/run-options.ts";
import { type Context, noteGlance } from "../../context/context.ts";
import { checkRecipient } from "../../context/introductions.ts";
import { refuseAgents } from "../../context/own-terminal.ts";
import type { Host, Profiles } from "../../hosts/common/host.ts";
import { HOSTS } from "../../hosts/registry.ts";
import type { CommandLine } from "../../runs/process/command-line.ts";
import { pathForProgram } from "../../runs/process/program-path.ts";
import { absenceOf, isRefusal, type Runner, runnerOf } from "../../runs/rights/runner.ts";
import { accountFolder, accountsFolder, accountsOf, isAccountName, USUAL_ACCOUNT } from "../../settings/accounts.ts";
import { hostOf } from "../../settings/config.ts";
import { withoutCallerVariables } from "../../settings/variables.ts";
import { storeAgent } from "../../setup/config-entries.ts";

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
export function listAccounts(context: Context, agent?: string): NamedAccount[] {
  const hosts =
    agent === undefined
      ? HOSTS.filter(hasProfiles).filter((host) => accountsOf(host, context.paths).length > 0)
      : [runnerWithProfiles(agent, context).host];
  return hosts.flatMap((host) =>
    [USUAL_ACCOUNT, ...accountsOf(host, context.paths)].map((name) => described(host, name, context)),
  );
}

/** Adding one that is there already changes nothing, so that it can be logged in again. */
export function addAccount(context: Context, agent: string, input: string): NamedAccount & { isNew: boolean } {
  const { paths } = context;
  refuseAgents(context, "the accounts");
  const { host } = runnerWithProfiles(agent, context);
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
  return { ...described(host, name, context), isNew };
}

/** The host's own command for logging in to an account. */
export function loginCommand(
  context: Context,
  agent: string,
  name: string,
  args: string[],
): Omit<CommandLine, "stdin"> {
  const runner = runnerWithProfiles(agent, context, name);
  const absence = absenceOf(runner);
  if (absence) throw new BridgeError(absence.code, `It cannot log in, as ${absence.reason}.`, absence.next);
  const env = { ...withoutCallerVariables(context.env), ...pathForProgram(runner, context.env), ...runner.variables };
  return {
    program: runner.program ?? "",
    args: [...runner.host.profiles.login, ...args],
    cwd: context.paths.home,
    env,
  };
}

export async function useAccount(context: Context, agent: string, input: string): Promise<[string, NamedAccount]> {
  refuseAgents(context, "the accounts");
  const runner = runnerWithProfiles(agent, context);
  const name = knownAccount(runner.host, input, context);
  const account = name === USUAL_ACCOUNT ? undefined : name;
  const { agents } = context.config;
  if (account || agents.has(runner.agent)) await storeAgent(runner.agent, { account }, context.paths);
  const config = { ...context.config, agents: new Map(agents).set(runner.agent, { ...runner.settings, account }) };
  return [runner.agent, described(runner.host, name, { ...context, config })];
}

export async function removeAccount(
  context: Context,
  agent: string,
  input: string,
  force = false,
): Promise<NamedAccount> {
  refuseAgents(context, "the accounts");
  const { host } = runnerWithProfiles(agent, context);
  const account = described(host, knownAccount(host, input, context), context);
  const { name, folder, usedBy } = account;
  if (!folder) throw badInput(`${name} is the host's own folder, and is not ours to remove.`, "Log out with the host.");
  const conflict = (message: string, next: string) => new BridgeError("CONFLICT", message, next);
  if (usedBy.length > 0)
    throw conflict(
      `It is the account that ${usedBy[0]} is set to use.`,
      `Run \`agentbridge account use ${usedBy[0]} default\` first.`,
    );
  const run = [...context.store.state.runs.values()].find((run) =>
    optionsOf(run).routes?.some((route) => route.account === name && hostOf(route.agent, context.config) === host),
  );
  if (run) throw conflict(`${run.id} is at work under it.`, `Run \`agentbridge runs wait ${run.id}\` first.`);
  if (!force && readdirSync(folder).length > 0)
    throw conflict(`${folder} holds its login and its sessions, which would be deleted.`, "Add --force.");
  rmSync(folder, { recursive: true });
  // Or another login under that name would inherit its quota.
  const readers = [...context.store.state.agents.values()].filter(
    (one) => hostOf(one.name, context.config) === host && one.quota?.some((reading) => reading.account === name),
  );
  const nothing = { type: "quota.read", account: name, source: "its removal", isWhole: true } as const;
  await noteGlance(
    context,
    readers.map((one) => ({ ...nothing, agent: one.name, windows: [] })),
  );
  return account;
}

function runnerWithProfiles(input: string, context: Context, account = USUAL_ACCOUNT): Runner & { host: Profiled } {
  const agent = checkRecipient(input, context);
  const runner = runnerOf(agent, context, undefined, account);
  if (isRefusal(runner) && runner.code !== "NOT_INSTALLED")
    throw new BridgeError(runner.code, `That cannot be done, as ${runner.reason}.`, runner.next);
  if (!isRefusal(runner) && !runner.endpoint && hasProfiles(runner.host)) return { ...runner, host: runner.host };
  const able = HOSTS.filter(hasProfiles).map(({ name }) => name);
  throw badInput(`${agent} has no accounts.`, `These hosts have them: ${able.join(", ")}.`);
}

function knownAccount(host: Host, input: string, { paths }: Context): string {
  const name = input.toLowerCase();
  const names = [USUAL_ACCOUNT, ...accountsOf(host, paths)];
  if (names.includes(name)) return name;
  const message = `${host.name} has no account named ${quoted(input, 60)}.${didYouMean(name, names)}`;
  throw new BridgeError("NOT_FOUND", message, `Run \`agentbridge account list ${host.name}\`.`);
}

function described(host: Profiled, name: string, { config, paths }: Context): NamedAccount {
  const usedBy = [...new Set([host.name, ...config.agents.keys()])].filter(
    (agent) =>
      hostOf(agent, config) === host && (config.agents.get(agent)?.account?.toLowerCase() ?? USUAL_ACCOUNT) === name,
  );
  const folder = name === USUAL_ACCOUNT ? undefined : accountFolder(host, name, paths);
  return { host: host.name, name, folder, variable: host.profiles.variable, usedBy };
}
