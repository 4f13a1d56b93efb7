// The settings of one run of Claude Code. Those of `--settings` come before the user's, and before their variables.
import { basename, dirname, resolve } from "node:path";
import { SYSTEM } from "../../platform/facts.ts";
import { valueAt } from "../common/host.ts";
import type { LaunchContext, LaunchRequest, RepositorySetting } from "../launch/launcher.ts";
import { instructionsIn } from "../launch/repository-instructions.ts";
import { homeOf, textIn } from "../launch/stand-in.ts";
import { listAt } from "../launch/stream.ts";
import { API_KEY, hasDeclinedKey, jsonIn } from "./login.ts";
import { sandboxSettings, settingsFiles } from "./sandbox.ts";
import { allowRules } from "./shells.ts";

type Settings = Record<string, unknown>;

/** It would otherwise load the hooks that another agent writes into the repository while it works. */
const KEEP_AS_CHECKED = {
  matcher: "project_settings|local_settings|skills",
  hooks: [{ type: "command", command: "exit 2" }],
};

const NESTED = "A folder that you work in may have a CLAUDE.md of its own. Read that first.";

/** The request with the arguments and the instructions that these settings call for, and the variables to add. */
export function withSettings(request: LaunchRequest, { file }: LaunchContext) {
  const { level, effort, compactAtPercent, unapproved, cwd } = request;
  const leftOut = new Set(unapproved.map(scopeOf));
  const isKeyDeclined = !request.ownVariables.includes(API_KEY) && hasDeclinedKey(request.env, homeOf(request));
  const env = {
    // The variable comes before the flag.
    ...(effort && { CLAUDE_CODE_EFFORT_LEVEL: effort }),
    ...(compactAtPercent && { CLAUDE_AUTOCOMPACT_PCT_OVERRIDE: String(compactAtPercent) }),
    ...(isKeyDeclined && { [API_KEY]: "" }),
    ...(leftOut.has("project") && { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: "1" }),
  };
  const [given, withoutGiven] = takeOption(request.args, "--settings");
  const users = usersSettings(given, cwd);
  // Its sandbox keeps to these rules too.
  const deny = [
    ...request.secretFiles.map((path) => anchored(`Read(/${basename(path)})`, dirname(path))),
    ...(request.confinement?.locked ?? []).map((path) => `Edit(/${patternOf(path)})`),
  ];
  const ours = [
    ...(Object.keys(env).length > 0 ? [{ env }] : []),
    ...(level === "full" ? [] : [{ hooks: { ConfigChange: [KEEP_AS_CHECKED] }, permissions: { deny } }]),
    ...request.repositorySettings.filter((one) => leftOut.has(scopeOf(one))).flatMap(whatStays),
    ...sandboxSettings(request, users),
  ];
  if (ours.length === 0) return { request, env };
  const settings = JSON.stringify([users, ...ours].reduce(merged));
  const args = [...withoutGiven, "--settings", given || leftOut.size > 0 ? file("settings.json", settings) : settings];
  if (leftOut.size === 0) return { request: { ...request, args }, env };

  const [named = "user,project,local", rest] = takeOption(args, "--setting-sources");
  const sources = named.split(",").filter((source) => !leftOut.has(source.trim()));
  // As an added folder, the working folder still gives its CLAUDE.md, with its imports and rules.
  const added = leftOut.has("project") ? ["--add-dir", cwd] : [];
  const instructions = [
    leftOut.has("project") && instructionsIn(dirname(cwd), ["CLAUDE.md", ".claude/CLAUDE.md"], { isToTop: true }),
    leftOut.has("project") &&
      !instructionsIn(cwd, ["CLAUDE.md", ".claude/CLAUDE.md"]) &&
      instructionsIn(cwd, ["AGENTS.md"]),
    leftOut.has("local") && instructionsIn(cwd, ["CLAUDE.local.md"]),
    leftOut.has("project") && NESTED,
    request.systemPrompt,
  ];
  const systemPrompt = instructions.filter(Boolean).join("\n\n");
  return {
    request: { ...request, systemPrompt, args: [...rest, ...added, `--setting-sources=${sources.join()}`] },
    env,
  };
}

