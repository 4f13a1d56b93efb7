import { findNodeAtLocation, getNodeValue, type Node } from "jsonc-parser";
import { BridgeError } from "../base/errors.ts";
import { didYouMean, toName } from "../base/input.ts";
import { jsoncTree } from "../base/jsonc.ts";
import { HUMAN, SYSTEM } from "../base/names.ts";
import { lineAt, quoted } from "../base/text.ts";
import { WEEK_SECONDS } from "../base/time.ts";
import { LAND_MODES, MAX_COMMAND_CHARACTERS } from "../board/model/landing.ts";
import { MAX_SKILLS, MAX_STRENGTHS_CHARACTERS } from "../board/model/routing.ts";
import { LEVELS } from "../board/model/task.ts";
import { MILESTONES } from "../board/tasks/milestones.ts";
import type { Host } from "../hosts/common/host.ts";
import { isAccountName } from "./accounts.ts";
import type { AgentConfig, Config, ConfigFile, EventHook, ProjectConfig } from "./config.ts";
import { isFullPath } from "./paths.ts";

/** What a setting must be, in words and as a test. Every command reads the file, so a schema library costs too much. */
interface Rule {
  expected: string;
  accepts(value: unknown): boolean;
  /** For an object, the rules of its known keys. */
  keys?: Record<string, Rule>;
  /** For an object with keys of the user's choice, the rule for each. */
  each?: Rule;
  /** For a list of objects, the rule for each. */
  items?: Rule;
  /** The keys that an object must have. */
  required?: string[];
  /** A wrong value may be a key that was pasted in, and so is not repeated. */
  isDiscreet?: true;
}

