// The checks that tell an event from nonsense.
export type Check = (value: unknown) => boolean;
export type Shape = Record<string, Check>;

export const text: Check = (value) => typeof value === "string";
export const id: Check = (value) => typeof value === "string" && /^[1-9]\d{0,14}$/.test(value);
export const maybe = (check: Check) => (value: unknown) => value === undefined || value === null || check(value);
export const optional = (check: Check) => (value: unknown) => value === undefined || check(value);
export const oneOf = (values: readonly unknown[]) => (value: unknown) => values.includes(value);
export const listOf = (check: Check) => (value: unknown) => Array.isArray(value) && value.every(check);
export const shaped = (shape: Shape) => (value: unknown) => {
  if (typeof value !== "object" || value === null) return false;
  for (const field in shape) if (!shape[field]?.((value as Record<string, unknown>)[field])) return false;
  return true;
};

const count: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0;
const isLongText = shaped({ start: text, seq: count, offset: count, event: count });
/** A text, or the start and the address of one that stays in the journal. */
export const keptText: Check = (value) => text(value) || isLongText(value);

export const NOTICE: Shape = { task: id, seq: Number.isSafeInteger, to: maybe(text) };
