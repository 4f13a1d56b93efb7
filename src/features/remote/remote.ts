import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { BridgeError, causeOf } from "../../base/errors.ts";
import { SYSTEM } from "../../base/names.ts";
import { listeners } from "../../board/inbox/audience.ts";
import { type Machine, teamMachines } from "../../board/model/machines.ts";
import type { Context } from "../../context/context.ts";
import { refuseAgents } from "../../context/own-terminal.ts";
import type { Paths } from "../../settings/paths.ts";
import { boardViewOf } from "../../store/board-store.ts";
import { compare, publish, setAside } from "../../store/remote/join.ts";
import { RemoteJournal, stillPublishing } from "../../store/remote/journal.ts";
import { type RemoteSettings, readRemoteSettings } from "../../store/remote/settings.ts";
import { TeamStream } from "../../store/remote/stream.ts";
import {
  isFollowed,
  lastCurrent,
  markAsReplica,
  membershipOf,
  unmarkAsReplica,
} from "../../store/replica/membership.ts";
import { raiseFlags } from "../../store/sessions/flags.ts";
import { replaceFile } from "../../system/files.ts";
import { describeMachine } from "./describe-machine.ts";
import { type ConnectRequest, settingsFor } from "./remote-request.ts";

export interface Connected {
  settings: RemoteSettings;
  published: number;
  fetched: number;
  /** Where the board that was here has gone. */
  setAside?: string;
}

export interface RemoteStatus {
  settings: RemoteSettings;
  /** The last entry here, and the team's. */
  seq: number;
  teamSeq?: number;
  copies?: { server: string; isLeader: boolean; isCurrent: boolean }[];
  /** Why the team cannot be asked, or does not agree. */
  problem?: string;
  currentAt?: number;
  isFollowed: boolean;
  waiting: number;
  machines: Machine[];
  /** Those whose followers have answered. */
  following?: string[];
}

const NOTHING = () => ({ actor: { name: SYSTEM }, events: [] });

/** Also mends a replica that has stopped, and goes on with one that was interrupted. */
export async function connectRemote(
  context: Context,
  request: ConnectRequest,
  onProgress: (done: number, total: number) => void,
): Promise<Connected> {
  const { store, paths } = context;
  refuseAgents(context, "the remote");
  const settings = settingsFor(request, settingsInUse(context), paths);
  refuseSecondTeam(settings, context);
  // What has been damaged here is restated here, before anybody else has it.
  await store.verify();
  const remote = new RemoteJournal(store.journal, await TeamStream.open(settings));
  remote.onProgress = onProgress;
  try {
    await remote.stream.ensure(request.replicas);
    const { relation, last } = await compare(store.journal, store.position, remote);
    if (relation !== "ahead" && last.head.seq < (last.upTo ?? 0)) throw stillPublishing(last);
    const isInTheWay = relation === "apart" || store.isDamaged;
    if (isInTheWay) refuseToLose(context, settings, request.setAside);

    writeSettings(settings, paths);
    mkdirSync(paths.data, { recursive: true, mode: 0o700 });
    markAsReplica(paths.data);
    const aside = isInTheWay ? setAside(paths.data) : undefined;
    if (aside) {
      raiseFlags(paths.data, listeners(store.state));
      markAsReplica(paths.data);
    }
    await store.refresh();
    const before = store.position.seq;
    const isPublishing = relation === "ahead" && !aside;
    if (isPublishing) await publish(store.journal, before, remote);
    store.remote = remote;
    await store.commit(NOTHING);
    const fetched = store.position.seq - before;
    await describeMachine(store, context, settings.machine, { isJoining: true });
    return { settings, published: isPublishing ? before - last.head.seq : 0, fetched, setAside: aside };
  } finally {
    store.remote = undefined;
    await remote.stream.close();
  }
}

function settingsInUse({ store, paths }: Context): RemoteSettings | undefined {
  try {
    return store.isShared ? readRemoteSettings(paths.remote, paths.data) : undefined;
  } catch {
    // Settings that cannot be read are what `connect` replaces and `disconnect` removes.
    return undefined;
  }
}

function refuseSecondTeam({ team }: RemoteSettings, context: Context): void {
  const { paths } = context;
  const known = settingsInUse(context);
  if (known && known.team !== team)
    throw new BridgeError(
      "CONFLICT",
      `This board is in the team ${known.team}.`,
      "Run `agentbridge remote disconnect` first.",
    );
  const other = existsSync(paths.remote) && /"data": (".*")/.exec(readFileSync(paths.remote, "utf8"))?.[1];
  if (!other || JSON.parse(other) === paths.data || membershipOf(JSON.parse(other)) === undefined) return;
  const next = "Set AGENTBRIDGE_CONFIG to a file in another folder for this one.";
  throw new BridgeError("CONFLICT", `${paths.remote} is in use for the board in ${other}.`, next);
}

