import { existsSync, readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { referencePage } from "../../scripts/reference/page.js";
import { test } from "../support/fixtures.js";
import { CHECKOUT } from "../support/scratch.js";

const PAGES = ["README.md", "CONTRIBUTING.md", "CHANGELOG.md", ...["docs", "templates"].flatMap(pagesIn)].map(
  (name) => ({
    name,
    text: readFileSync(join(CHECKOUT, name), "utf8"),
  }),
);

function pagesIn(folder) {
  const names = readdirSync(join(CHECKOUT, folder), { recursive: true });
  return names.filter((name) => name.endsWith(".md")).map((name) => join(folder, name));
}

test("every command line in the docs uses commands and flags that exist", async ({ box }) => {
  const lines = PAGES.flatMap(({ text }) => [...text.matchAll(/(?:^|`|\$ )agentbridge ([a-z][a-z-]*)([^`\n]*)/gm)]);
  expect(lines.length).toBeGreaterThan(5);
  const overview = (await box.run("help --all")).stdout;
  const helps = new Map();
  for (const [line, command, rest] of lines) {
    expect(overview, line).toContain(`\n  ${command} `);
    if (!helps.has(command)) helps.set(command, (await box.run([command, "--help"])).stdout);
    for (const [flag] of rest.matchAll(/--[a-z-]+/g)) expect(helps.get(command), line).toContain(flag);
  }
});

test("the reference is what the tables of verbs give", () => {
  const page = readFileSync(join(CHECKOUT, "docs", "reference.md"), "utf8").replaceAll("\r\n", "\n");
  expect(page, "Run `node scripts/reference.js`").toBe(referencePage());
});

test("every link between the docs leads to a file", () => {
  for (const { name, text } of PAGES) {
    for (const [, target] of text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)) {
      expect(existsSync(join(CHECKOUT, dirname(name), target)), `${name}: ${target}`).toBe(true);
    }
  }
});
