import { BridgeError, messageOf } from "../base/errors.ts";
import { noting } from "../base/faults.ts";
import { checkName, didYouMean } from "../base/input.ts";
import type { Board } from "../board/model/board.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Run } from "../board/model/run.ts";
import { type CallerView, type Decision, isVisible, type Placed } from "../board/model/view.ts";
import { deadRuns } from "../board/runs/run-rules.ts";
import { doHousekeeping } from "../delivery/housekeeping.ts";
import { nudge } from "../delivery/start-courier.ts";
import { HOSTS, marksSandbox } from "../hosts/registry.ts";
import type { Settings } from "../settings/config.ts";
import { cautiousConfig, loadConfig } from "../settings/config.ts";
import { isKnownFolder, mayWriteTrusted, rememberFolder } from "../settings/known-folders.ts";
import { type Env, type Paths, pathsOf } from "../settings/paths.ts";
import { type BoardStore, boardViewOf, openStore } from "../store/board-store.ts";
import { BEHIND_AFTER, lastCurrent } from "../store/replica/membership.ts";
import { recordPresence } from "../store/sessions/presence-files.ts";
import { enforceConstitution, warnIfUnread } from "./enforcement.ts";
import { followRepository } from "./follow-repository.ts";
import { type Caller, type Credentials, identify } from "./identity.ts";
import { introductions, isStranger } from "./introductions.ts";
import { type Location, locate, projectAt } from "./locate.ts";
import { isReceipt, Receipts } from "./receipts.ts";

/** The board as one process has it open. A long-lived face keeps this, and then reads only the journal's tail. */
export interface Connection {
  store: BoardStore;
  paths: Paths;
  env: Env;
  /** Says something to the user beside the operation's result. */
  warn(message: string): void;
}

/** For the faces from which a person oversees the team. */
export interface ViewOptions {
  /** It sees every project, as from outside any, unless it has chosen one. */
  isEverywhere?: boolean;
  /** It leaves no trace: no change, no receipt, no housekeeping. */
  isReadOnly?: boolean;
  /** It goes on, with a warning, if the settings cannot be read. */
  stopsWork?: boolean;
}

/** What every operation is given: the board, the settings, and who is calling from where. */
export interface Context extends Connection, Settings, ViewOptions {
  caller: Caller;
  location: Location;
  /** The `--project` flag. */
  chosenProject?: string;
  /** The face records them once it has given its reply. */
  receipts: Receipts;
}

export function connect(env: Env, warn: (message: string) => void): Connection {
  const paths = pathsOf(env);
  return { store: openStore(paths.data, warn, paths.remote), paths, env, warn };
}

/** Runs one operation for one caller, after any housekeeping that is due. */
export async function withContext<Result>(
  connection: Connection,
  request: Credentials & ViewOptions & { cwd: string; project?: string },
  operation: (context: Context) => Promise<Result>,
): Promise<Result> {
  const { store, paths, env, warn } = connection;
  const config = await loadConfig(paths).catch((error) => {
    // A typing mistake in the settings must not cut sessions off from their mail, or the person from stopping them.
    if (request.via !== "hook" && !request.stopsWork) throw error;
    return cautiousConfig(messageOf(error), paths);
  });
  for (const warning of config.warnings) warn(warning);
  await store.refresh();
  const here: Context = {
    store,
    paths,
    env,
    warn,
    config,
    caller: identify(request, env, boardViewOf(store), config.wired),
    location: locate(request.cwd),
    // A window keeps the variables of the project that it was opened in, wherever it goes.
    envFolder: (request.via === "hook" && env.CLAUDE_PROJECT_DIR) || request.cwd,
    chosenProject: request.project === undefined ? undefined : knownProject(request.project, store.state, request.cwd),
    isEverywhere: request.isEverywhere,
    isReadOnly: request.isReadOnly,
    receipts: new Receipts((events) => record(context, () => ({ events }), "note")),
  };
  const context: Context = request.via === "http" && here.chosenProject ? inProject(here, here.chosenProject) : here;
  if (context.isReadOnly) return operation(context);
  const before = store.position.id;
  await followRepository(here);
  if (!hasSandboxMarkers(context)) rememberPlace(here.location, context);
  await doDueWork(context);
  const result = await (config.eventHooks.length > 0 ? tendingHooks(context, before, operation) : operation(context));
  if (!context.caller.isBystander && !isOnlyLooking(context)) recordPresence(paths.data, context.caller.actor);
  await store.mend();
  return result;
}

