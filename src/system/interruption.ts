const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Holds a signal back until the command has ended its runs, which takes seconds at most. */
export class Interruption {
  readonly #stop = new AbortController();
  #received: NodeJS.Signals | undefined;
  readonly #onSignal = (name: NodeJS.Signals) => {
    this.#received ??= name;
    this.stop(`its caller got ${name}`);
  };

  listen(): AbortSignal {
    // Not only the first: a terminal that closes sends several.
    for (const name of SIGNALS) process.on(name, this.#onSignal);
    return this.#stop.signal;
  }

  stop(reason: string): void {
    this.#stop.abort(reason);
  }

  /** A shell goes on with its loop unless the command dies of the signal. */
  passOn(): void {
    for (const name of SIGNALS) process.off(name, this.#onSignal);
    if (this.#received) process.kill(process.pid, this.#received);
  }
}
