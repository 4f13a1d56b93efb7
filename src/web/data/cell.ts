import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that components can follow. */
export class Cell<Value> {
  readonly #listeners = new Set<() => void>();
  #value: Value;

  constructor(value: Value) {
    this.#value = value;
  }

  get value(): Value {
    return this.#value;
  }

  set(value: Value): void {
    if (value === this.#value) return;
    this.#value = value;
    for (const listener of this.#listeners) listener();
  }

  listen(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }
}

export function useCell<Value>(cell: Cell<Value>): Value {
  const [, redraw] = useReducer<number, void>((draws) => draws + 1, 0);
  const { value } = cell;
  useLayoutEffect(() => {
    if (cell.value !== value) redraw();
    return cell.listen(redraw);
  }, [cell, value]);
  return value;
}

/** One that outlasts a reload, where the browser allows storage. Empty stands for unset. */
export function storedCell(storage: "localStorage" | "sessionStorage", name: string): Cell<string> {
  const key = `agentbridge.${name}`;
  const cell = new Cell(unlessDenied(() => window[storage].getItem(key)) ?? "");
  const keep = () => (cell.value ? window[storage].setItem(key, cell.value) : window[storage].removeItem(key));
  cell.listen(() => unlessDenied(keep));
  return cell;
}

function unlessDenied<Result>(access: () => Result): Result | undefined {
  try {
    return access();
  } catch {
    return undefined;
  }
}
