// Time as a process has lived it. The wall clock can be set, and on some systems a timer also counts a sleep.

const TICK_MS = 1000;
/** A tick that comes this late has met a sleep or a Ctrl-Z. */
const PAUSE_MS = 5000;

/** For measuring a wait. Setting the clock does not move it. */
export function steadyNow(): number {
  return process.uptime() * 1000;
}

/** The stretches of time that a deadline does not count. */
export class Pauses {
  #endedMs = 0;
  #since: number | undefined;

  get isOn(): boolean {
    return this.#since !== undefined;
  }

  /** A clock like `steadyNow`, which stands still in each. */
  now(): number {
    return (this.#since ?? steadyNow()) - this.#endedMs;
  }

  /** They must not overlap. */
  async during<Result>(wait: () => Promise<Result>): Promise<Result> {
    const since = steadyNow();
    this.#since = since;
    try {
      return await wait();
    } finally {
      this.#endedMs += steadyNow() - since;
      this.#since = undefined;
    }
  }
}

/** Calls back once this process has been awake for that long. Returns the function that calls it off. */
export function afterAwake(ms: number, callback: () => void, pauses = new Pauses()): () => void {
  let timer: NodeJS.Timeout;
  const wait = (left: number): void => {
    const step = pauses.isOn ? TICK_MS : Math.max(0, Math.min(left, TICK_MS));
    const from = pauses.now();
    timer = setTimeout(() => {
      const passed = pauses.now() - from;
      // What was printed during the pause, such as the answer, is then read before the time can be up.
      if (passed > step + PAUSE_MS) wait(Math.max(left, TICK_MS));
      else if (passed >= left) callback();
      else wait(left - passed);
    }, step);
  };
  wait(ms);
  return () => clearTimeout(timer);
}
