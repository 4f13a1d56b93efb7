/** The messages that have been sent to a host in mid-turn, each until the host shows that it has taken it, or ends. */
export class Receipts {
  readonly #awaited = new Map<string | undefined, (isTaken: boolean) => void>();

  get isAnyAwaited(): boolean {
    return this.#awaited.size > 0;
  }

  /** `send` gets the id by which the host is to name the message. */
  expect(send: (id: string) => void): Promise<boolean> {
    // Every run loads this file, and an import of `node:crypto` would cost each of them milliseconds.
    const id = crypto.randomUUID();
    return new Promise((resolve) => {
      this.#awaited.set(id, resolve);
      send(id);
    });
  }

  settle(id: string | undefined, isTaken: boolean): void {
    this.#awaited.get(id)?.(isTaken);
    this.#awaited.delete(id);
  }

  giveUp(): void {
    for (const id of this.#awaited.keys()) this.settle(id, false);
  }
}
