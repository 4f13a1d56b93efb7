import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect } from "vitest";
import { MAX_NEEDLE_CHARACTERS, Needle } from "../../src/secrets/needle.ts";
import { eraseFromFile, Tally } from "../../src/store/erase/files.ts";
import { sortOut } from "../../src/store/erase/json-strings.ts";
import { blank } from "../../src/store/journal/erasing.ts";
import { test } from "../support/fixtures.js";

function erased(json, text, mayErase = () => true) {
  const bytes = Buffer.from(json);
  const raw = bytes.toString("latin1");
  return blank(bytes, sortOut(raw, new Needle(text).findIn(raw), mayErase).erasable).toString();
}

test("whatever the text and its neighbours, it goes, the JSON stays valid, and no byte moves", () => {
  const odd = fc.string({ unit: fc.constantFrom(...'nu0"\\/ \n\t\x01é漢😀…>{]:'), maxLength: 12 });
  const property = fc.property(odd, odd, odd, fc.nat(2), (before, middle, after, quotings) => {
    const secret = `n${middle}secret${middle}\\`;
    let body = before + secret + after;
    for (let times = 0; times < quotings; times++) body = JSON.stringify({ body });
    const json = JSON.stringify({ id: secret, events: [{ body }], last: 1 });
    const result = erased(json, secret, (fields) => fields.join() === "events,body");
    expect(Buffer.byteLength(result)).toBe(Buffer.byteLength(json));
    expect(JSON.parse(result)).toEqual({
      id: secret,
      events: [{ body: expect.not.stringContaining("secret") }],
      last: 1,
    });
  });
  fc.assert(property, { seed: 3, numRuns: 3000 });
});

test("it is found when quoted, on one line, cut short, or split between a run's events", () => {
  const secret = "first-line\nsecond-liné";
  for (const [json, expected] of [
    [String.raw`["> first-line\r\n> second-lin\u00e9."]`, `["> ${"X".repeat(32)}."]`],
    ['["first-line sec…", "first…", "first-line second"]', '["XXXXXXXXXXXXXX…", "first…", "first-line second"]'],
    [
      '{"type":"text","text":"first-line "}\n{"type":"text","text":"second-liné"}',
      '{"type":"text","text":"XXXXXXXXXXX"}\n{"type":"text","text":"XXXXXXXXXXXX"}',
    ],
  ]) {
    expect(erased(json, secret)).toBe(expected);
  }
});

test("the longest text is found in a large file, wherever that is cut for reading", ({ box }) => {
  const secret = Array.from({ length: MAX_NEEDLE_CHARACTERS / 8 }, (_, index) => `k${100_000 + index}`).join("-");
  const gap = ".".repeat(1024 * 1024 - secret.length - 500);
  const path = box.write("output.log", (gap + secret).repeat(17).slice(secret.length / 2));
  eraseFromFile(path, new Needle(secret), new Tally());
  expect(new Set(readFileSync(path, "latin1").match(/[^.]+/g))).toEqual(new Set(["X".repeat(secret.length)]));
});
