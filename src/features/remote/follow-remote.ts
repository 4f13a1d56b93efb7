// Keeps a replica current, passes its notes on, and has what has come delivered to this machine's agents.

import { causeOf, isBridgeError } from "../../base/errors.ts";
import { noteFault } from "../../base/faults.ts";
import { SYSTEM } from "../../base/names.ts";
import { HEARTBEAT_ELSEWHERE, SECOND } from "../../base/time.ts";
import type { BoardEvent } from "../../board/model/events.ts";
import { sessionState } from "../../board/model/presence.ts";
import type { BoardView } from "../../board/model/view.ts";
import type { Connection } from "../../context/context.ts";
import { doHousekeeping } from "../../delivery/housekeeping.ts";
import { nudge } from "../../delivery/start-courier.ts";
import { record } from "../../runs/monitor.ts";
import { loadConfig, type Settings } from "../../settings/config.ts";
import { type BoardStore, boardViewOf, openStore } from "../../store/board-store.ts";
import { isFollowed, membershipOf, noteFollowed } from "../../store/replica/membership.ts";
import { steadyNow } from "../../system/awake-clock.ts";
import { type Watcher, watchFile } from "../../system/watch.ts";
import { describeMachine } from "./describe-machine.ts";

interface Following {
  signal: AbortSignal;
  /** It outlasts a replica that stops or leaves its team, and waits for one that has not joined any. */
  isPatient?: boolean;
  /** Told each time that it has caught up, at the start and after trouble. */
  onCurrent?(seq: number): void;
  onProgress?(done: number, total: number): void;
}

const RETRY_AFTER = SECOND;
const DESCRIBE_EVERY = 5 * SECOND;
/** A courier that has just started sees to all that comes meanwhile. One that got nowhere is not started again and again. */
const NUDGE_PAUSES = { usual: SECOND / 2, futile: 30 * SECOND };

export async function followRemote(connection: Connection, following: Following): Promise<void> {
  const { paths, warn } = connection;
  const { signal, isPatient } = following;
  // Its own, so that no request of a server waits for the network behind it.
  const store = openStore(paths.data, (warning) => noteFault("following the team", warning), paths.remote);
  const follower = new Follower(store, connection, await watchFile(store.notes.bell), following);
  if (!isPatient && isFollowed(paths.data)) warn("Another follower was at work here a moment ago. One is enough.");
  const stop = () => void follower.close();
  signal.addEventListener("abort", stop);
  let trouble: string | undefined = "";
  try {
    while (!signal.aborted && (isPatient || membershipOf(paths.data) !== undefined)) {
      let pause: number | undefined = RETRY_AFTER;
      try {
        pause = await follower.tend();
        if (trouble !== undefined && store.isShared) following.onCurrent?.(store.position.seq);
        trouble = undefined;
      } catch (error) {
        if (signal.aborted) return;
        if (!isPatient && isBridgeError(error) && ["DIVERGED", "NEWER_FORMAT"].includes(error.code)) throw error;
        const cause = causeOf(error);
        if (!trouble) warn(`The replica is not kept current for now: ${cause}`);
        trouble = cause;
      }
      await follower.watcher.changed(pause);
    }
  } finally {
    signal.removeEventListener("abort", stop);
    await follower.close();
  }
}

class Follower {
  readonly watcher: Watcher;
  readonly #store: BoardStore;
  readonly #connection: Connection;
  readonly #following: Following;
  #membership: number | undefined;
  #describedAt = Number.NEGATIVE_INFINITY;
  #beatAt = Number.NEGATIVE_INFINITY;
  #nudged = { at: Number.NEGATIVE_INFINITY, seq: -1, wasFutile: false };

  constructor(store: BoardStore, connection: Connection, watcher: Watcher, following: Following) {
    this.#store = store;
    this.#connection = connection;
    this.watcher = watcher;
    this.#following = following;
  }

  /** Returns how soon it wants to be called again, if nothing happens. */
  async tend(): Promise<number | undefined> {
    const store = this.#store;
    const { paths, env } = this.#connection;
    const remote = await this.#remote();
    if (!remote) return undefined;
    if (!(await remote.isCurrent(store.position)) || store.notes.read().length > 0)
      await store.commit(() => ({ actor: { name: SYSTEM }, events: [] }));

    const settings = { config: await loadConfig(paths), paths, env };
    if (steadyNow() - this.#describedAt >= DESCRIBE_EVERY) {
      await describeMachine(store, settings, remote.stream.settings.machine);
      this.#describedAt = steadyNow();
    }
    if (steadyNow() - this.#beatAt >= HEARTBEAT_ELSEWHERE) {
      if (signsOfLife(boardViewOf(store)).length > 0) await record({ store }, signsOfLife);
      this.#beatAt = steadyNow();
    }
    await doHousekeeping(store);
    return this.#nudge(settings);
  }

  async close(): Promise<void> {
    noteFollowed(this.#store.folder, false);
    await Promise.all([this.watcher.close(), this.#store.remote?.stream.close()]);
  }

  async #remote(): Promise<BoardStore["remote"]> {
    const store = this.#store;
    const membership = membershipOf(store.folder);
    if (membership !== this.#membership || store.remote?.stream.isClosed) {
      await store.remote?.stream.close();
      [store.remote, this.#membership] = [undefined, membership];
    }
    if (membership === undefined) return undefined;
    noteFollowed(store.folder, true);
    if (store.remote) return store.remote;
    store.remote = await store.openRemote();
    store.remote.onProgress = this.#following.onProgress;
    store.remote.stream.onNews(this.watcher.poke);
    store.remote.stream.answerRollCalls();
    return store.remote;
  }

  async #nudge(settings: Settings): Promise<number | undefined> {
    const { seq } = this.#store.position;
    const last = this.#nudged;
    const wait = last.at + NUDGE_PAUSES[last.wasFutile && last.seq === seq ? "futile" : "usual"] - steadyNow();
    if (wait > 0) return wait;
    if (await nudge(this.#store, settings)) this.#nudged = { at: steadyNow(), seq, wasFutile: last.seq === seq };
    return undefined;
  }
}

/** Other machines cannot see the files by which this one knows that a run or the holder of a claim is still there. */
function signsOfLife(view: BoardView): BoardEvent[] {
  const { board, now } = view;
  const holders = board.tasks.where(({ holder }) => holder?.session !== undefined).map(({ holder }) => holder?.session);
  return [...board.sessions.values()]
    .filter(({ id, machine }) => !machine && (board.runs.has(id) || holders.includes(id)))
    .filter(
      ({ id, seenAt }) => Math.abs(now - Date.parse(seenAt)) > HEARTBEAT_ELSEWHERE && sessionState(id, view) !== "gone",
    )
    .map(({ id }) => ({ type: "session.alive", session: id }));
}
