// What has been typed and not yet sent. It lives outside the components, since a live update may remove any of them.
import { Cell, useCell } from "./cell.ts";

const drafts = new Map<string, Cell<Record<string, string>>>();

/** Is set anew whenever any draft changes. */
const edits = new Cell({});

function draftOf(key: string): Cell<Record<string, string>> {
  const known = drafts.get(key);
  if (known) return known;
  const draft = new Cell<Record<string, string>>({});
  draft.listen(() => edits.set({}));
  drafts.set(key, draft);
  return draft;
}

export function draftKeys(prefix: string): string[] {
  return [...drafts.keys()].filter((key) => key.startsWith(prefix));
}

/** Lets the drafts whose keys begin with `prefix` outlast a reload. */
export function keepDrafts(prefix: string, stored: Cell<string>): void {
  const saved: [string, Record<string, string>][] = JSON.parse(stored.value || "[]");
  for (const [key, values] of saved) draftOf(key).set({ ...values, ...draftOf(key).value });
  const save = () => stored.set(JSON.stringify(draftKeys(prefix).map((key) => [key, draftOf(key).value])));
  save();
  edits.listen(save);
}

export function typedIn(key: string, field: string): string {
  return drafts.get(key)?.value[field] ?? "";
}

export interface Binding {
  name: string;
  value: string;
  onInput(event: { currentTarget: { value: string } }): void;
}

interface Draft<Name extends string> {
  values: Record<Name, string>;
  /** The attributes that tie a control to a field. */
  bind(name: Name): Binding;
  set(name: Name, value: string): void;
  clear(): void;
}

export function useDraft<Name extends string>(key: string, defaults: Record<Name, string>): Draft<Name> {
  const draft = draftOf(key);
  const values = { ...defaults, ...useCell(draft) };
  const set = (name: Name, value: string) => draft.set({ ...draft.value, [name]: value });
  return {
    values,
    set,
    bind: (name) => ({ name, value: values[name], onInput: ({ currentTarget }) => set(name, currentTarget.value) }),
    clear: () => draft.set({}),
  };
}

export function linesOf(text: string): string[] {
  return text.split("\n").flatMap((line) => line.trim() || []);
}

/** For a request, which leaves out what is not filled in. */
export function unlessEmpty<Value extends string | string[]>(value: Value): Value | undefined {
  return (typeof value === "string" ? value.trim() : value).length > 0 ? value : undefined;
}

export function numberOf(text: string): number | undefined {
  return text.trim() ? Number(text) : undefined;
}

export function wordsOf(text: string): string[] {
  return text.split(/[\s,]+/).filter(Boolean);
}

export function idsOf(text: string): string[] {
  return text.split(/[\s,#]+/).filter(Boolean);
}
