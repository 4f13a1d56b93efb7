import { readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect } from "vitest";
import { inkPlugin } from "../../scripts/build/ink-plugin.js";
import { licenceNotices } from "../../scripts/build/licences.js";
import { refuseCopies } from "../../scripts/build/program.js";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

test.for([
  ["yoga-layout", "Permission is hereby granted"],
  ["es-toolkit", "derived from Lodash"],
  ["@fontsource-variable/inter", "SIL OPEN FONT LICENSE"],
  ["preact", "Permission is hereby granted"],
  ["lucide-preact", "Permission to use"],
  ["chart.js", "Permission is hereby granted"],
  ["@dagrejs/dagre", "Permission is hereby granted"],
])("the licence notices have the text of %s", ([name, words]) => {
  const notices = readFileSync(join(CHECKOUT, "dist", "LICENSES.txt"), "utf8").split(`\n${"-".repeat(80)}\n\n`);
  expect(notices.find((notice) => notice.startsWith(`${name} `))).toContain(words);
});

test("the build fails on a bundled package that has no licence text", ({ box }) => {
  box.write("node_modules/bare/package.json", '{ "name": "bare", "version": "1.0.0", "license": "MIT" }');
  expect(() => licenceNotices([box.write("node_modules/bare/index.js", "")])).toThrow("bare is bundled, but has no");
});

test("the build fails if a rewrite of ink matches nothing", async ({ box }) => {
  const entryPoints = [box.write("node_modules/ink/build/reconciler.js", "isDevelopment();")];
  const building = build({ entryPoints, write: false, logLevel: "silent", plugins: [inkPlugin] });
  await expect(building).rejects.toThrow(/reconciler.* has `isDev\(\)`/);
});

test("the build fails on a file that is in two bundles, unless its package is known to have no state", () => {
  const inBoth = (input) => () => refuseCopies(["a.js", "b.js"].map((file) => ({ file, inputs: [input] })));
  expect(inBoth("src/base/faults.ts")).toThrow("src/base/faults.ts is in a.js and b.js.");
  expect(inBoth("node_modules/zod/index.js")).toThrow("zod is in a.js and b.js.");
  expect(inBoth("node_modules/which/index.js")).not.toThrow();
});
