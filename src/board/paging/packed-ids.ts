// Every command parses the labels of all sections, and on a very large board nearly all of that would be ids.
import { type Contents, PACKED_RADIX } from "../model/task-table.ts";

/** Fewer ids than this are parsed in less time than it takes to unpack them. */
const MIN_PACKED = 512;

/** The same label, whose JSON has `packed` in the place of `ids` and `after` if there are many. */
export function withPackedIds<Label extends Contents>(label: Label): Label {
  const { ids, after, ...rest } = label;
  if (ids.length < MIN_PACKED) return label;
  const highest = ids.concat(after ?? []).reduce((a, b) => Math.max(a, b));
  const width = highest.toString(PACKED_RADIX).length;
  const pack = (list: number[]) => list.map((id) => id.toString(PACKED_RADIX).padStart(width, "0")).join("");
  const packed = { width, last: ids.at(-1), ids: pack(ids), after: after && pack(after) };
  return unpackOnUse({ ...rest, packed } as Label);
}

/** Gives a label that was parsed its `ids` and `after` again, in place. */
export function unpackOnUse<Label extends Contents>(label: Label): Label {
  const { packed } = label;
  if (!packed) return label;
  const lazily = (text: string | undefined) => {
    let ids: number[] | undefined;
    const get = () => {
      if (text) ids ??= unpack(text, packed.width);
      return ids;
    };
    return { get, configurable: true };
  };
  return Object.defineProperties(label, { ids: lazily(packed.ids), after: lazily(packed.after) });
}

function unpack(text: string, width: number): number[] {
  const ids: number[] = [];
  for (let at = 0; at < text.length; at += width) ids.push(Number.parseInt(text.slice(at, at + width), PACKED_RADIX));
  return ids;
}
