import { EventEmitter, once } from "node:events";

/** Texts are made of the first. The second is one bit away from it, and nobody writes it. */
export const WORD = "wörd";
export const FLIPPED_WORD = "wörf";

/** What the callers asked and were told, and what was done to them. The checker knows nothing else of the run. */
export class Ledger {
  calls = [];
  /** The times between which the disk was full. */
  outages = [];
  /** The times from each kill of a server until it was back. */
  serverKills = [];
  /** The marks of writes that damage has taken from every file, and of those whose line alone it has taken. */
  destroyed = { commits: [], lines: [] };
  /** For each server that is never killed, its memory after each round. */
  memory = {};
  crashes = [];
  /** Each change of the board's clock, with the `shift` from real time that it brought. */
  jumps = [];
  /** The agents and commands that the program started, and the supervisors of those that were killed. */
  runs = [];
  kills = [];
  workflows = [];
  /** What the desktop showed, and the journal's reports of tasks that stand still and its notifications. */
  notifications = [];
  reports = {};
  alerts = {};
  filesWithVariables = [];
  /** The entries of the program's own log of faults. */
  logged = {};
  faults = {};
  #marks = 0;
  #progress = new EventEmitter().setMaxListeners(0);

  /** A text that no other write has. Some stay in the journal alone, and some span several pages of it. */
  text(random, words = random.below(25) > 0 ? 1 : random.pick([150, 150, 150, 3000])) {
    const mark = `m${++this.#marks}m`;
    return { mark, text: mark + ` ${WORD}`.repeat(words) };
  }

  /** An answer has an `error` code or, if none came, `isUnanswered`. Otherwise the call has succeeded. */
  async record(request, perform) {
    const start = Date.now();
    const call = { ...request, ...(await perform()), start, end: Date.now() };
    this.calls.push(call);
    this.#progress.emit("call");
    return call;
  }

  /** Resolves once this many more calls have ended. */
  async after(calls) {
    for (const goal = this.calls.length + calls; this.calls.length < goal; ) await once(this.#progress, "call");
  }

  count(fault) {
    this.faults[fault] = (this.faults[fault] ?? 0) + 1;
  }
}

export function isSuccess({ error, isUnanswered }) {
  return !error && !isUnanswered;
}
