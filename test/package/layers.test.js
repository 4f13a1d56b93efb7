import { join } from "node:path";
import { expect } from "vitest";
import { breachesIn } from "../../scripts/layers/breaches.js";
import { test } from "../support/fixtures.js";

const RULES = { MAY_IMPORT: { low: "", high: "low" }, WITHOUT_NODE: ["low"], MAX_FILES: 2, PLATFORM: "os" };

function breachesOf(box, files, rules = RULES) {
  for (const [path, text] of Object.entries(files)) box.write(join("src", path), text);
  return breachesIn(join(box.root, "src"), rules);
}

test("what the rules list passes, from subfolders too, and a comment or a string is no import", ({ box }) => {
  const files = {
    "high/inner/a.ts": 'import "../../low/inner/b.ts"; import "../c.ts"; import "node:fs";',
    "low/inner/b.ts": `// import "../../high/c.ts";\nconst text = 'import "node:fs"'; import "zod";`,
  };
  expect(breachesOf(box, files)).toEqual([]);
});

test.for([
  'import { b } from "../high/b.ts";',
  'import type { B } from "../high/b.ts";',
  'export { b } from "../high/b.ts";',
  'export * from "../high/b.ts";',
  'const a = <p onClick={() => import("../high/b.ts")} />;',
  'type A = import("../high/b.ts").B;',
  'const a = require("../high/b.ts");',
])("a folder may not import one that it does not list: %s", (text, { box }) => {
  expect(breachesOf(box, { "low/a.tsx": text })).toEqual([
    "low/a.tsx imports high/b.ts, but low/ may not import high/.",
  ]);
});

test.for([
  ['process.platform === "x";', "process.platform"],
  ["const { platform } = process;", "process.platform"],
  ['import { release } from "node:os";', "the system's release"],
  ['SYSTEM === "darwin";', '"darwin"'],
  ["read(`/proc/self/stat`);", "/proc/"],
  ['spawn("/bin/ps");', "/bin/ps"],
])("only one folder may tell systems apart, and all that use Node may ask it: %s", ([text, sign], { box }) => {
  expect(breachesOf(box, { "os/a.ts": text, "high/b.ts": `import "../os/a.ts"; ${text}` })).toEqual([
    `high/b.ts uses ${sign}. Ask os/ for a named fact or action instead.`,
  ]);
});

test("a new folder may import nothing, and nothing may import it", ({ box }) => {
  expect(breachesOf(box, { "new/a.ts": 'import "../low/b.ts";', "high/c.ts": 'import "../new/a.ts";' })).toEqual([
    "high/c.ts imports new/a.ts, but high/ may not import new/.",
    "new/a.ts imports low/b.ts, but new/ may not import low/.",
  ]);
});

test.for([
  ["two subfolders", { "high/a/a.ts": 'import "../b/x.ts";', "high/b/b.ts": 'import type { Y } from "../a/y.ts";' }],
  ["a folder and its subfolder", { "high/a.ts": 'import("./b/x.ts");', "high/b/b.ts": 'import "../y.ts";' }],
  [
    "three folders in a ring",
    {
      "high/a/a.ts": 'import "../b/x.ts";',
      "high/b/b.ts": 'import "../c/x.ts";',
      "high/c/c.ts": 'import "../a/x.ts";',
    },
  ],
])("%s may not import each other", ([, files], { box }) => {
  const breaches = breachesOf(box, files);
  expect(breaches).toEqual([expect.stringMatching(/^Folders import each other/)]);
  for (const path of Object.keys(files)) expect(breaches[0]).toContain(`${path} imports`);
});

test("two layers may not import each other through different subfolders, even if the rules list both", ({ box }) => {
  const files = { "high/a/a.ts": 'import "../../low/a/x.ts";', "low/b/b.ts": 'import "../../high/b/x.ts";' };
  const rules = { ...RULES, MAY_IMPORT: { low: "high", high: "low" } };
  expect(breachesOf(box, files, rules)).toEqual([expect.stringMatching(/^Folders import each other/)]);
});

test.for(["node:fs", "path"])("a pure folder may not import %s", (name, { box }) => {
  expect(breachesOf(box, { "low/inner/a.ts": `import type { A } from "${name}";` })).toEqual([
    `low/inner/a.ts imports ${name}, but low/ may import nothing from Node.`,
  ]);
});

test("a folder may not hold too many files, whatever their kind, and its subfolders count apart", ({ box }) => {
  const files = ["low/a.ts", "low/b.ts", "low/c.css", "high/a.ts", "high/b.ts", "high/inner/c.ts"];
  expect(breachesOf(box, Object.fromEntries(files.map((path) => [path, ""])))).toEqual([
    "low/ holds 3 files, and may hold 2.",
  ]);
});
