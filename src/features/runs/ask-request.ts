// Turns what a caller asks for into a job, or refuses it before anything is stored.

import { BridgeError } from "../../base/errors.ts";
import { exactJson } from "../../base/exact-json.ts";
import { checkText } from "../../base/input.ts";
import { HUMAN } from "../../base/names.ts";
import { isTooDeep, TOO_DEEP } from "../../base/nesting.ts";
import { quoted, shorten } from "../../base/text.ts";
import { WEEK_SECONDS } from "../../base/time.ts";
import type { LandingTerms } from "../../board/model/landing.ts";
import type { Job, Run } from "../../board/model/run.ts";
import { optionsOf } from "../../board/model/run-options.ts";
import { exceeds, LEVELS } from "../../board/model/task.ts";
import { type Context, isSandboxed, launchingRun } from "../../context/context.ts";
import type { McpServer } from "../../hosts/launch/launcher.ts";
import {
  type Attachment,
  describeAttachments,
  isImage,
  loadAttachments,
  readAttachments,
} from "../../runs/attachments.ts";
import type { Grant } from "../../runs/rights/grant.ts";
import { permit } from "../../runs/rights/permit.ts";
import { badOption, refusalError } from "../../runs/rights/refusal.ts";
import { isRefusal } from "../../runs/rights/runner.ts";
import { readTextFile } from "../../settings/text-file.ts";
import { TOOLSETS } from "../../setup/allowed.ts";
import { amount, oneOf } from "../items/option-values.ts";
import { type RouteRequest, routeOf, routesOf } from "../items/routes.ts";
import { type OptionsRequest, optionsFrom } from "../items/run-options.ts";
import type { TermsRequest } from "../items/terms.ts";
import { checkLevel } from "../tasks/send.ts";
import { confined, type Place, placeOf } from "./ask-place.ts";
import { accountOf, earlierRun, type SessionRequest, sessionFor, summaryIfFull } from "./ask-session.ts";
import { landingOf, worktreeToTake } from "./ask-terms.ts";

export interface AskRequest
  extends OptionsRequest,
    TermsRequest,
    SessionRequest,
    RouteRequest,
    Pick<Grant, "form" | "isProxied" | "onRequest"> {
  /** `name[@percent][:model]`. May be left out if `session` is a run's id. */
  agent?: string;
  prompt: string;
  /** What the board calls it, if not the start of the prompt. */
  subject?: string;
  permissions?: string;
  timeoutSeconds?: number;
  systemPrompt?: string;
  schema?: object;
  schemaFile?: string;
  attach?: string[];
  /** One more attachment, which has no file. */
  piped?: string;
  /** More attachments without a file, which the caller has held to the limits. */
  images?: Attachment[];
  toolsets?: string[];
  harness?: string;
  /** For a hand-off: the run in whose folder it goes on, and the brief that comes before the prompt. */
  takesOver?: { run: Run; brief: string; isRepeat?: boolean };
  /** Nobody waits for it, so its edits are made in a worktree and land by themselves. */
  isUnwatched?: boolean;
  /** Only the library has these two, and they are never stored. */
  args?: string[];
  mcpServers?: Record<string, McpServer>;
}

export interface Draft extends Pick<Run, "workTree" | "permissions" | "parent"> {
  prompt: string;
  place: Place;
  job: Omit<Job<string>, "task">;
  land?: LandingTerms;
  attachments: Attachment[];
  grant: Grant;
  /** This process is outside any sandbox or run, and so can launch it. */
  mayLaunch: boolean;
}

