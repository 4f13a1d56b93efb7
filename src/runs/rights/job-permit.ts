import { BridgeError } from "../../base/errors.ts";
import { quoted } from "../../base/text.ts";
import type { Job, Route, Run } from "../../board/model/run.ts";
import { exceeds, type Level } from "../../board/model/task.ts";
import type { Feature, Launcher, McpServer, RunShape } from "../../hosts/launch/launcher.ts";
import type { Settings } from "../../settings/config.ts";
import { type Permit, placeFor } from "./permit.ts";
import { absenceOf, isRefusal, type Refusal, type Runner, runnerOf } from "./runner.ts";
import type { StepCommand } from "./step-command.ts";

/** What the asker adds to a job from outside the data folder, and so with its own authority. */
export interface Grant {
  /** The person's own runs are not counted against the hourly cap, and may be longer than the settings say. */
  isPersons?: boolean;
  /** The asker prints the outcome itself. */
  isAwaited?: boolean;
  /** The asker would rather hear of a rate limit at once than wait while the host retries. */
  isImpatient?: boolean;
  /** In the place of a schema. The asker has put its wording into the prompt. */
  form?: Form;
  /** For the agent that was asked, and none of its fallbacks. */
  args?: string[];
  servers?: Record<string, McpServer>;
  /** Runs in the place of any agent. */
  command?: StepCommand;
}

/** What an answer has to look like. One that does not is sent back for repair. */
export interface Form {
  wording: string;
  /** What is wrong with an answer, if anything. */
  check(answer: string): string | undefined;
}

export interface JobPermit extends Permit {
  shape: RunShape;
  timeoutSeconds: number;
}

type AskedRun = Pick<Run, "workTree" | "permissions" | "parent"> & { job: Omit<Job<unknown>, "task"> };

/** These reach command lines from the data folder, so none may pass for a flag. */
const PLAIN_WORDS = {
  model: /^[\w~][\w.:/@+[\]~=-]{0,199}$/,
  effort: /^[a-z0-9]{1,20}$/,
  session: /^[A-Za-z0-9][\w.:-]{0,199}$/,
  toolset: /^[a-z]{1,20}$/,
};

const FLAGS: Partial<Record<Feature, string>> = {
  images: "an image in --attach",
  mcp: "MCP servers",
  continue: "--session",
};

/** Checks one of a job's agents against its own declaration and the user's settings. Throws the refusal. */
export function permitJob(run: AskedRun, index: number, grant: Grant, settings: Settings): JobPermit {
  const { job, permissions } = run;
  const route = job.routes[index] as Route;
  const { agent } = route;
  const { config } = settings;
  const refuse = ({ code, reason, next }: Refusal) =>
    new BridgeError(code, `${agent} cannot be run, as ${reason}.`, next);
  const runner = runnerOf(agent, settings, job.harness, route.account);
  if (isRefusal(runner)) throw refuse(runner);
  if (exceeds(permissions, config.ceiling)) {
    const next = `Have the user raise "ceiling" in ${settings.paths.config}.`;
    throw refuse({ code: "NOT_ALLOWED", reason: `the ${permissions} level is above the ceiling`, next });
  }
  checkWords(job, route);
  const level = levelOf(runner, permissions);
  const shape = {
    level,
    model: route.model ?? runner.settings.model,
    effort: job.effort,
    session: job.session,
    isEphemeral: job.isEphemeral,
    isOffline: job.isOffline,
    endpoint: runner.endpoint,
  };
  checkFeatures(runner, needsOf(run, route, runner, index === 0 ? grant : {}), shape);
  if (runner.endpoint && job.budget?.costUsd !== undefined) {
    throw badOption(`${agent} does not support --max-cost.`, "Nobody knows an HTTP model's prices. Use --max-time.");
  }
  if (route.minRemainingPercent && !runner.launcher.quota) {
    const next = `Exempt it as ${agent}@0, or leave out the threshold. \`agentbridge quota\` shows who has a reader.`;
    throw badOption(`${agent} does not publish its quota, so it cannot be held to a threshold.`, next);
  }
  if (job.harness && index === 0 && !runner.endpoint) {
    throw badOption(`${agent} is no HTTP model, so it needs no harness.`, "Leave out --harness.");
  }

  const usual = runner.settings.timeoutSeconds ?? config.wake.timeoutSeconds;
  const timeoutSeconds = job.timeoutSeconds ?? usual;
  if (timeoutSeconds > usual && !grant.isPersons) {
    const next = `Ask for less, or have the user raise agents.${agent}.timeoutSeconds in config.json.`;
    throw badOption(`Only the person may give ${agent} more than ${usual} s.`, next);
  }
  const absence = absenceOf(runner);
  if (absence) throw refuse(absence);
  const place = placeFor(run.workTree, job.cwd, level, settings);
  if (typeof place === "string")
    throw refuse({ code: "NOT_ALLOWED", reason: place, next: "Choose another with --cwd." });
  return { ...runner, ...place, level, shape, timeoutSeconds };
}

