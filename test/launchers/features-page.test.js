import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { commandLauncher } from "../../src/hosts/launch/command.ts";
import { FEATURES } from "../../src/hosts/launch/launcher.ts";
import { LAUNCHERS } from "../../src/hosts/launchers.ts";
import { CHECKOUT } from "../support/scratch.js";

const read = (page) => readFileSync(join(CHECKOUT, "docs", page), "utf8");
const ALL = [...new Set(Object.values(LAUNCHERS)), commandLauncher({ modelArgs: [] })];

/** The features that the table with this second column lists, by agent. A row may name several agents. */
function tableOf(column) {
  const [table] = new RegExp(`^\\| Agent +\\| ${column} .*?\\n\\n`, "ms").exec(read("runs.md"));
  const rows = table.trim().split("\n").slice(2);
  return Object.fromEntries(
    rows.flatMap((row) => {
      const [, titles, features] = row.split("|").map((cell) => cell.trim());
      return titles.split(", ").map((title) => [title, features.match(/(?<=`)[a-z-]+(?=`)/g) ?? []]);
    }),
  );
}

function featuresOf(launchers, isListed) {
  return Object.fromEntries(
    launchers.map(({ title, lacks }) => [title, FEATURES.filter((name) => isListed(lacks[name]))]),
  );
}

test("the docs list what each launcher that was run declares that it lacks", () => {
  const verified = ALL.filter(({ isUnverified }) => !isUnverified);
  expect(tableOf("Lacks")).toEqual(featuresOf(verified, (gap) => gap));
});

test("the docs list what each launcher that was never run declares that it has", () => {
  const unverified = ALL.filter(({ isUnverified }) => isUnverified);
  expect(tableOf("Has only")).toEqual(featuresOf(unverified, (gap) => !gap));
});

test("the docs list the hosts that can be told to summarise a session", () => {
  const [table] = /^\| Host .*?\n\n/ms.exec(read("quota.md"));
  const [, , ...listed] = table.match(/(?<=^\| )[^|]+?(?= +\|)/gm);
  const hosts = ALL.filter((launcher) => launcher.compacts && launcher !== LAUNCHERS.exec);
  expect(listed).toEqual(hosts.map(({ title }) => title));
});