/** An event hook may be waiting for any change, and must not wait for the end of an `ask` or a workflow that makes it. */
async function tendingHooks<Result>(
  context: Context,
  before: string | null,
  operation: (context: Context) => Promise<Result>,
): Promise<Result> {
  let seen = before;
  const look = async () => {
    if (context.store.position.id === seen) return;
    seen = context.store.position.id;
    await dispatch(context);
  };
  const timer = setInterval(look, 1000).unref();
  try {
    return await operation(context);
  } finally {
    clearInterval(timer);
    await look();
  }
}

/** For a caller with no folder of its own. The board names a project's folder, so that counts only if it is known. */
export function inProject(context: Context, chosenProject: string): Context {
  const { store, location, paths } = context;
  const root = store.state.projects.get(chosenProject)?.root;
  const isElsewhere = root !== undefined && projectAt(location, store.state)?.name !== chosenProject;
  const there = isElsewhere && isKnownFolder(root, paths) ? locate(root) : undefined;
  return { ...context, chosenProject, location: there && there.folder === root ? there : location };
}

export function callerViewOf(context: Context): CallerView {
  const { store, caller, chosenProject, location, isEverywhere } = context;
  return {
    ...boardViewOf(store),
    actor: caller.actor,
    project: chosenProject ?? (isEverywhere ? null : (projectAt(location, store.state)?.name ?? null)),
  };
}

/** What a list covers: what shows from here or, with `all`, every project unless the caller has named one. */
export function scopeOf(context: Context, all: boolean | undefined): (item: Placed) => boolean {
  const { chosenProject } = context;
  const view = callerViewOf(context);
  return (item) => (all ? !chosenProject || item.project === chosenProject : isVisible(item, view));
}

/** Stores a change that the caller has asked for, if the constitution lets it. */
export async function act<D extends Decision>(
  context: Context,
  decide: (view: CallerView) => D | Promise<D>,
): Promise<D> {
  await enforceConstitution(context);
  const decision = await record(context, decide);
  const { caller, store, paths } = context;
  if (decision.events.some(mayGrantBudget) && !caller.runLevel && !isSandboxed(context))
    (await import("./budgets.ts")).keepBudgets(decision.events, caller.actor.name, store.state, paths);
  return decision;
}

function mayGrantBudget(event: BoardEvent): boolean {
  if (event.type === "task.changed") return event.action === "reopen";
  return (
    (event.type === "run.started" ? event.run.job : "options" in event ? event.options : undefined)?.budget !==
    undefined
  );
}

/** Stores a decision in the caller's name. `decide` runs again whenever another writer gets in first. */
export async function record<D extends Decision>(
  context: Context,
  decide: (view: CallerView) => D | Promise<D>,
  how: "commit" | "note" = "commit",
): Promise<D> {
  if (context.isReadOnly) throw readOnly();
  const { actor } = context.caller;
  const { decision, isNew } = await context.store[how](async () => {
    const decision = await decide(callerViewOf(context));
    if (how === "note" && isOnlyLooking(context)) {
      // Its reading has to count, as a constitution may let it do nothing else before.
      const events = decision.events.filter(({ type }) => type === "constitution.read");
      return { actor, events, decision, isNew: false };
    }
    return {
      actor,
      events: [...introductions(context), ...decision.events],
      decision,
      isNew: isStranger(actor.name, context),
    };
  });
  if (isNew) context.warn(`${actor.name} is a new name, and has joined the team.${nearestHost(actor.name)}`);
  return decision;
}

/** A name joins the team by changing something, or by a session's hooks. A read must not register a typing mistake. */
function isOnlyLooking(context: Context): boolean {
  return context.caller.via !== "hook" && isStranger(context.caller.actor.name, context);
}

