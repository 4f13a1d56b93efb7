import { chmodSync, existsSync, readdirSync, rmSync, symlinkSync, truncateSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import which from "which";
import { ago, DAY } from "../support/fixtures.js";
import { Checkout } from "../worktree/repository.js";
import { LINES, said, test } from "./fixtures.js";

const messy = ({ write, git }) => {
  write({ committed: "1" });
  git("add", "-A");
  git("commit", "-qm", "On no branch");
  write({ untracked: "2", "notes.log": "3" });
};

test("remove saves commits, untracked and ignored files, and restore brings them back", async ({
  box,
  crew,
  shop,
  team,
}) => {
  shop.git("config", "status.showUntrackedFiles", "no");
  const { worktree } = await crew.finish(crew.job("c", messy), "--land", "none");
  await team.settled();
  const copy = new Checkout(box, worktree);
  const before = [copy.files(), copy.git("log", "--format=%H")];
  expect((await box.json("worktree list")).worktrees).toMatchObject([
    {
      taskId: "1",
      status: "landing",
      branch: "main",
      path: worktree,
      bytes: expect.any(Number),
      reason: "its task is ready to land",
    },
  ]);
  await box.json("worktree remove 1");
  shop.git("gc", "-q", "--prune=now");
  expect([existsSync(worktree), shop.git("worktree", "list").includes(worktree)]).toEqual([false, false]);
  await box.json("worktree restore 1");
  expect([copy.files(), copy.git("log", "--format=%H")]).toEqual(before);

  await box.json("worktree remove 1");
  await box.json("land 1");
  expect(["committed", "untracked", "notes.log"].map((name) => shop.read(name))).toEqual(["1", "2", undefined]);
});

test("a worktree that cannot be saved, or is in use, stays", async ({ box, crew, team }) => {
  const id = await crew.send(
    crew.job("c", (tools) => [tools.write({ c: "c", "notes.log": "" }), tools.gate("c")]),
    "--land",
    "none",
  );
  await team.reached("c");
  expect((await box.run("worktree remove 1")).stderr).toContain("its task is working");
  team.open("c");
  const { worktree } = await crew.wait(id);
  await team.settled();
  const shell = box.spawn(process.execPath, ["-e", "console.log(1); setInterval(() => {}, 1000)"], { cwd: worktree });
  await new Promise((resolve) => shell.stdout.once("data", resolve));
  expect((await box.run("worktree remove 1")).stderr).toContain(`pid ${shell.pid}`);
  shell.kill();
  await shell.ended;
  box.write(join(crew.state, "tasks", readdirSync(join(crew.state, "tasks"))[0], "kept"), "in the way");
  expect((await box.run("worktree remove 1")).code).toBe(1);
  expect(new Checkout(box, worktree).read("notes.log")).toBe("");
});

test("a failed task's worktree is saved after a week, and its work goes on from there", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const gives = ({ write, bridge, id }) => [write({ half: "1" }), bridge("fail", id, "--body", "Stuck")];
  expect((await crew.finish(crew.job("c", gives, ({ write, read }) => write({ rest: read("half") })))).status).toBe(
    "failed",
  );
  await team.settled();
  expect((await box.json("worktree list")).worktrees).toMatchObject([{ reason: "its change has not landed" }]);
  await box.run("courier", { env: ago(-8 * DAY) });
  await team.settled();
  expect((await box.json("worktree list")).worktrees).toMatchObject([{ path: null }]);
  await box.json("reopen 1");
  await crew.wait("1");
  expect([shop.read("half"), shop.read("rest")]).toEqual(["1", "1"]);
});

test("a worktree that was deleted by hand is made again, and the agent never gets the checkout", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const asks = ({ write, bridge, id }) => [write({ half: "1" }), bridge("question", id, "--body", "Which?")];
  const { worktree } = await crew.finish(crew.job("c", asks, ({ read }) => read("half")));
  await team.settled();
  rmSync(worktree, { recursive: true });
  shop.git("worktree", "prune");
  await box.json("answer 1 --body This");
  expect((await crew.wait("1")).status).toBe("completed");
  expect(crew.rounds("c")[1]).toMatchObject({ cwd: worktree, saw: "1" });
  expect(shop.read("half")).toBe("1");
});

