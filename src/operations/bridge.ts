import type { Board } from "../board/board.ts";
import { BridgeError, messageOf } from "../board/errors.ts";
import type { BoardEvent } from "../board/events.ts";
import { noting } from "../board/faults.ts";
import { checkName, didYouMean } from "../board/input.ts";
import type { Run } from "../board/run.ts";
import { deadRuns } from "../board/run-rules.ts";
import { type Decision, isVisible, type Placed, type Situation } from "../board/situation.ts";
import { doChores } from "../delivery/chores.ts";
import { nudge } from "../delivery/nudge.ts";
import { HOSTS, marksSandbox } from "../hosts/registry.ts";
import type { Supervisor } from "../runs/attend.ts";
import type { Surroundings } from "../settings/config.ts";
import { cautiousConfig, loadConfig } from "../settings/config.ts";
import { isKnownFolder, rememberFolder } from "../settings/known-folders.ts";
import { type Env, type Paths, pathsOf } from "../settings/paths.ts";
import { type BoardStore, openStore, worldOf } from "../store/board-store.ts";
import { BEHIND_AFTER, lastCurrent } from "../store/membership.ts";
import { recordPresence } from "../store/presence-files.ts";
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
export interface Stance {
  /** It sees every project, as from outside any, unless it has chosen one. */
  isEverywhere?: boolean;
  /** It leaves no trace: no change, no receipt, no housekeeping. */
  isReadOnly?: boolean;
}

