import { appendFileSync, existsSync, mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import { watchFile } from "../../src/system/watch.ts";
import { test } from "../support/fixtures.js";

test("a watch that began before its folder was made hears every later change, without its backstop", async ({
  box,
}) => {
  const file = join(box.data, "activity.jsonl");
  const watcher = await watchFile(file);
  mkdirSync(box.data);
  await watcher.changed();
  await hearsEveryChange(watcher, file);
});

test("a folder that is a symlink is watched like any other", async ({ box }) => {
  symlinkSync(box.folder("elsewhere"), box.data, "junction");
  const file = join(box.data, "activity.jsonl");
  await hearsEveryChange(await watchFile(file), file);
});

async function hearsEveryChange(watcher, file) {
  const { setTimeout: real } = globalThis;
  const timers = vi
    .spyOn(globalThis, "setTimeout")
    .mockImplementation((run, ms) => real(ms < 5000 ? run : () => {}, ms));
  for (const text of ["a", "ab", "abc"]) {
    real(() => appendFileSync(file, text.at(-1)), 100);
    while (!existsSync(file) || readFileSync(file, "utf8") !== text) await watcher.changed();
  }
  timers.mockRestore();
  await watcher.close();
  expect(readFileSync(file, "utf8")).toBe("abc");
}
