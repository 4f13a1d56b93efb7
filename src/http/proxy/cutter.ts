/** Passes on a text that comes in pieces, up to its first stop sequence or its limit. */
export class Cutter {
  /** Set once nothing more will pass. */
  cut: { ending: "length" | "stop"; stop?: string } | undefined;
  readonly #stops: string[];
  #room: number;
  #held = "";

  constructor(stops: string[], maxBytes = Number.POSITIVE_INFINITY) {
    this.#stops = stops;
    this.#room = maxBytes;
  }

  /** Returns what may go out now. An end that could be the start of a stop sequence waits, unless it is the last. */
  take(piece: string, isLast = false): string {
    if (this.cut) return "";
    const text = this.#held + piece;
    const [first] = this.#stops
      .map((stop) => ({ stop, at: text.indexOf(stop) }))
      .filter(({ at }) => at !== -1)
      .sort((a, b) => a.at - b.at);
    if (first) this.cut = { ending: "stop", stop: first.stop };
    const end = first?.at ?? (isLast ? text.length : this.#safeEnd(text));
    this.#held = text.slice(end);
    return this.#withinLimit(text.slice(0, end));
  }

  #safeEnd(text: string): number {
    const longest = Math.max(0, ...this.#stops.map(({ length }) => length));
    let end = Math.max(0, text.length - longest);
    while (end < text.length && !this.#stops.some((stop) => stop.startsWith(text.slice(end)))) end++;
    return end;
  }

  #withinLimit(text: string): string {
    const room = this.#room;
    this.#room -= Buffer.byteLength(text);
    if (this.#room >= 0) return text;
    this.cut = { ending: "length" };
    return text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(room)).read);
  }
}