test("a reused worktree has nothing of the last task, and follows the checkout's dependencies", async ({
  box,
  crew,
  shop,
  team,
}) => {
  shop.write({ "node_modules/x/index.js": "1", "node_modules/y/index.js": "1", "node_modules/z/index.js": "1" });
  const outside = new Checkout(box, box.folder("outside")).write({ keep: "me" });
  symlinkSync(outside.root, shop.path("node_modules/linked"));
  const litter = `(tools) => { (${messy})(tools); tools.write({ "node_modules/x/index.js": "patched", "node_modules/new/a": "" }); }`;
  await crew.finish(crew.job("c", litter), "--land", "branch");
  await team.settled();
  expect(said(await team.task(), "worktree")).toContain('"notes.log"');
  rmSync(shop.write({ "node_modules/y/index.js": "2" }).path("node_modules/z"), { recursive: true });
  const id = await crew.send(crew.job("d", ({ gate }) => gate("d")));
  await team.reached("d");
  const copy = new Checkout(box, (await team.task(id)).worktree);
  expect([copy.files(), copy.git("log", "--format=%s")]).toEqual([shop.files(), "Work\n"]);
  expect(readdirSync(join(crew.state, "slots"))).toEqual(["0"]);
  team.open("d");
  await team.settled();
  expect(await box.json("worktree remove --spare")).toEqual({ removed: 1 });
  expect(outside.read("keep")).toBe("me");
});

test(".worktreeinclude says which ignored files come along", async ({ crew, shop }) => {
  shop.write({ ".worktreeinclude": "\ufeff# Secrets\r\n.env\r\n", ".env": "A=1", "big.log": "" });
  await crew.finish(crew.job("c", ({ read }) => [read(".env"), read("big.log") ?? null]));
  expect(crew.rounds("c")[0].saw).toEqual(["A=1", null]);
});

test("what an agent has started ends with its run", async ({ crew, team }) => {
  await crew.finish(
    crew.job("c", ({ require, write }) => {
      require("node:child_process")
        .spawn(process.execPath, ["-e", "setInterval(() => {}, 1000)"], { detached: true, stdio: "ignore" })
        .unref();
      write({ c: "" });
    }),
  );
  await team.settled();
  expect(crew.worktrees).toEqual([]);
});

const FEATURES = {
  "eol and ident": (shop) => {
    shop.commit({ ".gitattributes": "*.txt text eol=crlf\n*.c ident\n", "id.c": "$Id$\n" });
    for (const name of ["a.txt", "b.txt", "id.c"]) rmSync(shop.path(name));
    shop.git("checkout", "--", ".");
  },
  "a submodule": (shop, box) => {
    const library = new Checkout(box, box.folder("library")).init().commit({ l: "l\n" });
    shop.git("submodule", "add", "-q", library.root, "lib");
    shop.commit();
  },
  "a sparse checkout": (shop) => shop.commit({ "far/f": "f\n" }).git("sparse-checkout", "set", "near"),
  "links, modes and odd names": (shop) => {
    symlinkSync("a.txt", shop.write({ 'é -\n"x': "odd", run: "#!/bin/sh\n" }).path("link"));
    chmodSync(shop.path("run"), 0o755);
    shop.commit();
  },
  ...(which.sync("git-lfs", { nothrow: true }) && {
    LFS: (shop, box) => {
      symlinkSync(which.sync("git-lfs"), join(box.bin, "git-lfs"));
      shop.git("lfs", "install");
      shop.commit({ ".gitattributes": "*.bin filter=lfs diff=lfs merge=lfs -text\n", "big.bin": "\0large" });
    },
  }),
};

