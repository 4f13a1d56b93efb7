/**
 * Messages for a run, held until its agent calls a tool. The turn is then sure to go on, so a message can neither be
 * left unread nor start another turn.
 */
export class HeldMessages {
  #waiting: string[] = [];
  #settlers: ((isTaken: boolean) => void)[] = [];
  readonly #unsettled = new Set<(isTaken: boolean) => void>();
  #isClosed = false;

  /** Resolves to whether the host took the text. */
  add(text: string): Promise<boolean> {
    if (this.#isClosed) return Promise.resolve(false);
    return new Promise((resolve) => {
      this.#waiting.push(text);
      this.#settlers.push(resolve);
      this.#unsettled.add(resolve);
    });
  }

  /** All that waits, as one text. */
  take(): { text: string; settle(isTaken: boolean): void } | undefined {
    if (this.#waiting.length === 0) return undefined;
    const settlers = this.#settlers.splice(0);
    return {
      text: this.#waiting.splice(0).join("\n\n"),
      settle: (isTaken) => {
        for (const settle of settlers) if (this.#unsettled.delete(settle)) settle(isTaken);
      },
    };
  }

  /** What the host has not taken by now, it never will. */
  close(): void {
    this.#isClosed = true;
    this.#waiting = [];
    this.#settlers = [];
    for (const settle of this.#unsettled) settle(false);
    this.#unsettled.clear();
  }
}