export function badOption(message: string, next: string): BridgeError {
  return new BridgeError("BAD_OPTION", message, next);
}

export function isSessionOf(launcher: Launcher, id: string): boolean {
  return PLAIN_WORDS.session.test(id) && launcher.isSession?.(id) !== false;
}

function checkWords({ effort, session, toolsets = [] }: AskedRun["job"], { model }: Route): void {
  const words = { model: [model], effort: [effort], session: [session?.id], toolset: toolsets };
  for (const [kind, pattern] of Object.entries(PLAIN_WORDS)) {
    const odd = words[kind as keyof typeof words].find((word) => word !== undefined && !pattern.test(word));
    if (odd === undefined) continue;
    throw badOption(
      `${quoted(odd, 80)} cannot be the ${kind}.`,
      "Give one plain word, which does not start with a dash.",
    );
  }
}

function levelOf({ agent, launcher, levels, isOnTrust }: Runner, wanted: Level): Level {
  if (levels.includes(wanted)) return wanted;
  // Planning changes nothing either.
  if (wanted === "plan" && !launcher.lacks.plan && levels.includes("read-only")) return "read-only";
  const others = levels.length > 0 ? `It can run with --permissions ${levels.join(" or ")}.` : "";
  const why =
    launcher.lacks[wanted] ??
    `${isOnTrust ? "We cannot confine it. If it keeps to that level by itself, add" : "Add"} "${wanted}" to agents.${agent}.permissions in config.json.`;
  throw badOption(`${agent} cannot be run at the ${wanted} level.`, `${why} ${others}`.trim());
}

function needsOf({ job, parent }: AskedRun, route: Route, { settings }: Runner, grant: Grant): Feature[] {
  const needs: [Feature, unknown][] = [
    ["model", route.model],
    ["effort", job.effort],
    ["system-prompt", job.systemPrompt],
    ["images", job.attachments?.files.some(({ mediaType }) => mediaType.startsWith("image/"))],
    ["offline", job.isOffline],
    // A child that cannot use its parent's toolsets does without.
    ["mcp", (job.toolsets?.length && !parent) || Object.keys({ ...settings.mcpServers, ...grant.servers }).length],
    [job.session?.isFork ? "fork" : "continue", job.session],
    ["ephemeral", job.isEphemeral],
    ["max-tokens", job.budget?.tokens !== undefined],
    ["max-cost", job.budget?.costUsd !== undefined],
  ];
  return needs.filter(([, isNeeded]) => isNeeded).map(([feature]) => feature);
}

function checkFeatures({ agent, launcher }: Runner, needs: Feature[], shape: RunShape): void {
  for (const feature of needs) {
    const lack = launcher.lacks[feature];
    if (lack) throw badOption(`${agent} does not support ${FLAGS[feature] ?? `--${feature}`}.`, lack);
  }
  const { effort, session } = shape;
  if (effort && launcher.efforts && !launcher.efforts.includes(effort)) {
    throw badOption(`${agent} has no effort named ${effort}.`, `Choose from: ${launcher.efforts.join(", ")}.`);
  }
  if (session && !isSessionOf(launcher, session.id)) {
    throw badOption(
      `${session.id} is no session of ${agent}.`,
      "Give a run's id or its sessionId: `agentbridge runs`.",
    );
  }
  const objection = launcher.objection?.(shape);
  if (objection) throw badOption(`${agent} cannot be run with these options.`, objection);
}