test.for(Object.keys(FEATURES))(
  "with %s, git there sees the real history and no false change",
  async (name, { box, crew, shop, team }) => {
    FEATURES[name](shop, box);
    const id = await crew.send(
      crew.job("c", ({ gate, replace }) => [gate("c"), replace("a.txt", "one", "ONE")]),
      "--land",
      "commit",
    );
    await team.reached("c");
    const copy = new Checkout(box, (await team.task(id)).worktree);
    expect([copy.git("status", "--porcelain"), copy.git("log"), copy.files()]).toEqual([
      "",
      shop.git("log", "--no-decorate"),
      shop.files(),
    ]);
    const before = shop.read("a.txt");
    team.open("c");
    expect((await crew.wait(id)).status).toBe("completed");
    expect([shop.read("a.txt"), shop.git("status", "--porcelain")]).toEqual([before.replace("one", "ONE"), ""]);
    expect(shop.git("show", "--format=", "--numstat")).toBe("1\t1\ta.txt\n");
    expect(shop.git("show", "HEAD:a.txt")).toBe(LINES.replace("one", "ONE"));
  },
);

test("it works before the first commit, and with SHA-256", async ({ box, crew }) => {
  const fresh = new Checkout(box, box.folder("fresh")).init("--object-format=sha256").write({ draft: "1" });
  const send = ["send", "--to", "coder", "--subject", crew.job("c", ({ read, write }) => write({ c: read("draft") }))];
  await box.json(send, { cwd: fresh.root });
  expect(await box.json("wait 1", { cwd: fresh.root })).toMatchObject({ status: "completed" });
  expect(fresh.read("c")).toBe("1");
});

test("no program that the repository names is run, and no push publishes anything", async ({
  box,
  crew,
  shop,
  team,
}) => {
  const ran = shop.nameProgramsEverywhere();
  await crew.finish(crew.job("c", ({ replace }) => replace("a.txt", "one", "ONE")));
  await box.json("diff 1");
  await box.json("undo 1");
  await team.settled();
  expect([ran(), shop.git("for-each-ref", "--format=%(refname)")]).toEqual([[], "refs/heads/main\n"]);
});

test("a checkout over the limit fails the task at once, and names the file", async ({ crew, shop }) => {
  truncateSync(shop.write({ "dump.sql": "" }).path("dump.sql"), 3 * 1024 ** 3);
  const task = await crew.finish(crew.job("c", () => {}));
  expect([task.status, crew.rounds("c")]).toEqual(["failed", []]);
  expect(task.thread.at(-1).body).toMatch(/2 GB.*dump\.sql.*--in-place/);
});

test("in a repository of dotfiles, a task's diff has nothing that is untracked", async ({ box, crew, team }) => {
  const home = new Checkout(box, box.home).init().write({ ".profile": "1\n" });
  home.git("add", ".profile");
  const run = (command) => box.json(command, { cwd: home.root });
  await run("send --to claude --subject x --no-wake");
  await run("claim 1 --as claude");
  await team.settled();
  home.write({ ".profile": "2\n", ".ssh/id": "secret" });
  expect([(await run("diff 1")).files.map(({ path }) => path), crew.worktrees]).toEqual([[".profile"], []]);
});

test("a git that is too old fails the task at once, with the way out", async ({ box, crew }) => {
  const real = which.sync("git");
  rmSync(join(box.bin, "git"));
  box.write(
    join(box.bin, "git"),
    `#!/bin/sh\n[ "$1" = version ] && echo git version 2.34.1 || exec '${real}' "$@"\n`,
    0o755,
  );
  const task = await crew.finish(crew.job("c", () => {}));
  expect([task.status, crew.rounds("c")]).toEqual(["failed", []]);
  expect(task.thread.at(-1).body).toMatch(/need git 2\.38.*2\.34\.1.*--in-place/);
});

test("a task can be undone after the record of trees has been packed", async ({ box, crew, shop, team }) => {
  await crew.finish(crew.job("first", ({ write }) => write({ "new.txt": "1" })));
  await team.settled();
  const trees = join(crew.state, "trees-sha1");
  for (const name of readdirSync(trees, { recursive: true })) utimesSync(join(trees, name), 1, 1);
  rmSync(join(box.config, "..", "snapshots-tidied"));
  await crew.finish(crew.job("second", ({ write }) => write({ "other.txt": "2" })));
  await team.settled();
  expect(readdirSync(join(trees, "objects", "pack"))).toContainEqual(expect.stringMatching(/\.pack$/));
  await box.json("undo 1");
  expect([shop.read("new.txt"), shop.read("other.txt")]).toEqual([undefined, "2"]);
});
