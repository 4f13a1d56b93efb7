import { BridgeError } from "../base/errors.ts";
import type { LandMode } from "../board/model/landing.ts";
import type { Thresholds } from "../board/model/meters.ts";
import type { Level } from "../board/model/task.ts";
import type { RunLimits } from "../board/runs/queue.ts";
import type { Host } from "../hosts/common/host.ts";
import type { Endpoint, McpServer } from "../hosts/launch/launcher.ts";
import { HOSTS, hostNamed } from "../hosts/registry.ts";
import { type Env, isWithin, type Paths } from "./paths.ts";
import { readTextFile } from "./text-file.ts";
import { readWiredHosts, type WiredHosts } from "./wired-hosts.ts";

export interface Config {
  ceiling: Level;
  notify: boolean;
  workspaces: string[];
  allowedCommands: string[];
  /** The names, beside loopback's, under which the server may be reached. */
  allowedHosts: string[];
  wake: typeof DEFAULT_WAKE;
  runs: typeof DEFAULT_RUNS;
  /** For all runs on this machine together, from midnight to midnight. */
  budget: { dailyTokens?: number; dailyCostUsd?: number };
  constitution: { file?: string; enforcement?: "soft" | "medium" | "hard" };
  reservations: { onOverlap?: "warn" | "refuse"; minutes?: number };
  /** How much of the project's memory a new session or run is given. */
  memory: { budgetCharacters?: number };
  /** The terminal captures that `raw-log` reads by default, and the only ones that it reads over MCP. */
  rawLog: { files?: string[] };
  /** The shares of a model's window at which a run's session is reported, summarised and stopped. */
  context: Thresholds;
  /** With `agentMode`, what `serve --proxy` runs may edit files in `workspace`. */
  proxy: { agentMode?: boolean; workspace?: string };
  eventHooks: EventHook[];
  agents: Map<string, AgentConfig>;
  /** By the path of each one's main checkout. The board could give a project any name. */
  projects: Record<string, ProjectConfig>;
  /** What setup has recorded. */
  wired: WiredHosts;
  /** What is doubtful in the file, such as a key that means nothing to us. */
  warnings: string[];
}

export interface ProjectConfig {
  /** Each is a command, which is split into words. */
  check?: string;
  setup?: string;
  land?: LandMode;
  inPlace?: boolean;
  /** For the check and for the setup. */
  timeoutSeconds?: number;
}

export interface EventHook {
  /** Such as `task.completed` or `run.failed`. */
  on: string[];
  command: string;
  args?: string[];
  timeoutSeconds?: number;
}

export interface Settings {
  config: Config;
  paths: Paths;
  env: Env;
  /** Where the process that had `env` first was started, which says whose it is. By default the current folder. */
  envFolder?: string;
}

export interface AgentConfig {
  host?: string;
  command?: string;
  args?: string[];
  inputMode?: "stdin" | "argument";
  model?: string;
  modelArgs?: string[];
  modelArgsIndex?: number;
  env?: Record<string, string>;
  permissions?: Level[];
  timeoutSeconds?: number;
  enabled?: boolean;
  capabilities?: string[];
  strengths?: string;
  effort?: string;
  /** How to speak to the program, if not by the host's usual headless mode. */
  protocol?: "acp" | "app-server" | "exec";
  mcpServers?: Record<string, McpServer>;
  maxConcurrency?: number;
  versionArgs?: string[];
  /** Makes it an HTTP model. */
  url?: string;
  api?: Endpoint["api"];
  keyVariable?: string;
  /** The host that gives an HTTP model its tools. */
  harness?: string;
  /** The profile of its host that it runs under. */
  account?: string;
  /** Who takes over its woken tasks at a rate limit, in order. */
  fallback?: string[];
  /** In tokens, for a host that does not say. */
  contextWindow?: number;
}

export type ConfigFile = Partial<Omit<Config, "wake" | "runs" | "context">> & {
  context?: Partial<Config["context"]>;
  wake?: Partial<Config["wake"]>;
  runs?: Partial<Config["runs"]>;
};

const DEFAULT_WAKE = {
  enabled: true,
  launchesPerHour: 20,
  idleWakesPerHour: 60,
  launchesPerChain: 10,
  maxDepth: 5,
  launchesPerItem: 3,
  cooldownMinutes: 15,
  timeoutSeconds: 1800,
};

const DEFAULT_RUNS = { maxConcurrency: 8, maxDepth: 2, schemaRepairs: 2, maxLogMegabytes: 1024, approvalMinutes: 30 };

const RUNS_AN_AGENT = 4;

/** The one HTTP model that needs no settings. */
export const OLLAMA = "ollama";

/** A server reads the file at every call, and it seldom changes. */
let lastParsed: { text: string; path: string; file: ConfigFile } | undefined;

export async function loadConfig(paths: Paths): Promise<Config> {
  const text = readConfigText(paths);
  const file = text === undefined ? {} : await parsed(text, paths.config);
  return withDefaults({ ...file, wired: readWiredHosts(paths) });
}

async function parsed(text: string, path: string): Promise<ConfigFile> {
  if (lastParsed?.text === text && lastParsed.path === path) return lastParsed.file;
  const file = (await import("./parse-config.ts")).parseConfig(text, path, HOSTS);
  lastParsed = { text, path, file };
  return file;
}

/** The host behind a name, by the user's settings alone. */
export function hostOf(agent: string, { agents, wired }: Config): Host | undefined {
  const { host, command, url } = agents.get(agent) ?? {};
  if (host || command || url) return hostNamed(host);
  return HOSTS.find(({ name }) => wired[name]?.name === agent) ?? hostNamed(agent);
}

export function runLimits({ runs, agents }: Config): RunLimits {
  return { total: runs.maxConcurrency, of: (agent) => agents.get(agent)?.maxConcurrency ?? RUNS_AN_AGENT };
}

/** For when the file cannot be read: nothing is launched. */
export function cautiousConfig(warning: string, paths: Paths): Config {
  return withDefaults({ wired: readWiredHosts(paths), notify: false, wake: { enabled: false }, warnings: [warning] });
}

function withDefaults(file: ConfigFile): Config {
  return {
    ceiling: "edit",
    notify: true,
    workspaces: [],
    allowedCommands: [],
    allowedHosts: [],
    budget: {},
    constitution: {},
    reservations: {},
    memory: {},
    rawLog: {},
    proxy: {},
    eventHooks: [],
    agents: new Map(),
    projects: {},
    wired: {},
    warnings: [],
    ...file,
    wake: { ...DEFAULT_WAKE, ...file.wake },
    context: { warnPercent: 80, ...file.context },
    runs: { ...DEFAULT_RUNS, ...file.runs },
  };
}

function readConfigText({ config, data }: Paths): string | undefined {
  const refuse = (problem: string, next: string) => new BridgeError("BAD_CONFIG", `${config} ${problem}.`, next);
  if (isWithin(config, data)) {
    throw refuse(
      "is inside the data folder, which sandboxed agents may write",
      "Set AGENTBRIDGE_CONFIG to a file outside it.",
    );
  }
  return readTextFile(config, "AGENTBRIDGE_CONFIG", refuse);
}
