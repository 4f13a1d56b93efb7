import { useLayoutEffect } from "preact/hooks";
import { Cell, useCell } from "./cell.ts";
import type { Binding } from "./drafts.ts";

/** The fragment without its query, such as `#/tasks/12`. */
export const route = new Cell("");
/** What follows the `?`. A change to it keeps the view, and so the focus. */
const query = new Cell("");

let guard: { question: string; onLeave(): void } | undefined;

export function startRouting(): void {
  function follow(): void {
    const [path = "", rest = ""] = location.hash.split(/\?(.*)/s);
    if (path !== route.value) {
      if (guard && !confirm(guard.question)) {
        history.pushState(null, "", address());
        return;
      }
      guard?.onLeave();
    }
    query.set(rest);
    route.set(path);
  }
  follow();
  addEventListener("hashchange", follow);
  addEventListener("beforeunload", (event) => guard && event.preventDefault());
}

function address(): string {
  return `${route.value || "#/"}${query.value && "?"}${query.value}`;
}

/** A view's filter, which is kept in the address, so that a reload and the way back bring it along. */
export function useFilter(name: string): Binding & { set(value: string): void } {
  const value = new URLSearchParams(useCell(query)).get(name) ?? "";
  function set(value: string): void {
    const parameters = new URLSearchParams(query.value);
    if (value) parameters.set(name, value);
    else parameters.delete(name);
    query.set(parameters.toString());
    history.replaceState(null, "", address());
  }
  return { name, value, set, onInput: ({ currentTarget }) => set(currentTarget.value) };
}

export function link(...segments: string[]): string {
  return `#/${segments.map(encodeURIComponent).join("/")}`;
}

/** After something has been sent or saved, so nothing is left to guard. */
export function go(...segments: string[]): void {
  guard = undefined;
  location.hash = link(...segments);
}

export function segmentsOf(hash: string): string[] {
  try {
    return hash.split("/").slice(1).map(decodeURIComponent);
  } catch {
    return [hash];
  }
}

/** While there is a question, leaving the view or the page asks it. */
export function useLeaveGuard(question: string | false, onLeave: () => void): void {
  useLayoutEffect(() => {
    const own = question ? { question, onLeave } : undefined;
    guard = own;
    return () => {
      if (guard === own) guard = undefined;
    };
  }, [question, onLeave]);
}