/** Sessions and projects introduce themselves again, so a board with nothing else gives way without being asked. */
function refuseToLose({ store }: Context, { team }: RemoteSettings, isWanted: boolean | undefined): void {
  const [run] = [...store.state.runs.values()].filter(({ machine }) => !machine);
  if (run && !store.isShared)
    throw new BridgeError(
      "CONFLICT",
      `${run.id} is at work on this board.`,
      `Run \`agentbridge runs wait ${run.id}\` first.`,
    );
  if (isWanted || (store.state.nextId === 1 && !store.isDamaged)) return;
  const aside = "`agentbridge remote connect` with --set-aside";
  throw store.isShared
    ? new BridgeError(
        "CONFLICT",
        `This replica ${store.isDamaged ? "is damaged" : `has entries that the team ${team} lacks, and the other way round`}. Nothing was changed.`,
        `Run ${aside}, which keeps it in a folder of its own, and fetches the team's board anew.`,
      )
    : new BridgeError(
        "CONFLICT",
        `Both this board and the team ${team} hold data. Nothing was changed.`,
        `To merge them, run \`agentbridge export mine.jsonl\`, repeat ${aside}, and run \`agentbridge import mine.jsonl\`.`,
      );
}

function writeSettings(settings: RemoteSettings, { remote }: Paths): void {
  const json = `${JSON.stringify(settings, null, 2)}\n`;
  replaceFile(remote, (temporary) => writeFileSync(temporary, json, { mode: 0o600 }));
}

/** Undefined for a board of its own. It asks only once, and changes nothing. */
export async function remoteStatus({ store, paths }: Context): Promise<RemoteStatus | undefined> {
  if (!store.isShared) return undefined;
  const settings = readRemoteSettings(paths.remote, paths.data);
  const { seq } = store.position;
  const machines = teamMachines(boardViewOf(store));
  const status: RemoteStatus = {
    settings,
    seq,
    machines,
    isFollowed: isFollowed(paths.data),
    currentAt: lastCurrent(paths.data),
    waiting: store.notes.read().length,
  };
  let remote: Awaited<ReturnType<typeof store.openRemote>> | undefined;
  try {
    remote = await store.openRemote();
    const { leader, replicas = [] } = (await remote.stream.info()).cluster ?? {};
    const others = replicas.map(({ name, current }) => ({ server: name, isLeader: false, isCurrent: current }));
    status.copies =
      leader && others.length > 0 ? [{ server: leader, isLeader: true, isCurrent: true }, ...others] : undefined;
    const { relation, last } = await compare(store.journal, store.position, remote);
    status.teamSeq = last.head.seq;
    status.following = await remote.stream.rollCall(machines.map(({ name }) => name));
    if (store.isDamaged) status.problem = "This replica is damaged, and has stopped.";
    else if (relation !== "behind") status.problem = "This replica has entries that the team lacks, and has stopped.";
  } catch (error) {
    status.problem = `The team cannot be asked: ${causeOf(error)}`;
  }
  await remote?.stream.close();
  return status;
}

/** Returns whether the board is known to have all that the team had. */
export async function disconnectRemote(context: Context): Promise<boolean> {
  const { store, paths, warn } = context;
  refuseAgents(context, "the remote");
  if (!store.isShared) throw notConnected();
  const name = settingsInUse(context)?.machine ?? "";
  const farewell = { type: "machine.described" as const, name, agents: [], projects: [], hasLeft: true as const };
  const isCurrent = await store
    .commit(() => ({ ...NOTHING(), events: [farewell] }))
    .then(
      () => true,
      (error) => void warn(`The team was not told: ${causeOf(error)}`),
    );
  const hadSettings = settingsInUse(context) !== undefined;
  unmarkAsReplica(paths.data);
  if (hadSettings) rmSync(paths.remote);
  for (const { name, note } of store.notes.read()) {
    await store.commit(() => ({
      actor: note.actor,
      events: note.events.filter(({ type }) => type !== "session.told"),
    }));
    store.notes.remove(name);
  }
  return isCurrent ?? false;
}

export function notConnected(): BridgeError {
  return new BridgeError("CONFLICT", "This board is in no team.", "Run `agentbridge remote connect URL` first.");
}
