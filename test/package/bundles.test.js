import { isAscii } from "node:buffer";
import { readdirSync, readFileSync } from "node:fs";
import { Script } from "node:vm";
import { expect, test } from "vitest";

const DIST = new URL("../../dist/", import.meta.url);
const OWN = readdirSync(new URL("bytecode", DIST)).find((name) => name.includes(`-${process.version}-`));
const read = (name, encoding) => readFileSync(new URL(name, DIST), encoding);

test("every bundle is ASCII, since the program reads them as Latin-1", () => {
  const bundles = readdirSync(DIST).filter((name) => name.endsWith("js"));
  expect(bundles.length).toBeGreaterThan(1);
  expect(bundles.filter((name) => !isAscii(read(name)))).toEqual([]);
});

test.for(["cli-run.js", "hook-run.js"])("V8 accepts the bytecode of %s, and the rehearsal has added to it", (name) => {
  const cachedData = read(`bytecode/${OWN}/${name}.cache`);
  const unrehearsed = new Script(`${read(name, "latin1")} `).createCachedData();
  expect(cachedData.length).toBeGreaterThan(2 * unrehearsed.length);
  expect(new Script(read(name, "latin1"), { cachedData }).cachedDataRejected).toBe(false);
});