/** Not of the whole team, whose names may well be worker-1 and worker-2. */
function nearestHost(name: string): string {
  return didYouMean(
    name,
    HOSTS.map((host) => host.name),
  );
}

export function readOnly(): BridgeError {
  return new BridgeError("NOT_ALLOWED", "This was started with --read-only.", "Start it again without that.");
}

/** Records what a read implies, but for receipts, which wait for the reply. A read that cannot record still succeeds. */
export async function noteRead(context: Context, implied: BoardEvent[] = []): Promise<void> {
  await warnIfUnread(context);
  const { actor, source } = context.caller;
  if ((source === "flag" || source === "environment") && isOnlyLooking(context))
    context.warn(`Nobody on the team is named ${actor.name} yet.${nearestHost(actor.name)}`);
  if (context.store.isShared) warnIfBehind(context);
  await noteGlance(context, implied);
}

function warnIfBehind({ paths, warn }: Context): void {
  const silence = Date.now() - (lastCurrent(paths.data) ?? 0);
  if (silence > BEHIND_AFTER) warn("This replica may be behind the team. `agentbridge remote status` says why.");
}

/** The same without a word, for a status line. */
export async function noteGlance(context: Context, implied: BoardEvent[]): Promise<void> {
  if (context.isReadOnly || (implied.length === 0 && isOnlyLooking(context))) return;
  context.receipts.hold(implied.filter(isReceipt));
  const events = implied.filter((event) => !isReceipt(event));
  // Receipts take the introductions along, which spares a second commit.
  const isWorthACommit = implied.length === 0 && introductions(context).some(({ type }) => type !== "project.added");
  if (events.length > 0 || isWorthACommit)
    await record(context, () => ({ events }), "note").catch(noting("recording what a read implies"));
}

/** The run that this process was started in, whatever name it acts under. */
export function launchingRun({ store, env }: Connection): Run | undefined {
  return store.state.runs.get(env.AGENTBRIDGE_SESSION ?? "");
}

/** Starts a courier if one is needed. A run's own supervisor is watching already, and has the better environment. */
export async function dispatch(context: Context): Promise<void> {
  if (!hasSandboxMarkers(context) && !launchingRun(context) && !context.isReadOnly) {
    await nudge(context.store, context).catch(noting("looking at the outbox"));
  }
}

/** Whatever a sandboxed command starts dies with it. Hooks and MCP servers run outside. */
export function hasSandboxMarkers({ caller, env }: Context): boolean {
  return caller.via === "cli" && marksSandbox(env);
}

/** Only folders that the caller is really in. A project's root on the board could have been written by anyone. */
export function rememberPlace(location: Location, { store, paths }: Connection): void {
  if (location.repository) rememberFolder(location.repository.workTree, paths);
  else if (projectAt(location, store.state)?.root === location.folder) rememberFolder(location.folder, paths);
}

export async function doDueWork(context: Context): Promise<void> {
  // In a team that is the follower's work, so that no read needs the network.
  if (context.isReadOnly || context.store.isShared) return;
  // Without write access, the next caller does it.
  const events = (await doHousekeeping(context.store).catch(noting("doing housekeeping"))) ?? [];
  const hasNews = events.some(({ type }) => type === "task.changed" || type.startsWith("delivery."));
  // Only a courier can end a woken run, as it has to start the next.
  if (hasNews || deadRuns(boardViewOf(context.store)).length > 0) await dispatch(context);
}

export function knownProject(input: string, board: Board, cwd: string): string {
  const name = checkName(input, "project name");
  if (board.projects.has(name) || projectAt(locate(cwd), board)?.name === name) return name;
  throw new BridgeError(
    "UNKNOWN_PROJECT",
    `There is no project named ${name}.${didYouMean(name, [...board.projects.keys()])}`,
    "Run `agentbridge project list` to see them, or `agentbridge project init` in its folder.",
  );
}

export function isSandboxed(context: Context): boolean {
  return hasSandboxMarkers(context) || !mayWriteTrusted(context.paths);
}
