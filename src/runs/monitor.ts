import { isBridgeError } from "../base/errors.ts";
import { noting } from "../base/faults.ts";
import { SYSTEM } from "../base/names.ts";
import { HEARTBEAT, LOST_ELSEWHERE_AFTER, SECOND } from "../base/time.ts";
import type { BoardEvent } from "../board/model/events.ts";
import type { Actor } from "../board/model/task.ts";
import type { BoardView } from "../board/model/view.ts";
import type { Waiting } from "../board/runs/queue.ts";
import { reasonToStop } from "../board/runs/run-rules.ts";
import type { Settings } from "../settings/config.ts";
import { type BoardStore, boardViewOf } from "../store/board-store.ts";
import { forgetPresence, recordPresence } from "../store/sessions/presence-files.ts";
import { steadyNow } from "../system/awake-clock.ts";
import { sleep } from "../system/files.ts";
import type { Stop } from "./launch-once.ts";
import type { Loop } from "./loop.ts";

/** A process that looks after runs: a courier, or a command that waits for its own. */
export interface Supervisor extends Settings {
  store: BoardStore;
  /** Set off when it is told to stop. Its reason says so, for "It was canceled, as …". */
  signal: AbortSignal;
  loop: Loop;
  /** Whether this may start now, ahead of all else that waits on the board and in the outbox. */
  hasTurn(waiting: Waiting): boolean;
  /** Set for a command, whose caller is there to hear it. */
  warn?(message: string): void;
}

/** Commits what `decide` gives on the newest state, by default in the bridge's own name. */
export async function record(
  { store }: Pick<Supervisor, "store">,
  decide: (view: BoardView) => BoardEvent[],
  actor: Actor = { name: SYSTEM },
): Promise<void> {
  // A board that has been deleted must not be brought back from memory.
  if (store.hasFolder()) await store.commit(() => ({ actor, events: decide(boardViewOf(store)) }));
}

/** For how a run has ended. That cannot be made again, so in a team it waits for as long as the others keep the run. */
export async function recordEnd(
  supervisor: Supervisor,
  decide: (view: BoardView) => BoardEvent[],
  actor?: Actor,
): Promise<void> {
  for (const deadline = steadyNow() + LOST_ELSEWHERE_AFTER; ; await sleep(SECOND)) {
    try {
      return await record(supervisor, decide, actor);
    } catch (error) {
      const isPassing = isBridgeError(error) && ["STORE_UNAVAILABLE", "MAYBE_STORED"].includes(error.code);
      if (!isPassing || !supervisor.store.isShared || supervisor.signal.aborted || steadyNow() > deadline) throw error;
    }
  }
}

/**
 * For what a run reports on its way. One that has been given up says no more, as that would undo what its replacement
 * has recorded. A note that cannot be stored is no reason to stop a run.
 */
async function recordNotes(run: string, supervisor: Supervisor, notes: BoardEvent[]): Promise<void> {
  await record(supervisor, ({ board }) => (board.runs.has(run) ? notes : [])).catch(noting("noting a run's progress"));
}

export function canceled(reason: string): Stop {
  return { code: "ABORTED", message: `It was canceled, as ${reason}.`, ending: `was canceled (${reason})` };
}

/** A run that is over this soon is spared the watcher and a commit, which would be a good part of what it costs. */
const SETTLE_MS = 200;

/** Keeps a run's heartbeat, and follows the board for its cancel or its turn. */
export class RunMonitor {
  readonly #stop = new AbortController();
  /** Its reason is a `Stop`. */
  readonly signal = this.#stop.signal;
  readonly #id: string;
  readonly #supervisor: Supervisor;
  readonly #timers: NodeJS.Timeout[];
  readonly #onSignal = () => this.stop(canceled(String(this.#supervisor.signal.reason)));
  readonly #watchers = new Set<() => void>();
  #notes: BoardEvent[] = [];
  #leave: (() => void) | undefined;
  #flushed: Promise<unknown> | undefined;
  #onChange = (): void => {};

  constructor(id: string, supervisor: Supervisor) {
    this.#id = id;
    this.#supervisor = supervisor;
    const beat = () => {
      const name = supervisor.store.state.runs.get(id)?.agent;
      if (name) recordPresence(supervisor.paths.data, { name, session: id });
    };
    this.#timers = [setInterval(beat, HEARTBEAT), setTimeout(() => this.#follow(), SETTLE_MS)];
    if (supervisor.signal.aborted) this.#onSignal();
    supervisor.signal.addEventListener("abort", this.#onSignal);
    this.#look();
  }

  stop(reason: Stop): void {
    this.#stop.abort(reason);
    this.#onChange();
  }

  /** Stores these soon. */
  note(...events: BoardEvent[]): void {
    this.#notes.push(...events);
    if (this.#leave) this.#flush();
  }

  /** Stores these, and all later ones, at once. */
  noteNow(...events: BoardEvent[]): void {
    this.#notes.push(...events);
    this.#follow();
  }

  /** For a commit of the caller's own, which they must come before. */
  takeNotes(): BoardEvent[] {
    return this.#notes.splice(0);
  }

  /** Resolves once the board may have changed, the run is to stop, or the time is up. */
  changed(timeoutMs?: number): Promise<void> {
    this.#follow();
    return new Promise((resolve) => {
      const timer = timeoutMs === undefined ? undefined : setTimeout(resolve, timeoutMs);
      this.#onChange = () => resolve(clearTimeout(timer));
      if (this.signal.aborted) this.#onChange();
    });
  }

  /** Calls `watcher` now, and whenever the board may have changed. Returns the function that ends this. */
  watch(watcher: () => void): () => void {
    this.#watchers.add(watcher);
    watcher();
    return () => this.#watchers.delete(watcher);
  }

  async close(): Promise<void> {
    for (const timer of this.#timers) clearTimeout(timer);
    this.#supervisor.signal.removeEventListener("abort", this.#onSignal);
    this.#leave?.();
    await this.#flushed;
    forgetPresence(this.#supervisor.paths.data, this.#id);
  }

  #flush(): void {
    const notes = this.takeNotes();
    if (notes.length > 0) this.#flushed = recordNotes(this.#id, this.#supervisor, notes);
  }

  #look(): void {
    const { store } = this.#supervisor;
    const reason = store.hasFolder() ? reasonToStop(this.#id, store.state) : "its board was deleted";
    if (reason) this.stop(canceled(reason));
  }

  #follow(): void {
    this.#flush();
    this.#leave ??= this.#supervisor.loop.listen(() => {
      this.#look();
      this.#onChange();
      for (const watcher of this.#watchers) watcher();
    });
  }
}
