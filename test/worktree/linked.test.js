import { randomBytes } from "node:crypto";
import { chmodSync, existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { addWorktree, removeWorktree, worktreeChanges } from "../../src/worktree/linked.ts";
import { Checkout, test } from "./repository.js";

async function add({ box, root }, name = "copy") {
  const copy = new Checkout(box, join(box.root, "worktrees", name));
  const { base } = await addWorktree(root, copy.root, box.env);
  return Object.assign(copy, {
    base,
    changes: () => worktreeChanges(copy.root, base, box.env),
    remove: () => removeWorktree(root, copy.root, box.env),
  });
}

test.for(["false", "true"])(
  "a worktree's changes apply to the original, with autocrlf %s",
  async (crlf, { box, shop }) => {
    const lines = (...words) => words.map((word) => word + (crlf === "true" ? "\r\n" : "\n")).join("");
    shop.git("config", "core.autocrlf", crlf);
    shop.commit({ ".gitignore": "*.log\n", a: lines("a"), gone: lines("gone"), run: lines("run"), old: lines("old") });
    shop.write({ a: lines("a", "dirty"), untracked: lines("new"), "x.log": "ignored" });
    rmSync(shop.path("gone"));
    const before = shop.gitState();

    const copy = await add(shop);
    const { "x.log": ignored, ...visible } = shop.files();
    expect(copy.files()).toEqual(visible);
    expect(copy.git("status", "--porcelain", "--branch")).toBe("## HEAD (no branch)\n M a\n D gone\n?? untracked\n");
    expect(await copy.changes()).toEqual({ patch: Buffer.alloc(0), files: [], notInPatch: [] });

    copy.commit({ a: lines("a", "dirty", "committed") });
    copy.write({ "new dir/é.bin": Buffer.from([0, 255, 13, 10]), untracked: lines("edited") });
    rmSync(copy.path("old"));
    chmodSync(copy.path("run"), 0o755);
    symlinkSync("a", copy.path("link"));
    const { patch, files } = await copy.changes();
    expect(files).toEqual(["a", "link", "new dir/é.bin", "old", "run", "untracked"]);
    shop.git("apply", box.write("changes.patch", patch));
    expect(shop.files()).toEqual({ ...copy.files(), "x.log": ignored });

    await copy.remove();
    expect(existsSync(copy.root)).toBe(false);
    expect(shop.gitState()).toEqual(before);
    expect(readdirSync(dirname(box.config))).toEqual([]);
  },
);

test("several come and go at once, in a repository without a commit", async ({ shop }) => {
  shop.write({ a: "a" });
  const copies = await Promise.all([..."123456"].map((name) => add(shop, name)));
  for (const copy of copies) expect(copy.files()).toEqual(shop.files());
  rmSync(copies[0].path(".git"));
  rmSync(copies[1].root, { recursive: true });
  await Promise.all(copies.map((copy) => copy.remove()));
  await copies[0].remove();
  expect(shop.git("worktree", "list").trim().split("\n")).toHaveLength(1);
  expect(readdirSync(dirname(copies[0].root))).toEqual([]);
});

test("a clean tree's base is HEAD, and its submodules are no change", async ({ box, shop }) => {
  shop.git("submodule", "add", new Checkout(box, box.folder("library")).init().commit({ a: "a" }).root, "library");
  const copy = await add(shop.commit());
  expect(copy.git("rev-parse", "HEAD")).toBe(shop.git("rev-parse", "HEAD"));
  expect(await copy.changes()).toEqual({ patch: Buffer.alloc(0), files: [], notInPatch: [] });
});

test("no program that the repository names is run", async ({ shop }) => {
  const ran = shop.commit({ a: "a\n" }).nameProgramsEverywhere();
  const copy = await add(shop);
  expect((await copy.write({ a: "b\n" }).changes()).patch.toString()).toContain("-a\n+b\n");
  await copy.remove();
  expect(ran()).toEqual([]);
  shop.git("add", "-A");
  expect(ran()).toEqual(expect.arrayContaining(["filter.x.clean", "core.fsmonitor", "post-index-change"]));
});

test("what cannot be done is refused, and nothing is deleted", async ({ box, shop }) => {
  const plain = dirname(box.write("plain/file", "mine"));
  await expect(addWorktree(plain, join(box.root, "x"), box.env)).rejects.toThrow("is not in a git repository");
  await expect(addWorktree(shop.root, plain, box.env)).rejects.toThrow("already exists");
  await expect(addWorktree(shop.root, plain, { ...box.env, PATH: "" })).rejects.toThrow("git was not found");

  const copy = await add(shop);
  symlinkSync(copy.root, join(box.root, "link"));
  for (const folder of [plain, shop.root, join(box.root, "link")]) {
    await expect(removeWorktree(shop.root, folder, box.env)).rejects.toThrow("is not a linked worktree");
    expect(existsSync(folder)).toBe(true);
  }
  await expect(copy.write({ big: randomBytes(14 << 20) }).changes()).rejects.toThrow("more than 16 MB");
});
