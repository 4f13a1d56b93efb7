import { readFileSync, writeFileSync } from "node:fs";
import { expect } from "vitest";
import { test } from "../support/fixtures.js";
import { surfaceOf } from "./surface.js";

const LISTING = new URL("surface.txt", import.meta.url);

test("no command, flag, tool, route, field or export that has been released is gone", async ({ box }) => {
  const released = readFileSync(LISTING, "utf8").split(/\r?\n/).filter(Boolean);
  const current = await surfaceOf(box);
  expect(released.filter((line) => !current.includes(line))).toEqual([]);

  if (process.env.GROW_SURFACE) return writeFileSync(LISTING, `${current.join("\n")}\n`);
  const added = current.filter((line) => !released.includes(line));
  expect(added, "These names will be permanent. To list them, run this test with GROW_SURFACE=1").toEqual([]);
});
