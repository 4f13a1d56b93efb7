import { useLayoutEffect } from "preact/hooks";
import { Cell } from "./cell.ts";

/** The fragment, such as `#/tasks/12`. */
export const route = new Cell("");

let guard: { question: string; onLeave(): void } | undefined;

export function startRouting(): void {
  route.set(location.hash);
  addEventListener("hashchange", () => {
    if (location.hash === route.value) return;
    if (guard && !confirm(guard.question)) return history.pushState(null, "", route.value);
    guard?.onLeave();
    route.set(location.hash);
  });
  addEventListener("beforeunload", (event) => guard && event.preventDefault());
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
