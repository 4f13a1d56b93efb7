import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { refusalOf, refusalToRead } from "../../hooks/runs/limits.mjs";
import { test } from "../support/fixtures.js";

const LIMITS = { level: "edit", tools: ["write", "bash"], toolPrefixes: ["extra_"], commands: ["npm test"] };

test("only the named tools and servers may be called", () => {
  const names = ["write", "extra_lookup", "task", "other_lookup"];
  expect(names.filter((name) => !refusalOf({ name }, LIMITS))).toEqual(["write", "extra_lookup"]);
});

test("an allowed command may have plain or quoted arguments, and nothing else", () => {
  const isAllowed = (command) => !refusalOf({ name: "bash", command }, LIMITS);
  const plain = ["npm test", "npm test -- -t 'a; $b' 2>&1", 'npm test "größe (2)\nlines"'];
  expect(plain.filter(isAllowed)).toEqual(plain);
  const endings = [
    "s",
    "; true",
    " && true",
    " | true",
    "\ntrue",
    " > a",
    " $(true)",
    ' "`true`"',
    " 'a",
    " \\'; true'",
  ];
  expect([...endings.map((ending) => `npm test${ending}`), "A=1 npm test", "> a", ""].filter(isAllowed)).toEqual([]);
});

test("a secret file can be neither read nor searched, by whatever path", ({ box }) => {
  const token = box.write(join(box.home, "settings", "token"), "the-token");
  symlinkSync(token, join(box.project, "link"));
  const isAllowed = (path) => !refusalToRead(path, { ...LIMITS, cwd: box.project, secretFiles: [token] });
  const others = [".", "new.txt", `${token}s`, join(box.home, "settings", "config.json"), join(box.home, "set")];
  expect(others.filter(isAllowed)).toEqual(others);
  expect([token, "link", box.home, "..", "/", "~/settings/token", `@${token}`].filter(isAllowed)).toEqual([]);
});

test("only files inside the working folder may be changed, wherever links lead", ({ box }) => {
  const cwd = join(box.root, "alias");
  symlinkSync(box.project, cwd);
  symlinkSync(box.folder("outside"), join(cwd, "out"));
  symlinkSync(join(box.root, "nothing"), join(cwd, "dangling"));
  const isAllowed = (path) => !refusalOf({ name: "write", paths: [path] }, { ...LIMITS, cwd });

  const inside = ["a.txt", "new/folder/..a", ".gitignore", join(box.project, "a"), join(cwd, "a")];
  expect(inside.filter(isAllowed)).toEqual(inside);
  const outside = ["../a", `${box.project}-2/a`, "out/a", "out/../a", "dangling", "~/a", "@/a", undefined];
  const hostsOwn = [".git/config", "sub/.GIT/hooks/a", ".pi/extensions/a.ts", "opencode.json"];
  expect([...outside, ...hostsOwn].filter(isAllowed)).toEqual([]);
});
