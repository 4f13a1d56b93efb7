/** Keys and list positions, from the top of a parsed file. */
export type Path = (string | number)[];

export function isTable(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof Date);
}

export function isContainer(value: unknown): value is object {
  return isTable(value) || Array.isArray(value);
}

export function isEmpty(value: unknown): boolean {
  return isContainer(value) && Object.keys(value).length === 0;
}

export function valueAt(root: unknown, path: Path): unknown {
  return path.reduce(
    (inner, key) => (isContainer(inner) && Object.hasOwn(inner, key) ? Reflect.get(inner, key) : undefined),
    root,
  );
}

export function startsWith(path: Path, start: Path): boolean {
  return start.every((key, index) => path[index] === key);
}

/** Deep equality that ignores prototypes, on which the parsers differ. */
export function same(a: unknown, b: unknown): boolean {
  if (a instanceof Date && b instanceof Date) return a.getTime() === b.getTime();
  if (!isContainer(a) || !isContainer(b)) return Object.is(a, b);
  const keys = Object.keys(a);
  if (Array.isArray(a) !== Array.isArray(b) || keys.length !== Object.keys(b).length) return false;
  return keys.every((key) => same(valueAt(a, [key]), valueAt(b, [key])));
}

/** A copy with `value` at `path`, making the containers on the way. `undefined` removes what is there. */
export function withValue(root: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value;
  const inner = withValue(valueAt(root, [key]), rest, value);
  if (typeof key === "number") {
    return (Array.isArray(root) ? root : []).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]));
  }
  const { [key]: _, ...others } = isTable(root) ? root : {};
  return inner === undefined ? others : { ...others, [key]: inner };
}

export function stringsIn(value: unknown): string[] {
  if (isContainer(value)) return Object.values(value).flatMap(stringsIn);
  return typeof value === "string" ? [value] : [];
}
