import { limitGarbage } from "../system/garbage.ts";
import { Spool } from "./spool.ts";

/** Values that are put away until they are needed. Each comes back as a copy, by way of JSON. */
export class Stash<Value> {
  readonly #spool = new Spool();
  readonly #starts: number[] = [];

  /** Returns the slot by which to get it. */
  put(value: Value): number {
    limitGarbage();
    const start = this.#spool.size;
    this.#spool.add(JSON.stringify(value));
    return this.#starts.push(start) - 1;
  }

  get(slot: number): Value {
    limitGarbage();
    const start = this.#starts[slot] as number;
    return JSON.parse(this.#spool.bytes(start, start + this.sizeOf(slot)).toString());
  }

  /** In bytes of JSON. */
  sizeOf(slot: number): number {
    return (this.#starts[slot + 1] ?? this.#spool.size) - (this.#starts[slot] as number);
  }
}