const text: Rule = { expected: "text in quotes", accepts: (value) => typeof value === "string" };
const word: Rule = { expected: "text that is not empty", accepts: (value) => text.accepts(value) && value !== "" };
const flag: Rule = { expected: "true or false", accepts: (value) => typeof value === "boolean" };
const whole = (least: number, most: number): Rule => ({
  expected: `a whole number from ${least} to ${most}`,
  accepts: (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
});
const amount = (most: number): Rule => ({
  expected: `a number from 0 to ${most}`,
  accepts: (value) => typeof value === "number" && value >= 0 && value <= most,
});
const oneOf = (words: readonly string[]): Rule => ({
  expected: `one of ${words.map((choice) => `"${choice}"`).join(", ")}`,
  accepts: (value) => words.includes(value as string),
});
const upTo = (characters: number, rule: Rule): Rule => ({
  expected: `${rule.expected}, of up to ${characters} characters`,
  accepts: (value) => rule.accepts(value) && [...String(value)].length <= characters,
});
const listOf = (item: Rule, most?: number): Rule => ({
  expected: `a list in [ ]${most ? ` of up to ${most}` : ""}, each item ${item.expected}`,
  accepts: (value) => Array.isArray(value) && value.every(item.accepts) && value.length <= (most ?? value.length),
});
/** A rule for each key of the type, so that a setting does not compile until it has both. */
const section = <Type>(keys: Record<keyof Type, Rule>, required?: (keyof Type & string)[]): Rule =>
  object({ keys, required });
const object = (rules: Pick<Rule, "keys" | "each" | "required">): Rule => ({
  expected: "an object in { }",
  accepts: (value) => typeof value === "object" && value !== null && !Array.isArray(value),
  ...rules,
});
const pathOf = (kind: string): Rule => ({
  expected: `a ${kind}'s full path, or one that starts with ~`,
  accepts: (value) => text.accepts(value) && isFullPath(String(value)),
});

const url: Rule = {
  expected: "an address that starts with http:// or https://, and has no password or query",
  isDiscreet: true,
  accepts: (value) =>
    /^https?:\/\/[^@?#/]+(\/[^?#]*)?$/i.test(String(value)) && text.accepts(value) && URL.canParse(String(value)),
};
const hostName: Rule = {
  expected: "a host's name or address, without http://, a path or *",
  accepts: (value) => text.accepts(value) && /^[^/@?#*\s]+$/.test(String(value)) && URL.canParse(`http://${value}`),
};
const agentName: Rule = {
  expected: "an agent's name",
  accepts: (value) => text.accepts(value) && toName(String(value)) !== undefined,
};
const account: Rule = {
  expected: "the name of an account, as `agentbridge account list` shows it",
  accepts: (value) => text.accepts(value) && isAccountName(String(value).toLowerCase()),
};
const variable: Rule = {
  expected: "the name of an environment variable",
  isDiscreet: true,
  accepts: (value) => text.accepts(value) && /^[A-Za-z_]\w*$/.test(String(value)),
};
const server: Rule = {
  expected: 'an object in { } with a "command"',
  isDiscreet: true,
  accepts: (value) => word.accepts((value as { command?: unknown } | null)?.command),
  keys: { type: oneOf(["stdio"]), command: word, args: listOf(text), env: object({ each: text }) },
};

const eventHook = section<EventHook>(
  {
    on: listOf(oneOf(MILESTONES)),
    command: {
      expected: "a program's name or full path, with its arguments in args",
      accepts: (value) => word.accepts(value) && (isFullPath(String(value)) || !/[\s/\\]/.test(String(value))),
    },
    args: listOf(text),
    timeoutSeconds: whole(1, 3600),
  },
  ["on", "command"],
);

const agentRule = (hosts: readonly Host[]) =>
  section<AgentConfig>({
    host: oneOf(hosts.map(({ name }) => name)),
    command: word,
    args: listOf(text),
    inputMode: oneOf(["stdin", "argument"]),
    model: word,
    modelArgs: listOf(text),
    modelArgsIndex: whole(0, 1000),
    env: object({ each: text }),
    permissions: listOf(oneOf(LEVELS)),
    timeoutSeconds: whole(1, WEEK_SECONDS),
    enabled: flag,
    capabilities: listOf(upTo(200, word), MAX_SKILLS),
    strengths: upTo(MAX_STRENGTHS_CHARACTERS, text),
    effort: word,
    protocol: oneOf(["acp", "app-server", "exec"]),
    mcpServers: object({ each: server }),
    maxConcurrency: whole(1, 1000),
    versionArgs: listOf(text),
    url,
    api: oneOf(["openai", "anthropic"]),
    keyVariable: variable,
    harness: oneOf(hosts.map(({ name }) => name)),
    account,
    fallback: listOf(agentName, 10),
    contextWindow: whole(1, 1e9),
  });

const fileRule = (hosts: readonly Host[]) =>
  section<Omit<Config, "wired" | "warnings"> & { $schema: string }>({
    $schema: text,
    ceiling: oneOf(LEVELS),
    notify: flag,
    workspaces: listOf(pathOf("folder")),
    allowedCommands: listOf(word),
    allowedHosts: listOf(hostName, 100),
    wake: section<Config["wake"]>({
      enabled: flag,
      launchesPerHour: whole(0, 10_000),
      idleWakesPerHour: whole(0, 10_000),
      launchesPerChain: whole(1, 10_000),
      maxDepth: whole(1, 10_000),
      launchesPerItem: whole(1, 100),
      cooldownMinutes: amount(10_080),
      timeoutSeconds: whole(1, WEEK_SECONDS),
    }),
    runs: section<Config["runs"]>({
      maxConcurrency: whole(1, 1000),
      maxDepth: whole(1, 10),
      schemaRepairs: whole(0, 10),
      maxLogMegabytes: whole(1, 1_000_000),
      approvalMinutes: whole(0, 10_080),
    }),
    budget: section<Config["budget"]>({ dailyTokens: whole(0, 1e12), dailyCostUsd: amount(1e6) }),
    constitution: section<Config["constitution"]>({ file: word, enforcement: oneOf(["soft", "medium", "hard"]) }),
    reservations: section<Config["reservations"]>({ onOverlap: oneOf(["warn", "refuse"]), minutes: whole(1, 10_080) }),
    memory: section<Config["memory"]>({ budgetCharacters: whole(0, 8000) }),
    rawLog: section<Config["rawLog"]>({ files: listOf(pathOf("file")) }),
    context: section<Config["context"]>({
      warnPercent: whole(1, 100),
      compactPercent: whole(1, 100),
      hardPercent: whole(1, 100),
    }),
    proxy: section<Config["proxy"]>({ agentMode: flag, workspace: pathOf("folder") }),
    eventHooks: { ...listOf(eventHook, 20), items: eventHook },
    agents: object({ each: agentRule(hosts) }),
    projects: object({
      each: section<ProjectConfig>({
        check: upTo(MAX_COMMAND_CHARACTERS, word),
        setup: upTo(MAX_COMMAND_CHARACTERS, word),
        land: oneOf(LAND_MODES),
        inPlace: flag,
        timeoutSeconds: whole(1, WEEK_SECONDS),
      }),
    }),
  });

export function parseConfig(source: string, path: string, hosts: readonly Host[]): ConfigFile {
  const where = (offset: number) => `${path}, line ${lineAt(source, offset)}`;
  const refuse = (offset: number, problem: string) =>
    new BridgeError("BAD_CONFIG", `${where(offset)}: ${problem}.`, "Correct the file, then repeat the command.");

  const root = jsoncTree(source, (problem, offset) => refuse(offset, problem), { mayQuote: true });
  if (!root) return {};

  const warnings: string[] = [];
  const check = (node: Node, rule: Rule, name: string): unknown => {
    const value = getNodeValue(node);
    if (!rule.accepts(value)) {
      const found = source.slice(node.offset, node.offset + node.length);
      const shown = rule.isDiscreet ? "" : `, not ${quoted(found, 60).slice(1, -1).replaceAll('\\"', '"')}`;
      throw refuse(node.offset, `${name || "the file"} must be ${rule.expected}${shown}`);
    }
    // No path, argument or variable can hold one.
    if ([value].flat().some((item) => typeof item === "string" && item.includes("\0"))) {
      throw refuse(node.offset, `${name} has a NUL character (\\u0000)`);
    }
    const { items } = rule;
    if (items) return node.children?.map((child, index) => check(child, items, `${name}[${index}]`));
    if (!rule.keys && !rule.each) return value;
    const entries = new Map<string, unknown>();
    for (const { offset, children: [keyNode, valueNode] = [] } of node.children ?? []) {
      const key = String(keyNode?.value);
      const fullName = name ? `${name}.${key}` : key;
      const keyRule = rule.keys && Object.hasOwn(rule.keys, key) ? rule.keys[key] : rule.each;
      if (entries.has(key)) throw refuse(offset, `${fullName} is set twice`);
      if (keyRule && valueNode) entries.set(key, check(valueNode, keyRule, fullName));
      else
        warnings.push(
          `${where(offset)}: ${fullName} is not a setting, and is ignored.${didYouMean(key, Object.keys(rule.keys ?? {}))}`,
        );
    }
    const missing = rule.required?.find((key) => !entries.has(key));
    if (missing) throw refuse(node.offset, `${name} needs "${missing}"`);
    return Object.fromEntries(entries);
  };

  const file = check(root, fileRule(hosts), "") as Omit<ConfigFile, "agents"> & {
    agents?: Record<string, AgentConfig>;
  };
  const agents = new Map<string, AgentConfig>();
  for (const [key, agent] of Object.entries(file.agents ?? {})) {
    const offset = findNodeAtLocation(root, ["agents", key])?.offset ?? 0;
    const name = toName(key);
    if (!name || [HUMAN, SYSTEM, "all"].includes(name))
      throw refuse(offset, `${quoted(key, 80)} cannot be an agent's name`);
    if (agents.has(name)) throw refuse(offset, `the agent ${name} is defined twice (names ignore letter case)`);
    if (agent.inputMode !== "argument" && agent.args?.some((arg) => arg.includes("{{prompt}}"))) {
      throw refuse(offset, `the agent ${name} has {{prompt}} in its args, which needs "inputMode": "argument"`);
    }
    if (agent.command && agent.model && !agent.modelArgs && !agent.host && !agent.protocol && !agent.url) {
      const isPassed = agent.args?.some((arg) => arg.includes("{{model}}"));
      if (!isPassed) warnings.push(`${where(offset)}: the model of ${name} is ignored without "modelArgs".`);
    }
    agents.set(name, agent);
  }
  // A check that is set under a name would never run.
  const misnamed = Object.keys(file.projects ?? {}).find((key) => !isFullPath(key));
  if (misnamed !== undefined) {
    const offset = findNodeAtLocation(root, ["projects", misnamed])?.offset ?? 0;
    throw refuse(
      offset,
      `${quoted(misnamed, 80)} in projects must be the full path of a checkout, or one that starts with ~`,
    );
  }
  const { compactPercent = 0, hardPercent = 101 } = file.context ?? {};
  if (compactPercent >= hardPercent) {
    const offset = findNodeAtLocation(root, ["context", "hardPercent"])?.offset ?? 0;
    throw refuse(offset, "context.hardPercent must be above context.compactPercent, or no session is ever summarised");
  }
  return { ...file, agents, warnings };
}
