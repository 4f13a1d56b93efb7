// What the person has marked and written in a review, and not yet sent. It outlasts a reload.
import { useLayoutEffect, useState } from "preact/hooks";
import type { Shape } from "../../results/named.ts";
import { Cell, storedCell } from "../data/cell.ts";
import { keepDrafts } from "../data/drafts.ts";
import { replyKey } from "../parts/composer.tsx";
import type { Place } from "./places.ts";

export interface Draft extends Place {
  path: string;
  round: number;
  /** The old side of a diff since a round has lines of its own. */
  since?: number;
  code: string;
  body: string;
}

interface Notes {
  /** By `keyOf`. */
  drafts: Record<string, Draft>;
  /** Each a file's path and version, so a mark does not hold for a file that has changed. */
  viewed: string[];
}

export type Notebook = Cell<Notes>;

const notebooks = new Map<string, Notebook>();

/** Another board may be served at the same address later, with the same ids. */
export function notebookOf({ id, createdAt }: Shape<"Task">): Notebook {
  const name = `review ${id} ${createdAt}`;
  const known = notebooks.get(name);
  if (known) return known;
  const stored = storedCell("sessionStorage", name);
  const notebook = new Cell<Notes>({ drafts: {}, viewed: [], ...JSON.parse(stored.value || "{}") });
  notebook.listen(() => stored.set(JSON.stringify(notebook.value)));
  // The note on the whole change is the task's reply, which its card and its page share.
  keepDrafts(replyKey(id), storedCell("sessionStorage", `${name} notes`));
  notebooks.set(name, notebook);
  return notebook;
}

/** Draws the component again only if this has changed, since hundreds of files follow one notebook. */
export function useNote<Value>(notebook: Notebook, read: (notes: Notes) => Value): Value {
  const value = read(notebook.value);
  const [, redraw] = useState<object>();
  useLayoutEffect(() => notebook.listen(() => read(notebook.value) !== value && redraw({})));
  return value;
}

export function keyOf({ round, since, side, number, path }: Omit<Draft, "code" | "body">): string {
  return JSON.stringify([round, since, side, number, path]);
}

export function keep(notebook: Notebook, draft: Draft): void {
  notebook.set({ ...notebook.value, drafts: { ...notebook.value.drafts, [keyOf(draft)]: draft } });
}

/** One that has been written on meanwhile stays. */
export function drop(notebook: Notebook, gone: Draft[]): void {
  const left = Object.entries(notebook.value.drafts).filter(([, draft]) => !gone.includes(draft));
  notebook.set({ ...notebook.value, drafts: Object.fromEntries(left) });
}

export function setViewed(notebook: Notebook, mark: string, isViewed: boolean): void {
  const others = notebook.value.viewed.filter((one) => one !== mark);
  notebook.set({ ...notebook.value, viewed: isViewed ? [...others, mark] : others });
}
