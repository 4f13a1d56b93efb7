// ACP has no message for a turn that is under way, and a second prompt makes some agents drop the first.
import type { ClientContext } from "@agentclientprotocol/sdk/unstable";
import { textAt, valueAt } from "../common/host.ts";
import { HeldMessages } from "../launch/held-messages.ts";

/** A request that gives an agent a message, and what its reply has in `field` once the agent has taken it. */
interface Way {
  method: string;
  field: string;
  success: string;
  params?: object;
}

const EXTENSION: Way = {
  method: "_session/steering",
  field: "outcome",
  success: "injected",
  params: { _meta: { steering: { idleBehavior: "promptRequired" } } },
};
const REASONIX: Way = { method: "_reasonix.io/session/steer", field: "disposition", success: "steer_accepted" };
/** OpenCode adds it to the turn. Kilo ends the turn after the running tool, and goes on in the next. */
const SECOND_PROMPT: Way = { method: "session/prompt", field: "stopReason", success: "end_turn" };

/** Passes messages into one session's turn. */
export class Steering {
  readonly #agent: ClientContext;
  readonly #way: Way;
  readonly #sessionId: string;
  readonly #messages = new HeldMessages();
  readonly #unanswered = new Set<Promise<unknown>>();

  /** There is none for an agent that has no such way. */
  static of(agent: ClientContext, hello: unknown, sessionId: string): Steering | undefined {
    const way = wayOf(hello);
    return way && new Steering(agent, way, sessionId);
  }

  private constructor(agent: ClientContext, way: Way, sessionId: string) {
    this.#agent = agent;
    this.#way = way;
    this.#sessionId = sessionId;
  }

  /** Resolves to whether the agent has taken the text. */
  hold(text: string): Promise<boolean> {
    return this.#messages.add(text);
  }

  /** Sends what is held. Call it only while the turn is sure to go on. */
  pass(): void {
    const batch = this.#messages.take();
    if (!batch) return;
    const { method, field, success, params } = this.#way;
    const prompt = [{ type: "text", text: batch.text }];
    const reply = this.#agent.request(method, { sessionId: this.#sessionId, prompt, ...params });
    const settle = (isTaken: boolean) => {
      this.#unanswered.delete(reply);
      batch.settle(isTaken);
    };
    this.#unanswered.add(reply);
    reply.then(
      (result) => settle(textAt(result, field) === success),
      () => settle(false),
    );
  }

  /** The work goes on while a second prompt is open, so the last reply tells how it has ended. */
  async lastReply(first: unknown): Promise<unknown> {
    let last = first;
    // The loop also reaches a prompt that is added while it waits.
    if (this.#way === SECOND_PROMPT) for (const reply of this.#unanswered) last = await reply;
    return last;
  }

  /** The reply to a message may come just after the turn's end, so it is waited for until the agent has gone. */
  async close(gone: Promise<unknown>): Promise<void> {
    await Promise.race([Promise.allSettled(this.#unanswered), Promise.allSettled([gone])]);
    this.#messages.close();
  }
}

function wayOf(hello: unknown): Way | undefined {
  if (valueAt(hello, "_meta", "steering", "supported") === true) return EXTENSION;
  if (textAt(hello, "agentCapabilities", "_meta", "reasonix.io", "sessionSteer", "method") === REASONIX.method)
    return REASONIX;
  return ["OpenCode", "Kilo"].includes(textAt(hello, "agentInfo", "name") ?? "") ? SECOND_PROMPT : undefined;
}
