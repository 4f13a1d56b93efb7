import { randomBytes } from "node:crypto";

export interface ProxyOptions {
  ignoresTuning?: boolean;
}

/** What the calls to one server share. */
export class ProxyState {
  /** It is in each run's system prompt, so a call that has it comes from a run of this server. */
  readonly mark = `agentbridge-proxy-${randomBytes(6).toString("hex")}`;
  readonly options: ProxyOptions;
  readonly #stopping: AbortSignal;
  readonly #calls = new Map<AbortController, Promise<unknown>>();

  constructor(options: ProxyOptions, stopping: AbortSignal) {
    this.options = options;
    this.#stopping = stopping;
    stopping.addEventListener("abort", () => {
      for (const call of this.#calls.keys()) call.abort(STOPPING);
    });
  }

  /** Runs a call, and sets `cancel` off if the server stops meanwhile. */
  during<Result>(cancel: AbortController, call: () => Promise<Result>): Promise<Result> {
    if (this.#stopping.aborted) cancel.abort(STOPPING);
    const result = call().finally(() => this.#calls.delete(cancel));
    this.#calls.set(cancel, result);
    return result;
  }

  /** This process supervises the runs, and so has to outlast them. */
  async allEnded(): Promise<void> {
    await Promise.allSettled(this.#calls.values());
  }
}

const STOPPING = "the server was stopped";
