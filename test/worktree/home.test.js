import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Checkout, test } from "./repository.js";

const dotfiles = (box, root = box.home) => new Checkout(box, root).init().commit({ ".profile": "1" });

test.for(["the home folder", "a folder above the home folder", "a home folder behind a symlink"])(
  "a repository in %s is not the project of a folder below it",
  async (place, { box, shop: _ }) => {
    const home = box.folder("users/ann");
    symlinkSync(home, join(box.root, "link"));
    dotfiles(box, place.includes("above") ? box.folder("users") : home);
    box.write("users/ann/.ssh/id", "private");
    const cwd = box.folder("users/ann/notes");
    const options = { cwd, env: { HOME: place.includes("symlink") ? join(box.root, "link") : home } };
    for (const args of ["snapshot create", "snapshot rollback abcd"]) {
      expect(await box.run(args, options)).toMatchObject({ code: 2, stderr: expect.stringContaining("not in a git") });
    }
    expect(await box.json("project init", options)).toMatchObject({ name: "notes", root: cwd });
  },
);

test("a project in the home folder does not take in the folders below it", async ({ box }) => {
  expect(await box.json("project init", { cwd: box.home })).toMatchObject({ root: box.home });
  expect((await box.json("send --subject S", { cwd: box.folder("home/notes") })).project).toBe(null);
  expect((await box.json("send --subject S", { cwd: box.home })).project).toBe("home");
});
