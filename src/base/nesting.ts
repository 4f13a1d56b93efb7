/** Parsers, validators and `JSON.stringify` all recurse, and run out of stack a few thousand levels down. */
export const MAX_NESTING = 100;
export const TOO_DEEP = `nested deeper than the limit of ${MAX_NESTING} levels`;

export function isTooDeep(value: unknown, levels = MAX_NESTING): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}
