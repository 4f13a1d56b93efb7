import { existsSync, readFileSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { emptyBoard } from "../../src/board/model/board.ts";
import { openRunWorktree } from "../../src/runs/worktree.ts";
import { pathsOf } from "../../src/settings/paths.ts";
import { READER } from "../workflows/support.js";
import { Checkout, teamTest, test } from "./repository.js";

function withLibrary({ box, shop }) {
  shop.git("submodule", "add", new Checkout(box, box.folder("library")).init().commit({ a: "1" }).root, "library");
  shop.commit({ ".gitignore": "*.log\n", "src/a": "1", "src/b": "1" }).write({ "src/b": "uncommitted" });
}

teamTest("an edit inside a submodule keeps the run's worktree", async ({ box, shop, team }) => {
  withLibrary({ box, shop });
  team.agent("writer", [[{ write: "library/a" }, { say: "Wrote" }]], READER);
  const { worktree } = await team.ask(["writer", "Go", "--worktree", "--permissions", "edit"]);
  expect(worktree).not.toBe(null);
  expect(readFileSync(join(worktree.path, "library/a"), "utf8")).toBe("writer\n");
});

teamTest("the result names what the patch lacks", async ({ box, shop, team }) => {
  withLibrary({ box, shop });
  team.agent("writer", [[{ write: "library/a" }, { write: "src/a" }, { write: "a.log" }, { say: "Wrote" }]], READER);
  expect((await box.run("ask writer Go --worktree --permissions edit")).stderr).toContain(
    'Only in that folder: "a.log", "library/"',
  );
  const [{ runId }] = (await box.json("runs list")).runs;
  expect((await box.json(["runs", "show", runId])).worktree).toMatchObject({
    files: ["src/a"],
    notInPatch: ["a.log", "library/"],
  });
});

teamTest(
  "the hint takes all of a run's changes over from a subfolder, and uninstall names what stays",
  async ({ box, shop, team }) => {
    shop.commit({ top: "", "src/a": "" });
    team.agent("writer", [[{ write: "../top" }, { write: "a" }, { say: "Wrote" }]], READER);
    const cwd = shop.path("src");
    const { stderr } = await box.run("ask writer Go --worktree --permissions edit", { cwd });
    await box.spawn("/bin/sh", ["-c", /changes over: (.*)/.exec(stderr)[1]], { cwd }).ended;
    expect(["top", "src/a"].map((name) => readFileSync(shop.path(name), "utf8"))).toEqual(["writer\n", "writer\n"]);

    await box.json("snapshot create");
    const { stdout } = await box.run("uninstall --purge-data");
    for (const folder of [join(box.home, ".local/state/agentbridge/worktrees"), shop.path(".git/agentbridge")])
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
  "no way to look at it": (copy) => rmSync(copy.path(".git")),
  "another run at work": (copy, runs) => runs.set("run-2", { workTree: copy.root }),
};

async function open({ box, shop }) {
  withLibrary({ box, shop });
  const runs = new Map();
  const store = { refresh() {}, state: { runs, tasks: emptyBoard().tasks } };
  const supervisor = { env: box.env, paths: { ...pathsOf(box.env), home: box.home }, store };
  const worktree = await openRunWorktree({ id: "run-1", workTree: shop.root, items: [] }, supervisor);
  const files = { redactor: { withoutOwnKeys: (text) => text }, artifact: (name) => name };
  return { copy: new Checkout(box, worktree.placeOf(shop.root)), runs, close: () => worktree.close(files) };
}

test.for(Object.keys(WORK))("a run's worktree stays, and is named, with %s", async (work, { box, shop }) => {
  const { copy, runs, close } = await open({ box, shop });
  WORK[work](copy, runs);
  const before = copy.files();
  expect(await close()).toMatchObject({ path: copy.root });
  expect(copy.files()).toEqual(before);
});

test("one that was only looked at goes, with the copies of its uncommitted files", async ({ box, shop }) => {
  const { copy, close } = await open({ box, shop });
  for (const command of ["status", "diff", "log"]) undone(copy).git(command);
  expect(await close()).toBeUndefined();
  expect([copy.root, shop.path(".git/worktrees")].filter(existsSync)).toEqual([]);
});
