// Holds a run's options to what its agent can do.

import { quoted } from "../../base/text.ts";
import type { Route } from "../../board/model/run.ts";
import { optionsOf } from "../../board/model/run-options.ts";
import type { Level } from "../../board/model/task.ts";
import type { Feature, Launcher, RunShape } from "../../hosts/launch/launcher.ts";
import type { Grant } from "./grant.ts";
import type { RunRequest } from "./permit.ts";
import { unfit } from "./refusal.ts";
import type { Refusal, Runner } from "./runner.ts";

type Request = Pick<RunRequest, "job" | "options" | "parent"> & { route: Route };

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

/** What the launcher is told of the options. A limit that it cannot keep to is refused, and never dropped. */
export function shapeFor(runner: Runner, request: Request, level: Level, grant: Grant = {}): RunShape | Refusal {
  const { job, route } = request;
  const shape = {
    level,
    model: route.model ?? runner.settings.model,
    effort: effortFor(runner, request),
    session: job?.session,
    isEphemeral: job?.isEphemeral,
    isOffline: optionsOf(request).isOffline,
    endpoint: runner.endpoint,
  };
  return (
    oddWord(request, shape) ??
    lackOf(runner, needsOf(runner, request, shape, grant), shape) ??
    misfit(runner, request) ??
    shape
  );
}

export function isSessionOf(launcher: Launcher, id: string): boolean {
  return PLAIN_WORDS.session.test(id) && launcher.isSession?.(id) !== false;
}

/** An effort is in its host's own words, so an agent that it was not chosen for gets it only if it knows the word. */
export function effortFor({ agent, launcher }: Runner, request: Pick<Request, "job" | "options">): string | undefined {
  const { effort, routes } = optionsOf(request);
  if (routes?.some((route) => route.agent === agent)) return effort;
  return effort && !launcher.lacks.effort && launcher.efforts?.includes(effort) ? effort : undefined;
}

function oddWord({ job, route }: Request, { effort, session }: RunShape): Refusal | undefined {
  const words = { model: [route.model], effort: [effort], session: [session?.id], toolset: job?.toolsets ?? [] };
  for (const [kind, pattern] of Object.entries(PLAIN_WORDS)) {
    const odd = words[kind as keyof typeof words].find((word) => word !== undefined && !pattern.test(word));
    if (odd !== undefined)
      return unfit(
        `${quoted(odd, 80)} cannot be the ${kind}`,
        "Give one plain word, which does not start with a dash.",
      );
  }
  return undefined;
}

function needsOf({ settings }: Runner, request: Request, shape: RunShape, grant: Grant): Feature[] {
  const { job, route, parent } = request;
  const { budget } = optionsOf(request);
  const servers = { ...settings.mcpServers, ...(isFirstRoute(request) && grant.servers) };
  const needs: [Feature, unknown][] = [
    ["model", route.model],
    ["effort", shape.effort],
    ["system-prompt", job?.systemPrompt],
    ["images", job?.attachments?.files.some(({ mediaType }) => mediaType.startsWith("image/"))],
    ["offline", shape.isOffline],
    // A child that cannot use its parent's toolsets does without, and so does a woken run, which has the commands.
    ["mcp", job && ((job.toolsets?.length && !parent) || Object.keys(servers).length)],
    [shape.session?.isFork ? "fork" : "continue", shape.session],
    ["ephemeral", shape.isEphemeral],
    ["max-tokens", budget?.tokens !== undefined],
    ["max-cost", budget?.costUsd !== undefined],
  ];
  return needs.filter(([, isNeeded]) => isNeeded).map(([feature]) => feature);
}

function lackOf({ agent, launcher }: Runner, needs: Feature[], shape: RunShape): Refusal | undefined {
  for (const feature of needs) {
    const lack = launcher.lacks[feature];
    if (lack) return unfit(`${agent} does not support ${FLAGS[feature] ?? `--${feature}`}`, lack);
  }
  const { effort, session } = shape;
  if (effort && launcher.efforts && !launcher.efforts.includes(effort))
    return unfit(`${agent} has no effort named ${effort}`, `Choose from: ${launcher.efforts.join(", ")}.`);
  if (session && !isSessionOf(launcher, session.id))
    return unfit(`${session.id} is no session of ${agent}`, "Give a run's id or its sessionId: `agentbridge runs`.");
  const objection = launcher.objection?.(shape);
  if (!objection) return undefined;
  const refusal = unfit(`${agent} cannot be run with these options`, objection);
  return { ...refusal, reason: `${refusal.reason} (${objection.replace(/\.$/, "")})` };
}

function misfit({ agent, endpoint, launcher }: Runner, request: Request): Refusal | undefined {
  if (endpoint && optionsOf(request).budget?.costUsd !== undefined)
    return unfit(`${agent} does not support --max-cost`, "Nobody knows an HTTP model's prices. Use --max-time.");
  if (request.job && request.route.minRemainingPercent && !launcher.quota) {
    const next = `Exempt it as ${agent}@0, or leave out the threshold. \`agentbridge quota\` shows who has a reader.`;
    return unfit(`${agent} does not publish its quota, so it cannot be held to a threshold`, next);
  }
  if (request.job?.harness && isFirstRoute(request) && !endpoint)
    return unfit(`${agent} is no HTTP model, so it needs no harness`, "Leave out --harness.");
  return undefined;
}

function isFirstRoute({ job, route }: Request): boolean {
  return route === job?.routes[0];
}
