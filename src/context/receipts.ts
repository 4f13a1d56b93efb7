// The rule of receipts: that somebody was told of a thing, has seen it or has acknowledged it is recorded only for what
// was written out or returned, and only after that. An operation leaves them here, and its face records them once the
// reply has gone. Whatever goes wrong in between, the item is still there to be told again.

import { noteFault } from "../base/faults.ts";
import type { BoardEvent } from "../board/model/events.ts";

const RECEIPTS: ReadonlySet<BoardEvent["type"]> = new Set([
  "session.told",
  "delivery.acknowledged",
  "agent.caught_up",
  "post.acknowledged",
  "constitution.read",
] as const);

export function isReceipt({ type }: BoardEvent): boolean {
  return RECEIPTS.has(type);
}

/** JSON and the library's objects hold every text whole, while plain text shortens them. */
export type ReplyForm = "text" | "data";

/** The receipts for one reply. */
export class Receipts {
  readonly #store: (events: BoardEvent[]) => Promise<unknown>;
  readonly #held: BoardEvent[] = [];
  readonly #cut: { id: string; seq?: number }[] = [];
  readonly #whenRead: (() => void)[] = [];
  /** Set by an operation whose caller has to know that its receipt does not count. */
  onUnrecorded = (error: unknown): void => noteFault("recording a receipt", error);

  constructor(store: (events: BoardEvent[]) => Promise<unknown>) {
    this.#store = store;
  }

  hold(events: BoardEvent[]): void {
    this.#held.push(...events);
  }

  /** For a receipt that is kept outside the journal, and counts only for text, which a person may have read. */
  oncePrinted(note: () => void): void {
    this.#whenRead.push(note);
  }

  /** Says that the reply's text lacks some of a post, or of the notice that the commit `seq` raised on a task. */
  cutFromText(id: string, seq?: number): void {
    this.#cut.push({ id, seq });
  }

  /** Only for a reply that has been written out or returned. Resolves to whether the board now has the receipts. */
  async record(form: ReplyForm): Promise<boolean> {
    const isCut = (event: BoardEvent) =>
      event.type === "delivery.acknowledged" &&
      this.#cut.some(({ id, seq = event.seq }) => id === event.task && seq === event.seq);
    const events = this.#held.splice(0).filter((event) => form === "data" || !isCut(event));
    try {
      if (form === "text") for (const note of this.#whenRead.splice(0)) note();
      if (events.length > 0) await this.#store(events);
      return true;
    } catch (error) {
      this.onUnrecorded(error);
      return false;
    }
  }
}
