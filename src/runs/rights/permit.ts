import type { Job, Route, Run } from "../../board/model/run.ts";
import { optionsOf, routeFor } from "../../board/model/run-options.ts";
import { exceeds, LEVELS, type Level, lowerOf } from "../../board/model/task.ts";
import type { RunShape } from "../../hosts/launch/launcher.ts";
import type { Settings } from "../../settings/config.ts";
import { knownRefusal } from "../process/host-version.ts";
import type { Grant } from "./grant.ts";
import { placeFor } from "./place.ts";
import { absenceOf, isRefusal, type Refusal, type Runner, runnerOf } from "./runner.ts";
import { shapeFor } from "./shape.ts";

/** What the board asks for. It comes from the data folder, so none of it is trusted. */
export interface RunRequest extends Pick<Run, "agent" | "permissions" | "options" | "parent"> {
  workTree: string | undefined;
  job?: Omit<Job<unknown>, "task">;
  /** In the place of the route that the options have for `agent`. */
  route?: Route;
}

/** A launch that the user's settings allow. */
export interface Permit extends Runner {
  folder: string;
  level: Level;
  shape: RunShape;
  timeoutSeconds: number;
  /** Of its program, once that has been asked. */
  version?: string;
  /** The checkout that its folder is a copy of, once it has a worktree. */
  original?: string;
}

/** Checks any run, however it came about, against its agent's declaration and the user's settings. */
export function permit(request: RunRequest, settings: Settings, grant: Grant = {}): Permit | Refusal {
  const { job, workTree, route = routeFor(optionsOf(request), request.agent) } = request;
  const usual = runnerOf(route.agent, settings, job?.harness, route.account);
  if (isRefusal(usual)) return usual;
  const unwakeable = job ? undefined : whyUnwakeable(usual);
  if (unwakeable) return unwakeable;
  if (workTree === undefined) {
    const reason = "the task has no project, so there is no folder to run in";
    return { code: "NOT_ALLOWED", reason, next: "Send it from a project." };
  }
  const level = levelOf(usual, request, settings);
  if (typeof level !== "string") return level;
  const { launcher, variables, settings: own } = usual;
  const args = [...(own.args ?? []), ...(grant.args ?? [])];
  const facts = { level, args, cwd: job?.cwd ?? workTree, env: { ...settings.env, ...variables } };
  const runner = { ...usual, launcher: (!own.protocol && launcher.instead?.(facts)) || launcher };
  const shape = shapeFor(runner, { ...request, route }, level, grant);
  if (isRefusal(shape)) return shape;
  const timeoutSeconds = timeoutOf(runner, request, settings, grant);
  if (typeof timeoutSeconds !== "number") return timeoutSeconds;
  const absence = absenceOf(runner);
  if (absence) return absence;
  const place = placeFor(workTree, job?.cwd ?? workTree, level, settings);
  if (typeof place === "string") return { code: "NOT_ALLOWED", reason: place, next: "Choose another with --cwd." };
  return { ...runner, ...place, level, shape, timeoutSeconds };
}

/** What launches an agent for a task that was sent. A string is the reason why nothing does. */
export function programOf(agent: string, settings: Settings): Runner | string {
  const runner = runnerOf(agent, settings);
  return isRefusal(runner) ? runner.reason : (whyUnwakeable(runner)?.reason ?? runner);
}

/** A warning for each program of these agents that a run has lately found to be too old. It starts no program. */
export function oldHostsAmong(agents: string[], settings: Settings): string[] {
  const warnings = agents.flatMap((agent) => {
    const runner = runnerOf(agent, settings);
    if (isRefusal(runner) || !runner.host || !runner.program || runner.isOnTrust) return [];
    const asked = { host: runner.host, program: runner.program, settings: runner.settings };
    const refusal = knownRefusal(runner.launcher.title, asked, settings.paths);
    return refusal ? `${refusal.message} ${refusal.next}` : [];
  });
  return [...new Set(warnings)];
}

function whyUnwakeable(runner: Runner): Refusal | undefined {
  const reason = `a run of ${runner.agent} cannot reach the board, and can only be asked`;
  const mute: Refusal = { code: "BAD_OPTION", reason, next: "Use `agentbridge dispatch`." };
  return absenceOf(runner) ?? (runner.launcher.lacks.wake === undefined ? undefined : mute);
}

/** Work that was sent goes on at a lower level where it must. Whoever asks can choose again, and so is refused instead. */
function levelOf(runner: Runner, { permissions, job }: RunRequest, { config, paths }: Settings): Level | Refusal {
  const { agent, launcher, levels, isOnTrust } = runner;
  const wanted = lowerOf(permissions, config.ceiling);
  if (job && wanted !== permissions) {
    const next = `Have the user raise "ceiling" in ${paths.config}.`;
    return { code: "NOT_ALLOWED", reason: `the ${permissions} level is above the ceiling`, next };
  }
  const level = LEVELS.findLast((level) => levels.includes(level) && !exceeds(level, wanted));
  const lack = launcher.lacks[wanted];
  // Planning changes nothing either, so a command that can only read may plan.
  if (level && (!job || level === wanted || (wanted === "plan" && !lack))) return level;

  const others = levels.length > 0 ? `It can run with --permissions ${levels.join(" or ")}.` : "";
  const why =
    lack ??
    `${isOnTrust ? "We cannot confine it. If it keeps to that level by itself, add" : "Add"} "${wanted}" to agents.${agent}.permissions in config.json.`;
  return {
    code: "BAD_OPTION",
    reason: lack
      ? `${agent} cannot be held to the ${wanted} level`
      : `${agent} is not declared to run at the ${wanted} level ("permissions" in config.json)`,
    message: `${agent} cannot be run at the ${wanted} level.`,
    next: `${why} ${others}`.trim(),
  };
}

function timeoutOf(
  { agent, settings }: Runner,
  { job }: RunRequest,
  { config }: Settings,
  grant: Grant,
): number | Refusal {
  const usual = settings.timeoutSeconds ?? config.wake.timeoutSeconds;
  const wanted = job?.timeoutSeconds ?? usual;
  if (wanted <= usual || grant.isPersons) return wanted;
  // The person may have chosen more at first, but the journal cannot prove that.
  if (grant.isRepeat) return usual;
  return {
    code: "BAD_OPTION",
    reason: `only the person may give ${agent} more than ${usual} s`,
    message: `Only the person may give ${agent} more than ${usual} s.`,
    next: `Ask for less, or have the user raise agents.${agent}.timeoutSeconds in config.json.`,
  };
}
