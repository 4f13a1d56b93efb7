import { realpathSync, renameSync, symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect } from "vitest";
import { send } from "../../src/features/tasks/send.ts";
import { openBoard } from "../support/in-process.js";
import { appendCommit } from "../support/journal-lines.js";
import { Checkout, test } from "../worktree/repository.js";

/** Each makes one repository from `shop`, and gives its checkouts and the name of its project. */
const LAYOUTS = {
  "bare, in a folder that points to it"({ box, git, at }) {
    git(".", "clone", "--bare", "shop", "app/.bare");
    box.write("app/.git", "gitdir: ./.bare\n");
    for (const name of ["one", "two"]) git("app", "worktree", "add", name);
    return ["app", at("app/one"), at("app"), at("app/two")];
  },
  "bare, beside its worktrees"({ git, at }) {
    git(".", "clone", "--bare", "shop", "app/.bare");
    for (const name of ["one", "two"]) git("app/.bare", "worktree", "add", `../${name}`);
    return ["app", at("app/one"), at("app/two")];
  },
  "bare, apart"({ git, at }) {
    git(".", "clone", "--bare", "shop", "app.git");
    for (const name of ["one", "two"]) git("app.git", "worktree", "add", `../${name}`);
    return ["app", at("one"), at("two")];
  },
  "a separate git folder"({ git, at }) {
    git(".", "clone", "--separate-git-dir", "app.git", "shop", "app");
    git("app", "worktree", "add", "../one");
    return ["app", at("one"), at("app")];
  },
  "a submodule"({ git, at }) {
    git(".", "clone", "shop", "outer");
    git("outer", "submodule", "add", "--name", "library", at("shop"), "vendor/app");
    git("outer/vendor/app", "worktree", "add", at("one"));
    return ["app", at("one"), at("outer/vendor/app")];
  },
  "relative links and symlinked paths"({ box, git, at }) {
    git(".", "clone", "shop", "app");
    for (const name of ["one", "two"]) git("app", "worktree", "add", `../${name}`);
    symlinkSync(at("app"), at("link"));
    box.write("one/.git", `gitdir: ${relative(at("one"), at("app/.git/worktrees/one"))}\r\n`);
    box.write("two/.git", `gitdir: ${at("link/.git/worktrees/two")}\n`);
    return ["app", at("one"), at("two"), at("link")];
  },
  "a .git that is a symlink"({ git, at }) {
    git(".", "clone", "shop", "app");
    renameSync(at("app/.git"), at("app.git"));
    symlinkSync(at("app.git"), at("app/.git"));
    git("app", "worktree", "add", "../one");
    return ["app", at("one"), at("app")];
  },
};

function tools(box) {
  const at = (name) => join(box.root, name);
  return { box, at, git: (folder, ...args) => new Checkout(box, at(folder)).git(...args) };
}

const cases = Object.keys(LAYOUTS).flatMap((layout) => ["first", "last"].map((order) => [layout, order]));

test.for(cases)(
  "all checkouts are one project: %s, with a linked one seen %s",
  async ([layout, order], { box, shop }) => {
    shop.commit();
    const [name, ...checkouts] = LAYOUTS[layout](tools(box));
    const commonOf = (root) => new Checkout(box, root).git("rev-parse", "--path-format=absolute", "--git-common-dir");
    expect(new Set(checkouts.map((root) => realpathSync(commonOf(root).trim()))).size).toBe(1);

    const board = openBoard(box);
    const projectIn = async (cwd) => (await board.call({ cwd }, send, { subject: "S", wake: false })).task.project;
    if (order === "last") checkouts.reverse();
    for (const cwd of [...checkouts, ...checkouts]) expect(await projectIn(cwd)).toBe(name);
    expect(await projectIn(shop.root)).toBe("shop");
    // Each task is still for the checkout that it was sent from.
    const { tasks, projects } = board.store.state;
    const folders = tasks.values().map((task) => task.workTree ?? projects.get(task.project).root);
    expect(folders).toEqual([...checkouts, ...checkouts, shop.root].map((path) => realpathSync(path)));
  },
);

test("the two projects that an earlier release made of one repository become one", async ({ box, shop }) => {
  shop.commit();
  const [, worktree, root] = LAYOUTS["bare, in a folder that points to it"](tools(box));
  await box.json("send --subject Elsewhere");
  const sent = (task, project) => ({
    ...{ type: "task.sent", task, project, subject: project, body: "", to: null },
    ...{ priority: "normal", permissions: "edit" },
  });
  const added = (name, root) => ({ type: "project.added", name, root });
  appendCommit(box, {
    events: [added("app", root), added("bare", join(root, ".bare")), sent("2", "app"), sent("3", "bare")],
  });
  expect((await box.json("board", { cwd: worktree })).tasks.map(({ id, project }) => id + project)).toEqual([
    "2app",
    "3app",
  ]);
});