/** What every operation is given: the board, the settings, and who is calling from where. */
export interface Bridge extends Connection, Surroundings, Stance {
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
export async function visit<Result>(
  connection: Connection,
  request: Credentials & Stance & { cwd: string; project?: string },
  operation: (bridge: Bridge) => Promise<Result>,
): Promise<Result> {
  const { store, paths, env, warn } = connection;
  const config = await loadConfig(paths).catch((error) => {
    // A typing mistake in the settings must not cut sessions off from their mail.
    if (request.via !== "hook") throw error;
    return cautiousConfig(messageOf(error), paths);
  });
  for (const warning of config.warnings) warn(warning);
  await store.refresh();
  const here: Bridge = {
    ...connection,
    config,
    caller: identify(request, env, worldOf(store), config.wired),
    location: locate(request.cwd),
    // A window keeps the variables of the project that it was opened in, wherever it goes.
    envFolder: (request.via === "hook" && env.CLAUDE_PROJECT_DIR) || request.cwd,
    chosenProject: request.project === undefined ? undefined : knownProject(request.project, store.state, request.cwd),
    isEverywhere: request.isEverywhere,
    isReadOnly: request.isReadOnly,
    receipts: new Receipts((events) => record(bridge, () => ({ events }), "note")),
  };
  const bridge: Bridge = request.via === "http" && here.chosenProject ? inProject(here, here.chosenProject) : here;
  if (bridge.isReadOnly) return operation(bridge);
  const before = store.position.id;
  await followRepository(here);
  if (!hasSandboxMarkers(bridge)) rememberPlace(here.location, bridge);
  await keepHouse(bridge);
  const result = await operation(bridge).finally(() =>
    // A hook may be waiting for any change, even one that nobody has to be told of.
    config.eventHooks.length > 0 && store.position.id !== before ? dispatch(bridge) : undefined,
  );
  if (!bridge.caller.isBystander && !isOnlyLooking(bridge)) recordPresence(paths.data, bridge.caller.actor);
  await store.mend();
  return result;
}

/** For a caller with no folder of its own. The board names a project's folder, so that counts only if it is known. */
export function inProject(bridge: Bridge, chosenProject: string): Bridge {
  const { store, location, paths } = bridge;
  const root = store.state.projects.get(chosenProject)?.root;
  const isElsewhere = root !== undefined && projectAt(location, store.state)?.name !== chosenProject;
  const there = isElsewhere && isKnownFolder(root, paths) ? locate(root) : undefined;
  return { ...bridge, chosenProject, location: there && there.folder === root ? there : location };
}

export function situationOf(bridge: Bridge): Situation {
  const { store, caller, chosenProject, location, isEverywhere } = bridge;
  return {
    ...worldOf(store),
    actor: caller.actor,
    project: chosenProject ?? (isEverywhere ? null : (projectAt(location, store.state)?.name ?? null)),
  };
}

/** What a list covers: what shows from here or, with `all`, every project unless the caller has named one. */
export function scopeOf(bridge: Bridge, all: boolean | undefined): (item: Placed) => boolean {
  const { chosenProject } = bridge;
  const situation = situationOf(bridge);
  return (item) => (all ? !chosenProject || item.project === chosenProject : isVisible(item, situation));
}

/** Stores a change that the caller has asked for, if the constitution lets it. */
export async function act<D extends Decision>(
  bridge: Bridge,
  decide: (situation: Situation) => D | Promise<D>,
): Promise<D> {
  await enforceConstitution(bridge);
  return record(bridge, decide);
}

/** Stores a decision in the caller's name. `decide` runs again whenever another writer gets in first. */
export async function record<D extends Decision>(
  bridge: Bridge,
  decide: (situation: Situation) => D | Promise<D>,
  how: "commit" | "note" = "commit",
): Promise<D> {
  if (bridge.isReadOnly) throw readOnly();
  const { actor } = bridge.caller;
  const { decision, isNew } = await bridge.store[how](async () => {
    const decision = await decide(situationOf(bridge));
    if (how === "note" && isOnlyLooking(bridge)) {
      // Its reading has to count, as a constitution may let it do nothing else before.
      const events = decision.events.filter(({ type }) => type === "constitution.read");
      return { actor, events, decision, isNew: false };
    }
    return {
      actor,
      events: [...introductions(bridge), ...decision.events],
      decision,
      isNew: isStranger(actor.name, bridge),
    };
  });
  if (isNew) bridge.warn(`${actor.name} is a new name, and has joined the team.${nearestHost(actor.name)}`);
  return decision;
}

/** A name joins the team by changing something, or by a session's hooks. A read must not register a typing mistake. */
function isOnlyLooking(bridge: Bridge): boolean {
  return bridge.caller.via !== "hook" && isStranger(bridge.caller.actor.name, bridge);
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
export async function noteRead(bridge: Bridge, implied: BoardEvent[] = []): Promise<void> {
  await warnIfUnread(bridge);
  const { actor, source } = bridge.caller;
  if ((source === "flag" || source === "environment") && isOnlyLooking(bridge))
    bridge.warn(`Nobody on the team is named ${actor.name} yet.${nearestHost(actor.name)}`);
  if (bridge.store.isShared) warnIfBehind(bridge);
  await noteGlance(bridge, implied);
}

function warnIfBehind({ paths, warn }: Bridge): void {
  const silence = Date.now() - (lastCurrent(paths.data) ?? 0);
  if (silence > BEHIND_AFTER) warn("This replica may be behind the team. `agentbridge remote status` says why.");
}

/** The same without a word, for a status line. */
export async function noteGlance(bridge: Bridge, implied: BoardEvent[]): Promise<void> {
  if (bridge.isReadOnly || (implied.length === 0 && isOnlyLooking(bridge))) return;
  bridge.receipts.hold(implied.filter(isReceipt));
  const events = implied.filter((event) => !isReceipt(event));
  // Receipts take the introductions along, which spares a second commit.
  const isWorthACommit = implied.length === 0 && introductions(bridge).some(({ type }) => type !== "project.added");
  if (events.length > 0 || isWorthACommit)
    await record(bridge, () => ({ events }), "note").catch(noting("recording what a read implies"));
}

/** The run that this process was started in, whatever name it acts under. */
export function launchingRun({ store, env }: Connection): Run | undefined {
  return store.state.runs.get(env.AGENTBRIDGE_SESSION ?? "");
}

/** Starts a courier if one is needed. A run's own supervisor is watching already, and has the better environment. */
export async function dispatch(bridge: Bridge): Promise<void> {
  if (!hasSandboxMarkers(bridge) && !launchingRun(bridge) && !bridge.isReadOnly) {
    await nudge(bridge.store, bridge).catch(noting("looking at the outbox"));
  }
}

/** Whatever a sandboxed command starts dies with it. Hooks and MCP servers run outside. */
export function hasSandboxMarkers({ caller, env }: Bridge): boolean {
  return caller.via === "cli" && marksSandbox(env);
}

/** Only folders that the caller is really in. A project's root on the board could have been written by anyone. */
export function rememberPlace(location: Location, { store, paths }: Connection): void {
  if (location.repository) rememberFolder(location.repository.workTree, paths);
  else if (projectAt(location, store.state)?.root === location.folder) rememberFolder(location.folder, paths);
}

export async function keepHouse(bridge: Bridge): Promise<void> {
  // In a team that is the follower's work, so that no read needs the network.
  if (bridge.isReadOnly || bridge.store.isShared) return;
  // Without write access, the next caller does it.
  const events = (await doChores(bridge.store).catch(noting("doing housekeeping"))) ?? [];
  const hasNews = events.some(({ type }) => type === "task.changed" || type.startsWith("delivery."));
  // Only a courier can end a woken run, as it has to start the next.
  if (hasNews || deadRuns(worldOf(bridge.store)).length > 0) await dispatch(bridge);
}

/** For a command that looks after its own runs, and so has to do what a courier's loop would. */
export function asSupervisor(bridge: Bridge, signal: AbortSignal): Supervisor {
  return { ...bridge, signal, tend: () => keepHouse(bridge).then(() => dispatch(bridge)) };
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
