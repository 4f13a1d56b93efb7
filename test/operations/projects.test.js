import { renameSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { test } from "../support/fixtures.js";

const subjects = async (box, cwd) => (await box.json("board", { cwd })).tasks.map(({ subject }) => subject);

test("a worktree, a subfolder and a symlink are one project, and a namesake is another", async ({ box }) => {
  const git = async (...args) => {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"];
    expect((await box.spawn(which.sync("git"), [...identity, ...args]).ended).code).toBe(0);
  };
  await git("init");
  await git("commit", "--allow-empty", "-m", "Start");
  await git("worktree", "add", "../feature");
  symlinkSync(box.project, join(box.root, "link"));
  const namesake = box.repository("elsewhere/shop");
  await box.json("send --subject Ours");

  for (const folder of ["feature", "shop/src/deep", "link"])
    expect(await subjects(box, box.folder(folder))).toEqual(["Ours"]);
  expect(await subjects(box, namesake)).toEqual([]);
  expect(await box.run("claim 1 --as codex", { cwd: namesake })).toMatchObject({
    code: 3,
    stderr: expect.stringContaining("--project shop"),
  });
  expect((await box.json("send --subject Theirs", { cwd: namesake })).project).toBe("shop-2");
});

test("a task made outside any project shows everywhere, and a caller outside sees everything", async ({ box }) => {
  await box.json("send --subject Inside");
  expect((await box.json("send --subject Outside", { cwd: box.home })).project).toBe(null);
  expect(await subjects(box, box.repository("other"))).toEqual(["Outside"]);
  expect(await subjects(box, box.home)).toEqual(["Inside", "Outside"]);
});

test("project init makes a plain folder a project, with its subfolders", async ({ box }) => {
  const cwd = box.folder("My Notes");
  expect((await box.run("project show", { cwd })).code).toBe(3);
  expect(await box.json("project init", { cwd })).toEqual({ name: "my-notes", root: cwd, open: 0, current: true });
  expect((await box.json("send --subject S", { cwd: box.folder("My Notes/2026") })).project).toBe("my-notes");
  expect((await box.json("project list")).projects).toMatchObject([
    { name: "my-notes", open: 1 },
    { name: "shop", current: true },
  ]);
  expect((await box.run("board --project my-note")).stderr).toContain("Did you mean my-notes?");
});

test("a plain folder that was renamed gets its tasks back", async ({ box }) => {
  const old = box.folder("notes");
  await box.json("project init", { cwd: old });
  await box.json("send --subject S", { cwd: old });
  const cwd = join(box.root, "papers");
  renameSync(old, cwd);
  expect((await box.json("project init notes", { cwd })).root).toBe(cwd);
  expect(await subjects(box, cwd)).toEqual(["S"]);
});

test("a sender follows a task that it sent to another project", async ({ box }) => {
  const other = box.repository("other");
  await box.json("project init", { cwd: other });
  await box.json("send --as claude --to codex --subject S --project other");
  await box.json("fail 1 --as codex --body No", { cwd: other });
  expect((await box.json("inbox --as claude")).tasks).toMatchObject([{ id: "1", reason: "failed" }]);
});
