import { chmodSync, existsSync, renameSync, rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { test as base } from "../support/fixtures.js";
import { connectMcp } from "../support/mcp.js";

/** `shop` is a real repository with one commit, and task 1 waits for codex. */
const test = base.extend({
  git: async ({ box }, use) => {
    symlinkSync("/usr/bin/git", join(box.bin, "git"));
    box.write("home/.gitconfig", "[user]\nname = Test\nemail = test@example.com\n");
    const git = async (line, options) => {
      const { code, stdout, stderr } = await box.spawn("git", line.split(" "), options).ended;
      if (code !== 0) throw new Error(stderr);
      return stdout.trim();
    };
    for (const file of ["a.ts", "b.ts", "gone.ts", "lib/c.ts"]) box.write(`shop/${file}`, file);
    box.write("shop/.gitignore", "*.log\n");
    for (const line of ["init -q", "add -A", "commit -qm First"]) await git(line);
    await box.json("send --as claude --to codex --reviewer claude --subject S --no-wake");
    await use(git);
  },
}).concurrent;

async function claim(box, options, id = "1") {
  await box.pastTick();
  await box.json(`claim ${id} --as codex`, options);
}

const done = (box, flags = [], options = {}) =>
  box.json(["done", "1", "--as", "codex", "--no-wake", ...flags], options);
const approve = (box, flags = "", options = {}) =>
  box.run(`review 1 --as claude --verdict approve --no-wake ${flags}`.trim(), options);
const changesOf = ({ code }) => code.files.map(({ path, change }) => `${change} ${path}`);

test("a result lists what changed since the claim, committed or not, and nothing older", async ({ box, git }) => {
  const baseCommit = await git("rev-parse HEAD");
  box.write("shop/b.ts", "somebody else's work");
  box.write("shop/older.txt", "");
  await claim(box);
  box.write("shop/a.ts", "changed");
  await git("commit -qm Second a.ts");
  box.write("shop/新 file.ts", "new");
  box.write("shop/debug.log", "ignored");
  box.write("shop/.gitignore", "*.log\n");
  rmSync(join(box.project, "gone.ts"));
  renameSync(join(box.project, "lib"), join(box.project, "src"));

  const task = await done(box);
  expect(changesOf(task)).toEqual([
    "modified a.ts",
    "deleted gone.ts",
    "deleted lib/c.ts",
    "added src/c.ts",
    "added 新 file.ts",
  ]);
  expect(task.changedFiles).toEqual(task.code.files.map(({ path }) => path));
  const commit = await git("rev-parse HEAD");
  expect(task.code).toMatchObject({ baseCommit, commit, digest: expect.stringMatching(/^sha256:/), unknown: null });
  const { stdout } = await box.run("show 1 --as claude");
  for (const words of ['"gone.ts" (deleted)', commit, task.code.digest]) expect(stdout).toContain(words);

  // None of these changes the code that was handed in.
  await git("add -A");
  await git("commit -qm Third");
  utimesSync(join(box.project, "a.ts"), 1, 1);
  box.write("shop/b.ts", "more of somebody else's work");
  expect((await approve(box)).code).toBe(0);
});

test.for([
  ["an edit", (box) => box.write("shop/a.ts", "chanGed")],
  ["a removal", (box) => rmSync(join(box.project, "a.ts"))],
  ["a new mode", (box) => chmodSync(join(box.project, "a.ts"), 0o755)],
])("after %s, approval is refused unless it is forced", async ([, tamper], { box, git: _ }) => {
  await claim(box);
  box.write("shop/a.ts", "changed");
  await done(box);
  tamper(box);
  expect(await approve(box)).toMatchObject({ code: 4, stderr: expect.stringMatching(/"a\.ts".*--force/s) });
  expect((await box.json("show 1")).status).toBe("review_requested");
  expect((await approve(box, "--force")).stdout).toContain("Recorded as forced");
  expect(await box.json("show 1")).toMatchObject({
    status: "completed",
    code: { forced: { by: "claude", files: ["a.ts"] } },
  });
});

test("a second round covers the first one's files too, over MCP as well", async ({ box, git: _ }) => {
  await claim(box);
  box.write("shop/a.ts", "changed");
  await box.json("review 1 --as codex --no-wake");
  await box.json("review 1 --as claude --verdict changes --body More --no-wake");
  await claim(box);
  box.write("shop/b.ts", "changed");
  expect((await done(box)).changedFiles).toEqual(["a.ts", "b.ts"]);

  box.write("shop/a.ts", "again");
  const { client, call } = await connectMcp(box, { args: ["--as", "claude"] });
  expect(await call("bridge_review", { verdict: "approve" })).toEqual({
    isError: true,
    text: expect.stringContaining('bridge_review {"task_id":"1","verdict":"approve","round":2,"force":true}'),
  });
  await client.close();
});

/** Claims a task in a worktree of the agent's own making, and commits a change there. Returns that folder. */
async function workAside(box, git, id = "1") {
  await git("worktree add -q ../side");
  const cwd = join(box.root, "side");
  await claim(box, { cwd }, id);
  box.write("side/a.ts", "changed");
  await git("commit -qam Second", { cwd });
  return cwd;
}

test("work in a worktree is checked there or, once that is gone, in the reviewer's checkout", async ({ box, git }) => {
  // The board lands nothing of a task that was not sent to edit, so there the files are all that an approval can go by.
  await box.json("send --as claude --to codex --reviewer claude --subject T --permissions plan --no-wake");
  const cwd = await workAside(box, git, "2");
  expect((await box.json("done 2 --as codex --no-wake")).code).toMatchObject({ workTree: cwd, total: 1 });
  await git("worktree remove ../side");
  const approval = "review 2 --as claude --verdict approve --no-wake";
  expect((await box.run(approval)).code).toBe(4);
  await git("merge -q side");
  expect((await box.run(approval)).code).toBe(0);
});

test("what was handed in from a worktree can be approved and landed once that is gone", async ({ box, git }) => {
  const cwd = await workAside(box, git);
  expect((await done(box)).code).toMatchObject({ workTree: cwd, total: 1 });
  await box.json("wait 1 --for review_requested");
  await git("worktree remove ../side");
  expect((await approve(box)).code).toBe(0);
  expect((await box.json("wait 1")).landing.hold).toBe("waits");
  expect((await box.json("land 1")).status).toBe("completed");
  expect(await git("diff side")).toBe("");
});

test("a task whose worktree has gone before it was handed in is held, with the ways out", async ({ box, git }) => {
  await workAside(box, git);
  await git("worktree remove ../side");
  await done(box, [], { cwd: box.root });
  expect((await box.run("wait 1")).stdout).toMatch(/side" was removed before its files were read.*cancel 1.*reopen 1/);
});

test("no program that the repository's settings name is run", async ({ box, git }) => {
  const ran = join(box.root, "ran");
  const program = box.write("program", `#!/bin/sh\n: > '${ran}'\n`, 0o755);
  for (const key of ["core.fsmonitor", "filter.x.clean", "diff.external"]) await git(`config ${key} ${program}`);
  box.write("shop/.git/info/attributes", "* filter=x\n");
  await claim(box);
  box.write("shop/a.ts", "changed");
  expect((await done(box)).changedFiles).toEqual(["a.ts"]);
  await approve(box);
  expect(existsSync(ran)).toBe(false);
});

test("without git, the named files are still checked, and the gap is stated", async ({ box, git: _ }) => {
  rmSync(join(box.bin, "git"));
  await claim(box);
  const task = await done(box, ["--files", "c.ts"], { cwd: join(box.project, "lib") });
  expect(task).toMatchObject({ changedFiles: ["lib/c.ts"], code: { unknown: "git was not found" } });
  box.write("shop/lib/c.ts", "changed");
  expect((await approve(box)).code).toBe(4);
});

test("an approval that cannot look for added files is refused unless it is forced", async ({ box, git: _ }) => {
  await claim(box);
  box.write("shop/a.ts", "changed");
  await done(box);
  rmSync(join(box.bin, "git"));
  expect(await approve(box)).toMatchObject({ code: 4, stderr: expect.stringContaining("git was not found") });
  expect((await approve(box, "--force")).code).toBe(0);
});

test("a task's own file counts although it was changed before the claim", async ({ box, git: _ }) => {
  await box.json("send --to codex --reviewer claude --subject Late --files a.ts b.ts --no-wake");
  box.write("shop/a.ts", "changed");
  await claim(box);
  expect((await box.run("done 1 --as codex --no-wake")).stdout).toContain("an approval checks none");
  await box.json("claim 2 --as codex");
  const { stdout } = await box.run("done 2 --as codex --no-wake --files nope.ts ../other");
  expect(stdout).toContain('"nope.ts" (not found), "../other" (outside the work tree, not checked), "a.ts".');
});
