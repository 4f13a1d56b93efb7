/** What a map has under a key that may be absent. */
export function lookUp<Value>(map: { get(key: string): Value | undefined }, key?: string | null): Value | undefined {
  return key === undefined || key === null ? undefined : map.get(key);
}
