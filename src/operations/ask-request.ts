// Turns what a caller asks for into a job, or refuses it before anything is stored.
import { BridgeError, isBridgeError } from "../board/errors.ts";
import { checkText } from "../board/input.ts";
import { type Job, type Route, RUN_ERROR_CODES, type Run, type RunErrorCode } from "../board/run.ts";
import { exceeds, HUMAN, LEVELS } from "../board/task.ts";
import { quoted, shorten } from "../board/text.ts";
import type { McpServer } from "../hosts/launchers/launcher.ts";
import { type Attachment, describeAttachments, readAttachments } from "../runs/attachments.ts";
import { badOption, type Grant, permitJob } from "../runs/job-permit.ts";
import { readTextFile } from "../settings/text-file.ts";
import { confined, hasLostWorktree, type Place, placeOf } from "./ask-place.ts";
import { earlierRun, type SessionWish, sessionFor } from "./ask-session.ts";
import { type Bridge, launchingRun } from "./bridge.ts";
import { checkRecipient } from "./introductions.ts";
import { isSandboxed } from "./outlook.ts";
import { checkLevel } from "./send.ts";

export interface AskRequest extends SessionWish {
  /** A name, or `name:model`. May be left out if `session` is a run's id. */
  agent?: string;
  prompt: string;
  model?: string;
  effort?: string;
  permissions?: string;
  timeoutSeconds?: number;
  systemPrompt?: string;
  schema?: object;
  schemaFile?: string;
  attach?: string[];
  /** One more attachment, which has no file. */
  piped?: string;
  offline?: boolean;
  fallback?: string[];
  fallbackOn?: string[];
  worktree?: boolean;
  toolsets?: string[];
  harness?: string;
  maxCost?: number;
  maxTokens?: number;
  maxTimeSeconds?: number;
  /** Only the library has these two, and they are never stored. */
  args?: string[];
  mcpServers?: Record<string, McpServer>;
}

export interface Draft extends Pick<Run, "workTree" | "permissions" | "parent"> {
  prompt: string;
  place: Place;
  job: Omit<Job<string>, "task">;
  attachments: Attachment[];
  grant: Grant;
  /** This process is outside any sandbox or run, and so can launch it. */
  mayLaunch: boolean;
}

const MAX_FALLBACKS = 10;
const WEEK_SECONDS = 604_800;
const TOOLSETS = ["board", "coder", "advisor", "team", "runs"];

export async function draftJob(bridge: Bridge, request: AskRequest): Promise<Draft> {
  const { caller } = bridge;
  const prompt = checkText(request.prompt, "prompt");
  if (prompt.trim() === "") throw badOption("The prompt is missing or empty.", 'Run `agentbridge ask AGENT "…"`.');
  const parent = parentOf(bridge);
  const named = request.agent === undefined ? undefined : routeOf(request.agent, request.model, bridge);
  const earlier = await earlierRun(bridge, request, named?.agent);
  const first = named ?? (earlier && { agent: earlier.agent, model: request.model });
  if (!first) throw badOption("No agent is named.", "Run `agentbridge providers` to see who can be asked.");
  const before = earlier?.job;
  first.model ??= before?.routes.find(({ agent }) => agent === first.agent)?.model;

  const place = placeOf(bridge, request.cwd, earlier, parent);
  const paths = (request.attach ?? []).map((path) => confined(path, bridge));
  const attachments = readAttachments(paths, request.piped);
  const job: Draft["job"] = {
    from: caller.actor.name,
    subject: shorten(prompt.trim().slice(0, 1000).replace(/\s+/g, " "), 100),
    ...fallbacksOf(first, request, bridge),
    cwd: place.cwd,
    nesting: nestingUnder(parent, bridge),
    effort: request.effort?.toLowerCase(),
    harness: request.harness?.toLowerCase() ?? before?.harness,
    systemPrompt: checkText(request.systemPrompt ?? "", "system prompt") || undefined,
    schema: await schemaOf(request),
    attachments: describeAttachments(attachments),
    session: sessionFor(bridge, request, earlier),
    isEphemeral: request.ephemeral || undefined,
    isOffline: request.offline || parent?.job?.isOffline,
    wantsWorktree: request.worktree || (request.cwd === undefined && hasLostWorktree(earlier)) || undefined,
    toolsets: request.toolsets?.map((name) => oneOf(name, TOOLSETS, "toolset")) ?? parent?.job?.toolsets,
    timeoutSeconds: amount(request.timeoutSeconds, "--timeout", WEEK_SECONDS),
    budget: {
      costUsd: amount(request.maxCost, "--max-cost", 1e6),
      tokens: amount(request.maxTokens, "--max-tokens", 1e12),
      seconds: amount(request.maxTimeSeconds, "--max-time", WEEK_SECONDS),
    },
  };
  const mayLaunch = caller.runLevel === undefined && !isSandboxed(bridge);
  const grant = {
    isPersons: mayLaunch && caller.actor.name === HUMAN,
    args: request.args,
    servers: request.mcpServers,
  };
  if (!mayLaunch && (grant.args || grant.servers)) {
    throw badOption(
      "Inside a run or a sandbox, arguments and MCP servers cannot be passed on.",
      "Put them into config.json.",
    );
  }
  const wanted = request.permissions === undefined ? undefined : oneOf(request.permissions, LEVELS, "level");
  const permissions = checkLevel(wanted ?? "read-only", bridge);
  if (request.worktree && !place.isRepository) {
    throw badOption(
      `${place.cwd} is in no git repository, which --worktree needs.`,
      "Leave it out, or run `git init`.",
    );
  }
  const draft = {
    prompt,
    place,
    job,
    attachments,
    grant,
    mayLaunch,
    permissions,
    workTree: place.workTree,
    parent: parent?.id,
  };
  checkRoutes(draft, bridge);
  return draft;
}

