import fc from "fast-check";
import { expect } from "vitest";
import { isBridgeError } from "../../src/base/errors.ts";
import { LaunchSummary } from "../../src/runs/process/launch-summary.ts";
import { SEED } from "../support/random.js";

/** To explore, set TEST_SEED, and FUZZ_TIMES for so many times the usual cases. */
const TIMES = Number(process.env.FUZZ_TIMES ?? 1);

/** `examples` are cases that once failed, and that so few runs would miss. */
export function forAll(cases, arbitraries, check, examples = []) {
  const property = fc.asyncProperty(...arbitraries, async (...values) => void (await check(...values)));
  return fc.assert(property, { seed: SEED, numRuns: cases * TIMES, examples });
}

/** Text from a language's own pieces, which gets further into its parser than random letters do. */
export function soup(pieces, maxLength = 30) {
  const piece = fc.oneof(
    { weight: 9, arbitrary: fc.constantFrom(...pieces) },
    { weight: 1, arbitrary: fc.string({ unit: "binary", maxLength: 3 }) },
  );
  return fc.array(piece, { maxLength, size: "max" }).map((parts) => parts.join(""));
}

const place = fc.noBias(fc.nat(1_000_000));

/** The same text or bytes, cut at random places. */
export const cuts = fc.array(place, { maxLength: 8 }).map((places) => (whole) => {
  const ends = [0, ...places.map((at) => at % (whole.length + 1)).sort((a, b) => a - b), whole.length];
  return ends.slice(1).map((end, index) => whole.slice(ends[index], end));
});

/** One of the texts, with a few stretches replaced. */
export function garbled(texts, pieces) {
  const edits = fc.array(fc.tuple(place, fc.nat(12), soup(pieces, 2)), { minLength: 1, maxLength: 3 });
  const apply = (text, [at, length, put]) =>
    text.slice(0, at % text.length) + put + text.slice((at % text.length) + length);
  return fc.tuple(fc.constantFrom(...texts), edits).map(([text, some]) => some.reduce(apply, text));
}

const ODD_VALUES = [
  ...[undefined, null, true, 0, -1, 1.5, 1e21, "", " ", "1", "x", "__proto__", "constructor", "\ud800"],
  ...[[], [null], [[]], ["x"], {}, { toString: 1 }],
];

/** One of the JSON values, with a few of its parts left out, or replaced by odd values or by others of its parts. */
export function mutated(samples) {
  const edits = fc.array(
    fc.tuple(
      place,
      fc.oneof(
        fc.constantFrom(...ODD_VALUES).map((odd) => ({ odd })),
        place,
      ),
    ),
    {
      minLength: 1,
      maxLength: 3,
    },
  );
  return fc.tuple(fc.constantFrom(...samples), edits).map(([sample, some]) => {
    const copy = structuredClone(sample);
    for (const [at, put] of some) {
      const slots = slotsIn(copy);
      const [[owner, key], [source, sourceKey]] = [at, Number(put) || 0].map((index) => slots[index % slots.length]);
      owner[key] = structuredClone(typeof put === "number" ? source[sourceKey] : put.odd);
    }
    return JSON.parse(JSON.stringify(copy));
  });
}

function slotsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return Object.keys(value).flatMap((key) => [[value, key], ...slotsIn(value[key])]);
}

/** Gives `{ value }`, or the `refusal` if that is one of ours. Any other error fails the test. */
export async function attempt(parse) {
  try {
    return { value: await parse() };
  } catch (error) {
    if (!isBridgeError(error)) throw error;
    return { refusal: error };
  }
}

const TEXTS = ["sessionId", "model", "text", "id", "name", "output", "message"];
const FIGURES = ["tokens", "window", "retryAfterMs"];

/** A run can add a launcher's events up, and their fields are of the right types. */
export function expectSoundEvents(events) {
  const account = new LaunchSummary();
  for (const event of events) {
    account.take(event);
    const figures = [...FIGURES.map((field) => event[field]), ...Object.values(account.usage)];
    expect(TEXTS.filter((field) => event[field] !== undefined && typeof event[field] !== "string")).toEqual([]);
    expect(figures.filter((figure) => figure !== undefined && !Number.isFinite(figure))).toEqual([]);
  }
}