/** Without `keepsGrant`, the job is held to what a courier may do that has only the journal to go by. */
export async function draftJob(context: Context, request: AskRequest, keepsGrant = true): Promise<Draft> {
  const { caller } = context;
  const prompt = checkText(request.prompt, "prompt");
  if (prompt.trim() === "") throw badOption("The prompt is missing or empty.", 'Run `agentbridge ask AGENT "…"`.');
  const parent = parentOf(context);
  const named = request.agent === undefined ? undefined : routeOf(request.agent, request.model, context);
  const earlier = await earlierRun(context, request, named?.agent);
  const first = named ?? (earlier && { agent: earlier.agent, model: request.model });
  if (!first) throw badOption("No agent is named.", "Run `agentbridge providers` to see who can be asked.");
  const before = earlier?.job;
  first.model ??= before?.routes.find(({ agent }) => agent === first.agent)?.model;

  // A session lies in the folder of the account that began it.
  first.account = request.account?.toLowerCase() ?? (earlier && accountOf(earlier, context));

  const session = sessionFor(context, request, earlier);
  const summarised = earlier && !request.fork ? await summaryIfFull(earlier, context) : undefined;
  const takesOver = request.takesOver ?? summarised;
  const origin = earlier ?? takesOver?.run;
  const wanted = request.permissions === undefined ? undefined : oneOf(request.permissions, LEVELS, "level");
  const permissions = checkLevel(wanted ?? "read-only", context);
  if (earlier && wanted === undefined && exceeds(earlier.permissions, "plan"))
    context.warn(`${earlier.id} could edit, and this run is read-only. To let it edit too, add --permissions edit.`);
  const owner = request.cwd === undefined ? await worktreeToTake(origin, permissions, context) : undefined;
  const place = placeOf(context, request.cwd, origin, parent, owner !== undefined);
  const { land, wantsWorktree } = await landingOf(request, { place, permissions, origin, owner }, context);
  const paths = (request.attach ?? []).map((path) => confined(path, context));
  const inherited = inheritedBy(request, context);
  const attachments = [...inherited, ...readAttachments(paths, request.piped), ...(request.images ?? [])];
  const options = optionsFrom(request);
  const job: Draft["job"] = {
    from: caller.actor.name,
    subject: shorten((request.subject ?? prompt).trim().slice(0, 1000).replace(/\s+/g, " "), 100),
    ...options,
    ...routesOf(first, request, context),
    cwd: place.cwd,
    nesting: nestingUnder(parent, context),
    harness: request.harness?.toLowerCase() ?? before?.harness,
    systemPrompt: checkText(request.systemPrompt ?? "", "system prompt") || undefined,
    schema: await schemaOf(request),
    attachments: describeAttachments(attachments),
    session: summarised ? undefined : session,
    isEphemeral: request.ephemeral || undefined,
    isOffline: options.isOffline || (parent && optionsOf(parent).isOffline),
    wantsWorktree: wantsWorktree || undefined,
    toolsets: request.toolsets?.map((name) => oneOf(name, [...TOOLSETS.keys()], "toolset")) ?? parent?.job?.toolsets,
    timeoutSeconds: amount(request.timeoutSeconds, "--timeout", WEEK_SECONDS),
  };
  const mayLaunch = caller.runLevel === undefined && !isSandboxed(context);
  const grant = {
    isPersons: keepsGrant && mayLaunch && caller.actor.name === HUMAN,
    args: request.args,
    servers: request.mcpServers,
    form: request.form,
    isProxied: request.isProxied,
    onRequest: mayLaunch ? request.onRequest : undefined,
  };
  if (!mayLaunch && (grant.args || grant.servers)) {
    throw badOption(
      "Inside a run or a sandbox, arguments and MCP servers cannot be passed on.",
      "Put them into config.json.",
    );
  }
  const draft = {
    prompt: takesOver ? `${takesOver.brief}\n\nThe request now:\n${prompt}` : prompt,
    place,
    job,
    land,
    attachments,
    grant,
    mayLaunch,
    permissions,
    workTree: place.workTree,
    parent: parent?.id,
  };
  checkRoutes(draft, context);
  return draft;
}

/** Several agents that may write must not share a checkout. */
export function refuseSharedEdits(drafts: Draft[]): void {
  if (drafts.filter(({ permissions, job }) => exceeds(permissions, "plan") && !job.wantsWorktree).length < 2) return;
  throw badOption(
    "These agents would edit the same files at once.",
    "Ask them in a git repository, and without --in-place, so that each gets a worktree.",
  );
}

/** A prompt that is asked again needs its files. One that only follows can do without those that have been purged. */
function inheritedBy({ takesOver }: AskRequest, { paths }: Context): Attachment[] {
  try {
    const all = loadAttachments(takesOver?.run.job?.attachments, paths.data);
    return takesOver?.isRepeat ? all : all.filter((one) => !isImage(one));
  } catch (error) {
    if (takesOver?.isRepeat) throw error;
    return [];
  }
}

function parentOf(context: Context): Run | undefined {
  const parent = launchingRun(context);
  if (parent || context.caller.runLevel === undefined) return parent;
  throw new BridgeError("NOT_ALLOWED", "The run that this command belongs to has ended.", "Ask from outside it.");
}

function nestingUnder(parent: Run | undefined, { config, paths }: Context): number {
  const nesting = parent ? (parent.job?.nesting ?? 1) + 1 : 1;
  if (nesting <= config.runs.maxDepth) return nesting;
  throw new BridgeError(
    "NOT_ALLOWED",
    `This run is at depth ${nesting - 1}, which is the depth limit for agents that ask agents.`,
    `Do the work yourself, or have the user raise runs.maxDepth in ${paths.config}.`,
  );
}

function checkRoutes(draft: Draft, context: Context): void {
  const { routes, fallbackOn } = draft.job;
  for (const [index, route] of routes.entries()) {
    const allowed = permit({ ...draft, agent: route.agent, route }, context, draft.grant);
    if (!isRefusal(allowed)) continue;
    const error = refusalError(route.agent, allowed);
    if (error.code !== "NOT_INSTALLED") throw error;
    // A sandbox may have another PATH than the courier.
    if (!draft.mayLaunch) continue;
    if (index > 0) context.warn(`${error.message} That fallback will be passed over.`);
    else if (!fallbackOn.includes(error.code)) throw error;
  }
}

export async function schemaOf({ schema, schemaFile: path }: AskRequest): Promise<string | undefined> {
  if (schema === undefined && path === undefined) return undefined;
  const refuse = (problem: string, next: string) =>
    badOption(`The schema ${quoted(path ?? "", 200)} ${problem}.`, next);
  if (isTooDeep(schema)) throw badOption(`The schema is ${TOO_DEEP}.`, "Flatten it, or use $ref.");
  const source = path === undefined ? exactJson(schema) : readTextFile(path, "--schema", refuse);
  if (source === undefined) throw refuse("does not exist", "Give --schema the path of a JSON Schema file.");
  return (await import("../../runs/schema.ts")).normalSchema(source);
}
