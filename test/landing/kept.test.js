import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { emptyBoard } from "../../src/board/model/board.ts";
import { inWorktree } from "../../src/runs/workplaces.ts";
import { pathsOf } from "../../src/settings/paths.ts";
import { READER } from "../workflows/support.js";
import { Checkout, teamTest, test } from "../worktree/repository.js";

function withLibrary({ box, shop }) {
  shop.git("submodule", "add", new Checkout(box, box.folder("library")).init().commit({ a: "1" }).root, "library");
  shop.commit({ ".gitignore": "*.log\n", "src/a": "1", "src/b": "1" }).write({ "src/b": "uncommitted" });
}

teamTest(
  "an edit in a submodule is part of the change, and the result names what is not",
  async ({ box, shop, team }) => {
    withLibrary({ box, shop });
    team.agent("writer", [[{ write: "library/a" }, { write: "src/a" }, { write: "a.log" }, { say: "Wrote" }]], READER);
    const { stderr } = await box.run("ask writer Go --worktree --permissions edit");
    expect(stderr).toContain('Only in that folder: "a.log"');
    const [{ worktree }] = (await box.json("runs list")).runs;
    expect(worktree).toMatchObject({ files: ["library/a", "src/a"], notInPatch: ["a.log"] });
    await box.json("land 1");
    expect(shop.read("library/a")).toBe("1writer\n");
  },
);

teamTest(
  "land takes all of a run's changes over from a subfolder, and uninstall names what stays",
  async ({ box, shop, team }) => {
    shop.commit({ top: "", "src/a": "" });
    team.agent("writer", [[{ write: "../top" }, { write: "a" }, { say: "Wrote" }]], READER);
    const cwd = shop.path("src");
    expect((await box.run("ask writer Go --worktree --permissions edit", { cwd })).stderr).toContain(
      "agentbridge land 1",
    );
    await box.json("land 1", { cwd });
    expect(["top", "src/a"].map((name) => shop.read(name))).toEqual(["writer\n", "writer\n"]);

    await box.json("snapshot create");
    await team.settled();
    const { stdout } = await box.run("uninstall --purge-data");
    for (const folder of [join(box.home, ".local/state/agentbridge"), shop.path(".git/agentbridge")])
      expect(stdout).toContain(`\n  ${folder}\n`);
  },
);

const undone = (copy) => copy.write({ "src/a": "1" });
const WORK = {
  "an edit in a submodule that was checked out": (copy) => {
    copy.git("submodule", "update", "--init");
    copy.write({ "library/a": "2" });
  },
  "a commit in a submodule that was emptied again": (copy) => {
    copy.git("submodule", "update", "--init");
    new Checkout(copy.box, copy.path("library")).commit({ a: "2" });
    copy.git("submodule", "deinit", "-f", "library");
  },
  "a repository in a tracked folder": (copy) => new Checkout(copy.box, copy.path("src")).init().commit(),
  "a new repository": (copy) => new Checkout(copy.box, dirname(copy.write({ "new/a": "1" }).path("new/a"))).init(),
  "an ignored file": (copy) => copy.write({ "src/notes.log": "1" }),
  "an ignored file that was staged": (copy) => copy.write({ "notes.log": "1" }).git("add", "-f", "notes.log"),
  "an edit that git is told to overlook": (copy) =>
    copy.write({ "src/a": "2" }).git("update-index", "--assume-unchanged", "src/a"),
  "an edit that is only staged": (copy) => {
    copy.write({ "src/a": "2" }).git("add", "src/a");
    undone(copy);
  },
  "a commit on its detached HEAD": (copy) => undone(copy.commit({ "src/a": "2" })),
  "a commit that was reset": (copy) => {
    undone(copy.commit({ "src/a": "2" })).git("reset", "HEAD~");
  },
  "a commit on a branch that was left": (copy) => {
    copy.git("switch", "-c", "side");
    copy.write({ "src/a": "2" }).git("commit", "-m", "Side", "src/a");
    copy.git("switch", "--detach", "main");
  },
  "a stash": (copy) => {
    copy.write({ "src/a": "2" }).git("stash");
    copy.write({ "src/b": "uncommitted" });
  },
  "an unfinished rebase": (copy) => {
    copy.git("-c", "sequence.editor=echo break >", "rebase", "-i", "--autostash", "HEAD");
    copy.write({ "src/b": "uncommitted" });
  },
  "a ref of its own": (copy) => copy.git("update-ref", "refs/worktree/mine", "HEAD"),
  "an edit, and no link to git": (copy) => rmSync(copy.write({ "src/a": "2" }).path(".git")),
  "another run at work": (copy, runs) => runs.set("run-2", { workTree: copy.root }),
};

async function open({ box, shop }) {
  withLibrary({ box, shop });
  const state = emptyBoard();
  const supervisor = {
    env: box.env,
    paths: { ...pathsOf(box.env), home: box.home },
    config: { projects: {} },
    store: { refresh() {}, state },
  };
  const files = { redactor: { withoutOwnKeys: (text) => text }, artifact: (name) => name };
  const run = { id: "run-1", workTree: shop.root, items: [], job: {} };
  const task = { id: "1", createdAt: "2026-01-01T00:00:00Z" };
  const place = await inWorktree(task, { run, supervisor, files, monitor: new AbortController() });
  return { copy: new Checkout(box, place.worktree), runs: state.runs, close: place.close };
}

test.for(Object.keys(WORK))("a run's worktree stays with %s", async (work, { box, shop }) => {
  const { copy, runs, close } = await open({ box, shop });
  WORK[work](copy, runs);
  const before = copy.files();
  expect((await close()).facts).toMatchObject([{ worktree: copy.root }]);
  expect(copy.files()).toEqual(before);
});

test("one that was only looked at goes, with the copies of its uncommitted files", async ({ box, shop }) => {
  const { copy, close } = await open({ box, shop });
  for (const command of ["status", "diff", "log"]) undone(copy).git(command);
  expect(await close()).toEqual({ facts: [{ type: "landing.placed", task: "1" }] });
  expect([existsSync(copy.root), shop.git("worktree", "list").includes(copy.root)]).toEqual([false, false]);
});
