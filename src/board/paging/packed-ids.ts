// Every command parses the labels of all sections, and on a very large board nearly all of that would be ids.
import type { Contents } from "../model/task-table.ts";

/** Fewer ids than this are parsed in less time than it takes to unpack them. */
const MIN_PACKED = 512;

/** The same label, whose JSON has `packed` in the place of `ids` and `after` if there are many. */
export function withPackedIds<Label extends Contents>(label: Label): Label {
  const { ids, after, ...rest } = label;
  if (ids.length < MIN_PACKED) return label;
  const span = { count: ids.length, first: ids[0], last: ids.at(-1) };
  const packed = { ...span, ids: gapsOf(ids), after: after && gapsOf(after.toSorted((a, b) => a - b)) };
  return unpackOnUse({ ...rest, packed } as Label);
}

/** Gives a label that was parsed its `ids` and `after` again, in place. */
export function unpackOnUse<Label extends Contents>(label: Label): Label {
  const { packed } = label;
  if (!packed) return label;
  let ids: number[] | undefined;
  let after: number[] | undefined;
  return Object.defineProperties(label, {
    ids: { get: () => (ids ??= idsIn(packed.ids)), configurable: true },
    after: { get: () => (after ??= packed.after ? idsIn(packed.after) : undefined), configurable: true },
  });
}

function gapsOf(ids: number[]): string {
  return ids.map((id, index) => id - (ids[index - 1] ?? 0)).join();
}

function idsIn(gaps: string): number[] {
  const ids = JSON.parse(`[${gaps}]`) as number[];
  for (let at = 1; at < ids.length; at++) ids[at] = (ids[at] as number) + (ids[at - 1] as number);
  return ids;
}
