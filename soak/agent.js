import { isOfUnseen } from "./check/records.js";
import { isSuccess } from "./ledger.js";
import { IDLER } from "./machine.js";

/** So few that agents often go for the same one. */
const OPEN_TASKS = 3;
const MAX_READINGS = 10;

/** What the agents have told each other. */
export class Gossip {
  agents = [];
  /** The tasks that nobody is known to hold, each with its assignee if it has one. */
  open = new Map();
  /** Every send that has succeeded. */
  sent = [];
}

/** A caller with a name of its own, which does one piece of work at a time. */
export class Agent {
  #perform;
  #ledger;
  #gossip;
  #random;
  /** Its tasks for the idler, which nobody else will close. */
  #ignored = [];

  /** `perform` takes a request to the agent's face. */
  constructor({ name, face, perform }, { ledger, gossip }, random) {
    this.name = name;
    this.face = face;
    this.#perform = perform;
    this.#ledger = ledger;
    this.#gossip = gossip;
    this.#random = random;
  }

  call(request) {
    const whole = { as: this.name, face: this.face, ...request };
    return this.#ledger.record(whole, () => this.#perform(whole));
  }

  write(verb, fields) {
    return this.call({ verb, ...this.#ledger.text(this.#random), ...fields });
  }

  /** Makes the call until its answer is one to go by. If an earlier try has got through, that answer is a refusal. */
  async insist(call) {
    let last;
    do last = await call();
    while (isWorthRepeating(last));
    return last;
  }

  /** One piece of work, after which it holds no task. */
  step() {
    const { open, sent } = this.#gossip;
    const { below, pick } = this.#random;
    const dice = below(100);
    const fitting = [...open].filter(([, to = this.name]) => to === this.name).map(([task]) => task);
    if (sent.length === 0 || (dice < 60 && fitting.length < OPEN_TASKS)) return this.#send();
    if (dice < 55) return this.#work(pick(fitting));
    // Most of these are held, closed or another's.
    if (dice < 60) return this.#work(pick(sent.slice(-10)).task);
    // Now and then one that is long archived.
    const earlier = below(10) === 0 ? pick(sent) : pick(sent.slice(-30));
    if (dice < 72) return this.write("comment", { task: earlier.task });
    if (dice < 84) return this.call({ verb: "show", task: earlier.task });
    if (dice < 88 && earlier.key && earlier.as === this.name) return this.#repeat(earlier);
    return this.call({ verb: dice < 96 ? "inbox" : "board" });
  }

  async wakeIdler() {
    const sent = await this.send({ ...this.#ledger.text(this.#random), to: IDLER, wake: true }, true);
    if (isSuccess(sent)) this.#ignored.push(sent.task);
  }

  async cancelIgnored() {
    for (const task of this.#ignored.splice(0)) await this.write("cancel", { task });
  }

  async #send() {
    const { below, pick } = this.#random;
    const to = below(5) === 0 ? pick(this.#gossip.agents).name : undefined;
    const sent = await this.send({ ...this.#ledger.text(this.#random), to }, below(4) > 0);
    if (!isSuccess(sent)) return;
    this.#gossip.open.set(sent.task, to);
    this.#gossip.sent.push(sent);
  }

  /** Only a send with a key is safe to repeat. */
  async send(fields, hasKey) {
    let sent = await this.call({ verb: "send", ...fields, key: hasKey ? `key-${fields.mark.slice(1)}` : undefined });
    if (hasKey && isInDoubt(sent))
      do sent = await this.#repeat(sent);
      while (isWorthRepeating(sent));
    return sent;
  }

  #repeat({ mark, text, to, key, wake, from, project }) {
    return this.call({ verb: "send", mark, text, to, key, wake, from, project, isRepeat: true });
  }

  async #work(task) {
    const { below, pick } = this.#random;
    const claim = await this.call({ verb: "claim", task });
    const { open, sent, agents } = this.#gossip;
    if (/(completed|failed), so/.test(claim.message)) open.delete(task);
    if (!isSuccess(claim) && !isInDoubt(claim)) return;
    open.delete(task);
    if (below(3) === 0) await this.write("comment", { task });
    const send = sent.findLast((call) => call.task === task);
    if (isSuccess(claim) && below(8) === 0) {
      await this.#take("question", { task });
      await agents.find(({ name }) => name === send.as).#respond("answer", task);
    }
    if (isSuccess(claim) && below(6) === 0) return this.#haveReviewed(task);
    const verb = isInDoubt(claim) ? "release" : pick(["done", "done", "done", "fail", "release"]);
    await this.#take(verb, { task });
    if (verb === "release") open.set(task, send.to);
  }

  async #haveReviewed(task) {
    const { below, pick } = this.#random;
    const reviewer = pick(this.#gossip.agents.filter((other) => other !== this && other.face !== "cli"));
    await this.#take("review", { task, reviewer: reviewer.name });
    while (below(3) === 0) {
      await reviewer.#respond("changes", task);
      await this.insist(() => this.call({ verb: "claim", task }));
      // Once changes have been asked for, `done` too goes back to the reviewer.
      await this.#take(pick(["review", "done"]), { task, storedAs: "review" });
    }
    await reviewer.#respond("approve", task);
  }

  /**
   * It may have seen an earlier round or question, and is then refused until the board knows that it has read this one.
   * A kill or a full disk can take the receipt of that reading.
   */
  async #respond(verb, task) {
    for (let tries = 0; tries < MAX_READINGS; tries++) {
      await this.insist(() => this.call({ verb: "show", task }));
      if (!isOfUnseen(await this.#take(verb, { task }))) return;
    }
  }

  #take(verb, fields) {
    return this.insist(() => this.write(verb, fields));
  }
}

function isInDoubt({ isUnanswered, error }) {
  return isUnanswered || error === "MAYBE_STORED";
}

function isWorthRepeating(call) {
  return isInDoubt(call) || call.error === "STORE_UNAVAILABLE";
}
