// Sandboxed agents can write the journal, so a line that parses may still be nonsense. Whatever these readers let through
// is printed and followed without another look. They work in place, on what has just been parsed.
import { noteFault } from "./faults.ts";

export const BAD = Symbol("bad");

export interface Reader<T> {
  (value: unknown): T | typeof BAD;
  /** Never set. It makes a reader fit exactly its own type, so that the compiler notices a value that a list lacks. */
  exactly?: (value: T) => T;
}

/** A reader for each field, so that a field which is added to a type does not compile until it has one. */
export type Shape<T> = { [Field in keyof Required<T>]: Reader<T[Field]> };

type ValueOf<Read> = Read extends Reader<infer Value> ? Value : never;
type Absent<Fields> = {
  [Field in keyof Fields]: undefined extends ValueOf<Fields[Field]> ? Field : never;
}[keyof Fields];

/** The reverse of `Shape`: the type that these readers let through. */
export type Described<Fields> = { [Field in keyof Omit<Fields, Absent<Fields>>]: ValueOf<Fields[Field]> } & {
  [Field in keyof Pick<Fields, Absent<Fields>>]?: ValueOf<Fields[Field]>;
};

export function where<T>(test: (value: unknown) => boolean): Reader<T> {
  return (value) => (test(value) ? (value as T) : BAD);
}

export function oneOf<const T>(values: readonly T[]): Reader<T> {
  return (value) => (values.includes(value as T) ? (value as T) : BAD);
}

/** A value of the wrong type is left out, so that it does not take its whole commit with it. */
export function maybe<T>(read: Reader<T>): Reader<T | undefined> {
  return orElse(read as Reader<T | undefined>, undefined);
}

export function orElse<T>(read: Reader<T>, fallback: NoInfer<T>): Reader<T> {
  return (value) => {
    if (value === undefined || value === null) return fallback;
    const result = read(value);
    if (result !== BAD) return result;
    noteFault("reading an event", new Error("one of its fields has the wrong type, and is left out"));
    return fallback;
  };
}

export function orNull<T>(read: Reader<T>): Reader<T | null> {
  return (value) => (value === undefined || value === null ? null : read(value));
}

export function listOf<T>(read: Reader<T>, least = 0, most = Number.POSITIVE_INFINITY): Reader<T[]> {
  return (value) =>
    Array.isArray(value) && value.length >= least && value.length <= most && value.every((item) => read(item) !== BAD)
      ? value
      : BAD;
}

/** Removes the fields that the shape does not have. A large shape comes as a function, so that only a command that reads it builds it. */
export function shaped<T>(shape: NoInfer<Shape<T> | (() => Shape<T>)>): Reader<T> {
  let built: Record<string, Reader<unknown>> | undefined;
  let needed: string[] | undefined;
  return (value) => {
    if (!isObject(value)) return BAD;
    built ??= (typeof shape === "function" ? shape() : shape) as Record<string, Reader<unknown>>;
    const readers = built;
    needed ??= Object.keys(readers).filter((field) => readers[field]?.(undefined) !== undefined);
    for (const field of needed) if (value[field] === undefined) value[field] = null;
    for (const field in value) {
      const read = Object.hasOwn(readers, field) ? readers[field]?.(value[field]) : undefined;
      if (read === BAD) return BAD;
      if (read === undefined) delete value[field];
      else if (read !== value[field]) value[field] = read;
    }
    return value as T;
  };
}

/** An object with any keys. */
export function recordOf<T>(read: Reader<T>): Reader<Record<string, T>> {
  return where((value) => isObject(value) && Object.values(value).every((item) => read(item) !== BAD));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** More than any real figure, and still a date if it is taken for seconds from now. */
const MAX_AMOUNT = 1e12;

export const text: Reader<string> = (value) => (typeof value === "string" ? value : BAD);
export const id = where<string>((value) => typeof value === "string" && /^[1-9]\d{0,14}$/.test(value));
export const count = where<number>((value) => Number.isSafeInteger(value) && (value as number) >= 0);
export const amount = where<number>((value) => typeof value === "number" && Math.abs(value) <= MAX_AMOUNT);
export const share = where<number>((value) => amount(value) !== BAD && (value as number) >= 0);
export const flag = where<boolean>((value) => typeof value === "boolean");
export const validTime = where<string>((value) => typeof value === "string" && !Number.isNaN(Date.parse(value)));
export const EPOCH = "1970-01-01T00:00:00.000Z";
export const time = orElse(validTime, EPOCH);

export const textOrNull = orNull(text);
export const texts = listOf(text);
export const maybeText = maybe(text);
export const maybeTexts = maybe(texts);
export const maybeTime = maybe(validTime);
export const maybeCount = maybe(count);
export const maybeAmount = maybe(amount);
export const maybeFlag = maybe(flag);
/** For a field that is either true or absent. */
export const onlyTrue: Reader<true | undefined> = (value) => (value === true ? true : undefined);