/** Several agents that may write must not share a checkout. */
export function refuseSharedEdits(drafts: Draft[]): void {
  if (drafts.filter(({ permissions, job }) => exceeds(permissions, "plan") && !job.wantsWorktree).length < 2) return;
  throw badOption(
    "These agents would edit the same files at once.",
    "Add --worktree, which gives each its own checkout.",
  );
}

function parentOf(bridge: Bridge): Run | undefined {
  const parent = launchingRun(bridge);
  if (parent || bridge.caller.runLevel === undefined) return parent;
  throw new BridgeError("NOT_ALLOWED", "The run that this command belongs to has ended.", "Ask from outside it.");
}

function nestingUnder(parent: Run | undefined, { config, paths }: Bridge): number {
  const nesting = parent ? (parent.job?.nesting ?? 1) + 1 : 1;
  if (nesting <= config.runs.maxDepth) return nesting;
  throw new BridgeError(
    "NOT_ALLOWED",
    `This run is at depth ${nesting - 1}, which is the depth limit for agents that ask agents.`,
    `Do the work yourself, or have the user raise runs.maxDepth in ${paths.config}.`,
  );
}

function routeOf(input: string, flag: string | undefined, bridge: Bridge): Route {
  // A model's own name may have colons.
  const [name = "", model = flag] = input.trim().split(/:(.*)/s);
  if (flag !== undefined && model !== flag) {
    throw badOption(`Both ${quoted(input, 80)} and --model name a model.`, "Leave one of them out.");
  }
  const agent = checkRecipient(name, bridge);
  if (agent !== HUMAN) return { agent, model };
  throw badOption("The person cannot be run.", 'Run `agentbridge send --to human --subject "…"`.');
}

function fallbacksOf(first: Route, request: AskRequest, bridge: Bridge): Pick<Job, "routes" | "fallbackOn"> {
  const { fallback = [], fallbackOn } = request;
  if (fallback.length > MAX_FALLBACKS) throw badOption(`The limit is ${MAX_FALLBACKS} fallbacks.`, "Name fewer.");
  if (fallbackOn && fallback.length === 0)
    throw badOption("--fallback-on has no agent to fall back to.", "Add --fallback.");
  if (fallback.length > 0 && (request.session !== undefined || request.continue)) {
    throw badOption("Another agent cannot continue this session.", "Leave out --fallback.");
  }
  // Whoever cancels a run wants no other in its place.
  const codes = RUN_ERROR_CODES.filter((code) => code !== "ABORTED");
  return {
    routes: [first, ...fallback.map((input) => routeOf(input, undefined, bridge))],
    fallbackOn: (fallbackOn ?? ["RATE_LIMITED"]).map(
      (code): RunErrorCode => oneOf(code, codes, "code to fall back on"),
    ),
  };
}

function checkRoutes(draft: Draft, bridge: Bridge): void {
  const { routes, fallbackOn } = draft.job;
  for (const index of routes.keys()) {
    try {
      permitJob(draft, index, draft.grant, bridge);
    } catch (error) {
      if (!isBridgeError(error) || error.code !== "NOT_INSTALLED") throw error;
      // A sandbox may have another PATH than the courier.
      if (!draft.mayLaunch) continue;
      if (index > 0) bridge.warn(`${error.message} That fallback will be passed over.`);
      else if (routes.length === 1 || !fallbackOn.includes(error.code)) throw error;
    }
  }
}

async function schemaOf({ schema, schemaFile: path }: AskRequest): Promise<string | undefined> {
  if (schema === undefined && path === undefined) return undefined;
  const refuse = (problem: string, next: string) =>
    badOption(`The schema ${quoted(path ?? "", 200)} ${problem}.`, next);
  const source = path === undefined ? JSON.stringify(schema) : readTextFile(path, "--schema", refuse);
  if (source === undefined) throw refuse("does not exist", "Give --schema the path of a JSON Schema file.");
  return (await import("../runs/schema.ts")).normalSchema(source);
}

function oneOf<Word extends string>(input: string, words: readonly Word[], what: string): Word {
  const word = words.find((known) => known.toLowerCase() === input.trim().toLowerCase());
  if (word) return word;
  throw badOption(`${quoted(input, 60)} is no ${what}.`, `Choose from: ${words.join(", ")}.`);
}

function amount(value: number | undefined, flag: string, most: number): number | undefined {
  if (value === undefined || (value > 0 && value <= most)) return value;
  throw badOption(`${flag} must be a number above 0, and at most ${most}.`, "Correct it, or leave it out.");
}
