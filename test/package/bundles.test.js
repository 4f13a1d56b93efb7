import { isAscii } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

test("every bundle is ASCII, since the program reads them as Latin-1", () => {
  const dist = new URL("../../dist/", import.meta.url);
  const bundles = readdirSync(dist).filter((name) => name.endsWith("js"));
  expect(bundles.length).toBeGreaterThan(1);
  expect(bundles.filter((name) => !isAscii(readFileSync(new URL(name, dist))))).toEqual([]);
});
