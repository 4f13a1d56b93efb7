import { existsSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { openRepository } from "../../src/worktree/repository.ts";
import { collect } from "../../src/worktree/trees/collect.ts";
import { readCheckout } from "../../src/worktree/trees/read-files.ts";
import { openTrees } from "../../src/worktree/trees/store.ts";
import { test as base } from "./repository.js";

const test = base.extend({
  record: async ({ box, shop }, use) => {
    const repository = await openRepository(shop.commit({ "src/a": "0" }).root, box.env);
    const trees = await openTrees(box.folder("state"), repository);
    const read = async (text) => shop.write({ "src/a": text }) && (await readCheckout(trees, repository)).tree;
    await use({ trees, read, objects: join(trees.folder, "objects") });
  },
});

test("old trees go unless they are named or in an index, also one that a task's git has locked", async ({ record }) => {
  const { trees, read, objects } = record;
  const [unneeded, named, indexed] = [await read("1"), await read("22"), await read("333")];
  for (const name of readdirSync(objects, { recursive: true })) utimesSync(join(objects, name), 1, 1);
  const indexes = readdirSync(join(trees.folder, "indexes")).map((name) => join(trees.folder, "indexes", name));
  writeFileSync(`${indexes[0]}.lock`, "");
  await collect(trees, { ids: [named, "f".repeat(40)], indexes }, 2);
  expect(await trees.git(["cat-file", "blob", `${named}:src/a`])).toBe("22");
  expect(await trees.git(["cat-file", "blob", `${indexed}:src/a`])).toBe("333");
  await expect(trees.git(["ls-tree", unneeded])).rejects.toThrow("git ls-tree failed");
  expect(existsSync(`${indexes[0]}.lock`)).toBe(true);
});

test("collecting removes no folder that another git may be about to write into", async ({ record }) => {
  const { trees, read, objects } = record;
  await collect(trees, { ids: [await read("1")], indexes: [] }, 2);
  expect(readdirSync(objects).filter((name) => name.length === 2)).toHaveLength(256);
});

test("a tree that git could not put in place is a failure, whatever git's exit code", async ({ shop, record }) => {
  const subtree = shop.git("rev-parse", "HEAD:src").trim();
  writeFileSync(join(record.objects, subtree.slice(0, 2)), "in the way");
  await expect(record.read("0")).rejects.toThrow("git write-tree failed: error: unable to write file");
});
