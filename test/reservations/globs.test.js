import picomatch from "picomatch";
import { expect, test } from "vitest";
import { globsOverlap, parseGlob } from "../../src/base/globs.ts";

const overlap = (a, b) => globsOverlap(parseGlob(a), parseGlob(b));

test.for([
  ["src/**", "src/.env", true],
  ["src/**", "src2/a.ts", false],
  ["src/*.ts", "src/api/a.ts", false],
  ["src/**/*.ts", "**/cart.*", true],
  ["**/*.ts", "**/*.css", false],
  ["**/*.ts", "README.md", false],
  ["src/*/**", "src/a.ts", false],
  ["src/new", "src/new/deep/*.ts", true],
  ["src/new", "src/newer", false],
  ["packages/*/src", "packages/ui/src/a.ts", true],
  ["app/[id]/page.tsx", "app/i/page.tsx", false],
  ["app/[id]/**", "app/[id]/page.tsx", true],
  ["app/(shop)/**", "app/(shop)/x.ts", true],
  ["!src/a.ts", "src/b.ts", false],
  ["caf\u00e9/?.md", "cafe\u0301/😀.md", true],
  [`${"*a".repeat(500)}b`, "a".repeat(1000), false],
  [`${"**/a/".repeat(200)}b`, `${"a/".repeat(500)}c`, false],
])("case %#: two globs overlap or not, in either order", ([a, b, expected]) => {
  expect([overlap(a, b), overlap(b, a)]).toEqual([expected, expected]);
});

test("two globs overlap exactly when picomatch finds a file that fits both", () => {
  const joined = (starts, ends) => starts.flatMap((start) => ends.map((end) => `${start}/${end}`));
  const names = ["a", "b", "ab", "ba", "bb"];
  const two = joined(names, names);
  const files = [...names, ...two, ...joined(two, names), ...joined(two, two)];
  // Each ends in a wildcard, as a plain last name also stands for a folder.
  const last = ["*", "a*", "b*", "*a", "?b", "?"];
  const folders = ["a", "b*", "**"];
  const globs = [...last, ...joined(folders, [...last, "**"]), ...joined(["**/a", "a/**", "*/b"], last)];
  const matched = new Map(globs.map((glob) => [glob, new Set(files.filter(matcherOf(glob)))]));
  for (const [a, ofA] of matched) {
    for (const [b, ofB] of matched) {
      const isShared = [...ofA].some((file) => ofB.has(file));
      expect(overlap(a, b), `${a} and ${b}`).toBe(isShared);
    }
  }
});

function matcherOf(glob) {
  const isMatch = picomatch(glob.replace(/\*\*$/, "**/*"));
  return (file) => isMatch(file);
}