/** The rules for the commands that the run may use unasked. It takes the request that `withSettings` was given. */
export function commandRules(request: LaunchRequest): string[] {
  const { commands, args, cwd, env, repositorySettings } = request;
  if (commands.length === 0) return [];
  const settings = [
    usersSettings(takeOption(args, "--settings")[0], cwd),
    ...settingsFiles(request).map(jsonIn),
    ...repositorySettings.map((one) => one.settings),
  ];
  return allowRules(commands, settings, { env, platform: SYSTEM });
}

function scopeOf({ name }: RepositorySetting): string {
  return name.endsWith(".local.json") ? "local" : "project";
}

/** Of settings that are not loaded, what only forbids, and the hooks that setup has put there. */
function whatStays({ folder, settings, ours }: RepositorySetting): Settings[] {
  const rules = (kind: string) => listAt(settings, "permissions", kind).map((rule) => anchored(rule, folder));
  const isSandboxed = valueAt(settings, "sandbox", "enabled") === true;
  return [
    { permissions: { deny: rules("deny"), ask: rules("ask") }, ...(isSandboxed && { sandbox: { enabled: true } }) },
    ...ours
      .filter(({ path }) => path[0] === "hooks")
      .map(({ path, value }) => ({ hooks: { [path[1] ?? ""]: [value] } })),
  ];
}

/** In a rule, `/path` starts at the folder that the settings belong to, and `//path` at the root. */
function anchored(rule: unknown, folder: string): string {
  return String(rule).replace(
    /^(Read|Edit|Write|MultiEdit|NotebookEdit|Glob|Grep)\(\/(?!\/)/,
    (_, tool) => `${tool}(/${patternOf(folder)}/`,
  );
}

function patternOf(path: string): string {
  const posix = path.replace(/^(\w):/, (_, drive) => `/${drive.toLowerCase()}`).replaceAll("\\", "/");
  return posix.replace(/[[\]*?]/g, "\\$&");
}

/** It takes only the last `--settings`, so the user's own are joined with ours. */
function usersSettings(given: string | undefined, cwd: string): Settings {
  if (!given) return {};
  const file = given.trimStart().startsWith("{") ? undefined : resolve(cwd, given);
  let settings: Settings;
  try {
    settings = JSON.parse(file ? textIn(file) : given);
  } catch {
    // The parser's message quotes the text, which may hold a key.
    throw new Error(`${file ?? "the value of --settings"} is missing, or is not valid JSON`);
  }
  const rules = Object.entries(valueAt(settings, "permissions") ?? {}).map(([kind, value]) => [
    kind,
    file && Array.isArray(value) ? value.map((rule) => anchored(rule, dirname(file))) : value,
  ]);
  return { ...settings, permissions: Object.fromEntries(rules) };
}

function merged(first: Settings, second: Settings): Settings {
  const entries = Object.entries(second).map(([key, value]) => {
    const before = first[key];
    if (Array.isArray(before) && Array.isArray(value)) return [key, [...before, ...value]];
    const areTables = [before, value].every((one) => one && typeof one === "object");
    return [key, areTables ? merged(before as Settings, value as Settings) : value];
  });
  return { ...first, ...Object.fromEntries(entries) };
}

/** The last value of an option, and the arguments without it. */
function takeOption(args: string[], flag: string): [string | undefined, string[]] {
  const words = args.flatMap((arg) => (arg.startsWith(`${flag}=`) ? [flag, arg.slice(flag.length + 1)] : arg));
  const value = words.findLast((_, index) => words[index - 1] === flag);
  return [value, words.filter((word, index) => word !== flag && words[index - 1] !== flag)];
}
