import type { ErrorCode } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import { LEVELS, type Level } from "../../board/model/task.ts";
import type { Host } from "../../hosts/common/host.ts";
import { commandLauncher } from "../../hosts/launch/command.ts";
import type { Endpoint, Launcher } from "../../hosts/launch/launcher.ts";
import { LAUNCHERS } from "../../hosts/launchers.ts";
import { hostNamed } from "../../hosts/registry.ts";
import { accountsOf, profileVariables, USUAL_ACCOUNT } from "../../settings/accounts.ts";
import { type AgentConfig, hostOf, OLLAMA, type Settings } from "../../settings/config.ts";
import { findProgram } from "../../settings/find-program.ts";
import type { Env } from "../../settings/paths.ts";

/** What runs an agent, by the user's settings alone. */
export interface Runner {
  agent: string;
  settings: AgentConfig;
  launcher: Launcher;
  /** The host that the program is. Absent for a configured command and for plain chat. */
  host?: Host;
  /** What the settings call the program. Absent for plain chat. */
  command?: string;
  /** Absent also if it was not found. */
  program?: string;
  endpoint?: Endpoint;
  /** The host's profile that it runs under. Absent for the host's usual folder. */
  account?: string;
  /** What its process gets on top of our own environment. One that is undefined is taken out. */
  variables: Env;
  levels: Level[];
  /** Nothing but the user's list says what its levels mean. */
  isOnTrust: boolean;
}

/** Why an agent cannot be run as asked. */
export interface Refusal {
  code: ErrorCode;
  /** Completes "No run can start, as …". */
  reason: string;
  /** For whoever has asked, where the reason would not read well after "… cannot be run, as". */
  message?: string;
  next: string;
}

export function isRefusal(value: object): value is Refusal {
  return "reason" in value;
}

/** `harness` takes the place of an HTTP model's own, and `account` that of the profile in use. */
export function runnerOf(agent: string, settings: Settings, harness?: string, account?: string): Runner | Refusal {
  const { config, paths, env } = settings;
  const own = config.agents.get(agent) ?? {};
  const refuse = (code: ErrorCode, reason: string, next = `Change its entry in ${paths.config}.`) => ({
    code,
    reason,
    next,
  });
  if (own.enabled === false) return refuse("NOT_ALLOWED", `${agent} is disabled in config.json`);

  const endpoint = endpointOf(agent, own, env);
  const harnessName = endpoint && (harness ?? own.harness);
  const host = endpoint ? hostNamed(harnessName) : hostOf(agent, config);
  if (harnessName && (!host || !LAUNCHERS[host.name] || LAUNCHERS[host.name]?.lacks.harness)) {
    const able = Object.keys(LAUNCHERS).filter((name) => hostNamed(name) && !LAUNCHERS[name]?.lacks.harness);
    return refuse("BAD_OPTION", `${harnessName} cannot be a harness`, `Choose from: ${able.join(", ")}.`);
  }
  if ((own.protocol === "app-server" || own.protocol === "exec") && host?.name !== "codex") {
    return refuse("BAD_CONFIG", `${agent} has the protocol ${own.protocol}, which only Codex speaks`);
  }
  const ofHost = host && LAUNCHERS[host.name];
  const launcher = LAUNCHERS[own.protocol ?? (endpoint && !host ? "http" : "")] ?? ofHost ?? commandLauncher(own);
  const isChat = endpoint !== undefined && !host;
  const command = isChat ? undefined : (own.command ?? ofHost?.program);
  if (!command && !isChat) {
    const next = `Give it a "command", a "host" or a "url" in ${paths.config}, or use \`agentbridge send\`.`;
    return refuse("NOT_INSTALLED", `no command for ${agent} is set in config.json`, next);
  }

  // A courier that an MCP server started may have little on its PATH.
  const recorded = own.command ? undefined : config.wired[host?.name ?? ""]?.program;
  const find = (name: string | undefined) => name && findProgram(name, { ...env, ...own.env }, paths.home);
  const isOnTrust = !isChat && (!ofHost || own.protocol === "acp");
  const declared = own.permissions ?? (isOnTrust ? ["edit", "full"] : LEVELS);
  const levels = declared.filter((level) => !launcher.lacks[level]);
  const program = find(command) || find(recorded) || undefined;
  const runner = { agent, settings: own, launcher, host, command, program, endpoint, levels, isOnTrust };
  return inAccount(runner, (account ?? own.account)?.toLowerCase(), settings);
}

function inAccount(
  runner: Omit<Runner, "variables">,
  wanted: string | undefined,
  { env, paths }: Settings,
): Runner | Refusal {
  const { agent, host, endpoint, settings } = runner;
  const account = wanted === USUAL_ACCOUNT ? undefined : wanted;
  if (account && (endpoint || !host?.profiles)) {
    return { code: "BAD_OPTION", reason: `${agent} has no accounts`, next: "Run `agentbridge account list`." };
  }
  // The host would make the folder anew, and run without a login.
  if (account && host && !accountsOf(host, paths).includes(account)) {
    const reason = `${agent} has no account named ${quoted(account, 60)}`;
    return { code: "BAD_OPTION", reason, next: `Run \`agentbridge account list ${agent}\`.` };
  }
  const own = settings.env ?? {};
  return { ...runner, account, variables: host ? profileVariables(host, account, own, env, paths) : own };
}

/** Whether the second would go on under another login of the same host. That is the person's to choose, each time. */
export function switchesAccount(from: Runner | Refusal, to: Runner | Refusal): boolean {
  if (isRefusal(from) || isRefusal(to) || from.endpoint || to.endpoint) return false;
  return from.host === to.host && from.account !== to.account;
}

export function absenceOf({ command, program, agent, endpoint }: Runner): Refusal | undefined {
  if (!command || program) return undefined;
  const next = `Install it${endpoint ? "" : `, or set agents.${agent}.command in config.json`}. \`agentbridge providers\` lists what can run.`;
  return { code: "NOT_INSTALLED", reason: `the program ${command} was not found`, next };
}

export function endpointOf(agent: string, settings: AgentConfig, env: Env): Endpoint | undefined {
  const { url, api = "openai", keyVariable, host, command } = settings;
  if (url) return { url, api, keyVariable };
  return agent === OLLAMA && !host && !command ? { url: ollamaUrl(env.OLLAMA_HOST), api, keyVariable } : undefined;
}

/** Ollama's own variable may lack the scheme, the host or the port. */
function ollamaUrl(address = ""): string {
  if (address.includes("://")) return address;
  const [, host, port = ":11434"] = /^(.*?)(:\d+)?$/.exec(address.trim()) ?? [];
  return `http://${!host || host === "0.0.0.0" ? "127.0.0.1" : host}${port}`;
}
