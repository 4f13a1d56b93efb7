import { noteFault, noting } from "../base/faults.ts";
import type { BoardStore } from "../store/board-store.ts";
import type { Watcher } from "../system/watch.ts";

/** Returns "done" to get no more turns, or else the milliseconds after which it wants one even if nothing changes. */
export type Turn = () => Promise<"done" | number | undefined>;

/** Lets work go on beside a turn. */
export type Track = (work: Promise<unknown>) => void;

/** Quick steps of a workflow follow each other faster than this, and one look at the whole board does for them all. */
const TEND_AFTER_MS = 25;
/** The watcher wakes by itself within this time. */
const LONGEST_TIMER_MS = 60_000;

/**
 * The one loop of a process that looks after runs. It follows the journal for as long as anything listens: the courier's
 * plan, the drivers of workflows, and the monitors of runs. None of those waits for another.
 */
export class Loop {
  readonly #store: BoardStore;
  readonly #signal: AbortSignal;
  readonly #tend: (() => Promise<void>) | undefined;
  readonly #listeners = new Set<() => void>();
  #watcher: Watcher | undefined;
  #following: Promise<void> | undefined;
  #tending: Promise<unknown> | undefined;
  #tendTimer: NodeJS.Timeout | undefined;

  /** `tend` is for a command, which takes no step of the plan itself, and sees to it that a courier does. */
  constructor(store: BoardStore, signal: AbortSignal, tend?: () => Promise<void>) {
    this.#store = store;
    this.#signal = signal;
    this.#tend = tend;
  }

  /** Has the listeners called soon, though the journal may not have moved. */
  readonly poke = (): void => this.#watcher?.poke();

  /** Calls `listener` with the board caught up, whenever that may have changed. Returns the function that ends this. */
  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    this.#following ??= this.#follow();
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) this.poke();
    };
  }

  /** Takes `turn` at once, and again after every change, until it is done or throws. */
  async until(turn: Turn): Promise<void> {
    let hasChanged = false;
    let wake = (): void => {};
    let leave: (() => void) | undefined;
    const onChange = () => {
      hasChanged = true;
      wake();
    };
    try {
      for (let next = await turn(); next !== "done"; next = await turn()) {
        // Only now, since starting a watcher would delay the first launch.
        leave ??= this.listen(onChange);
        const timer = next === undefined ? undefined : setTimeout(onChange, Math.min(next, LONGEST_TIMER_MS));
        if (!hasChanged) {
          await new Promise<void>((resolve) => {
            wake = resolve;
          });
        }
        clearTimeout(timer);
        hasChanged = false;
      }
    } finally {
      leave?.();
    }
  }

  /** Once nothing listens, this resolves when the watcher has closed. */
  async ended(): Promise<void> {
    await this.#following;
    await this.#tending;
  }

  async #follow(): Promise<void> {
    const store = this.#store;
    const watcher = await store.watch();
    this.#watcher = watcher;
    this.#signal.addEventListener("abort", watcher.poke);
    while (this.#listeners.size > 0) {
      // A board that cannot be read for a moment is no reason to stop a run. A turn that needs it reads it again.
      if (store.hasFolder()) await store.refresh().catch(noting("following the board"));
      for (const listener of [...this.#listeners]) {
        try {
          listener();
        } catch (error) {
          noteFault("following the board", error);
        }
      }
      this.#tendSoon();
      if (this.#listeners.size > 0) await watcher.changed();
    }
    clearTimeout(this.#tendTimer);
    this.#signal.removeEventListener("abort", watcher.poke);
    this.#watcher = this.#following = this.#tendTimer = undefined;
    await watcher.close();
  }

  #tendSoon(): void {
    const tend = () => (this.#store.hasFolder() ? this.#tend?.().catch(noting("seeing to what is due")) : undefined);
    if (!this.#tend) return;
    this.#tendTimer ??= setTimeout(() => {
      this.#tendTimer = undefined;
      this.#tending = Promise.resolve(this.#tending).then(tend);
    }, TEND_AFTER_MS);
  }
}

/** The work that a courier or a driver has started, and stays for until it has ended, well or badly. */
export class UnderWay {
  readonly #all = new Set<Promise<void>>();
  readonly #loop: Loop;
  readonly #doing: string;

  /** `doing` is for the log of faults. */
  constructor(loop: Loop, doing: string) {
    this.#loop = loop;
    this.#doing = doing;
  }

  readonly track: Track = (work) => {
    const done = work.catch(noting(this.#doing)).then(() => {
      this.#all.delete(done);
      this.#loop.poke();
    });
    this.#all.add(done);
  };

  get isEmpty(): boolean {
    return this.#all.size === 0;
  }

  async ended(): Promise<void> {
    while (!this.isEmpty) await Promise.all(this.#all);
  }
}
