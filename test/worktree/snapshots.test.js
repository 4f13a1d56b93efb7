import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, rmSync, statSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { connectMcp } from "../support/mcp.js";
import { Checkout, test } from "./repository.js";

const snapshot = ({ box, root }, ...args) => box.json(["snapshot", ...args], { cwd: root });
const refusal = async (box, args, options) => {
  const { code, stderr } = await box.run(`snapshot ${args}`, options);
  return `${code} ${stderr}`;
};

test("a rollback restores the files exactly, can be undone, and touches nothing else of git's", async ({
  box,
  shop,
}) => {
  shop.git("config", "core.autocrlf", "true");
  shop.commit({ ".gitattributes": "*.txt text ident\n", "lf.txt": "$Id$\n", "crlf.txt": "a\r\n", "src/run": "run" });
  shop.write({ "src/run": "stashed" }).git("stash");
  shop.write({ staged: "staged" }).git("add", "staged");
  shop.write({ staged: "and then\r\nedited\n", "private/key": "secret" });
  chmodSync(shop.path("private/key"), 0o600);
  chmodSync(shop.path("private"), 0o700);
  chmodSync(shop.path("src/run"), 0o750);
  symlinkSync("nowhere", shop.path("link"));
  const [before, git] = [shop.files(), shop.gitState()];
  const inSubfolder = { box, root: shop.path("src") };
  const { id, ...made } = await snapshot(inSubfolder, "create", "--message", "Before\nit {all}");
  expect(made).toMatchObject({ by: "human", files: 7, head: shop.git("rev-parse", "HEAD").trim() });

  shop.write({ "lf.txt": "b\n", "crlf.txt": "a\n", "new/deep/file": "new" });
  for (const name of ["private", "staged", "link"]) rmSync(shop.path(name), { recursive: true });
  chmodSync(shop.path("src/run"), 0o700);
  const after = shop.files();
  const objects = shop.git("count-objects");
  const { files, patch } = await snapshot(inSubfolder, "diff");
  expect(files).toContainEqual({ path: "new/deep/file", change: "added" });
  expect(patch).toContain("-a\r\n+a\n");
  expect(shop.git("count-objects")).toBe(objects);

  const { backup, ...rollback } = await snapshot(inSubfolder, "rollback", id.slice(0, 6).toUpperCase());
  expect(rollback).toMatchObject({
    restored: ["crlf.txt", "lf.txt", "link", "private/key", "src/run", "staged"],
    removed: ["new/deep/file"],
    headMoved: false,
  });
  expect(shop.files()).toEqual(before);
  expect(statSync(shop.path("private")).mode & 0o777).toBe(0o700);
  expect(statSync(shop.path("new"), { throwIfNoEntry: false })).toBeUndefined();
  expect((await snapshot(shop, "diff", id, backup)).patch).toBe(patch);
  expect((await box.run("snapshot")).stdout).toMatch(`by human, 5 files: "Before the rollback to ${id}"\n${id} `);

  shop.git("gc", "-q", "--prune=now");
  await snapshot(shop, "rollback", backup);
  expect(shop.files()).toEqual(after);
  await snapshot(shop, "remove", backup);
  expect((await snapshot(shop, "list")).snapshots).toMatchObject([{}, { id, message: "Before\nit {all}" }]);
  expect(shop.gitState()).toEqual(git);
});

test("ignored files are left alone, whichever way the rules have changed", async ({ shop }) => {
  shop.write({ ".gitignore": ".env\ndeps/\n*.log\n", ".env": "1", "deps/a": "1", "logs/a.log": "1", notes: "1" });
  shop.write({ ".git/info/exclude": "mine\n", mine: "1", "venv/.gitignore": "*\n", "venv/lib/a": "1" });
  const { id, files } = await snapshot(shop, "create");
  expect(files).toBe(2);
  const original = shop.files();

  rmSync(shop.path("venv/.gitignore"));
  shop.write({ ".gitignore": "notes\nout/\n", ".git/info/exclude": "", notes: "2", "logs/new.txt": "2" });
  shop.write({ ".env": "2", "deps/b": "2", "out/a": "2" });
  const after = shop.files();
  const { backup, restored, removed } = await snapshot(shop, "rollback", id);
  expect({ restored, removed }).toEqual({ restored: [".gitignore", "notes"], removed: ["logs/new.txt"] });
  expect(shop.files()).toEqual({
    ...after,
    ".gitignore": original[".gitignore"],
    notes: original.notes,
    "logs/new.txt": undefined,
  });
  await snapshot(shop, "rollback", backup);
  expect(shop.files()).toEqual(after);
});

test("an ignored file in the way stops a rollback, and a symlink in the way is not followed", async ({ box, shop }) => {
  const { id } = await snapshot(shop.write({ ".gitignore": "*.log\n", a: "file", "b/c": "c" }), "create");
  const before = shop.files();
  for (const name of ["a", "b"]) rmSync(shop.path(name), { recursive: true });
  const outside = new Checkout(box, box.folder("outside")).write({ c: "not ours" });
  symlinkSync(outside.root, shop.path("b"));
  const after = shop.write({ "a/new": "new", "a/deep/x.log": "precious" }).files();
  expect(await refusal(box, `rollback ${id}`)).toMatch(/^4 "a\/deep\/x.log" is in the way of "a"/);
  expect(shop.files()).toEqual(after);

  rmSync(shop.path("a/deep/x.log"));
  await snapshot(shop, "rollback", id);
  expect(shop.files()).toEqual(before);
  expect(outside.read("c")).toBe("not ours");
});

test("submodules and nested repositories are left as they are, and named", async ({ box, shop }) => {
  const repository = (folder) => new Checkout(box, box.folder(folder)).init().write({ a: "1" });
  shop.git("submodule", "add", repository("library").commit().root, "library");
  repository("shop/nested");
  const { id, repositories } = await snapshot(shop, "create");
  expect(repositories).toEqual(["library", "nested"]);
  rmSync(shop.path("nested/.git"), { recursive: true });
  shop.commit({ "library/a": "2", "nested/a": "2" });
  repository("shop/cloned");
  const after = shop.files();
  expect((await box.run(`snapshot rollback ${id}`)).stdout).toMatch(
    /No file had.*"library", "cloned"\nHEAD has moved/s,
  );
  expect(shop.files()).toEqual(after);
  expect(await snapshot({ box, root: shop.path("library") }, "create")).toMatchObject({ files: 1, worktree: null });
});

test("a linked worktree has its own snapshots, also after it has moved, in a SHA-256 repository", async ({
  box,
  shop,
}) => {
  rmSync(shop.path(".git"), { recursive: true });
  shop.init("--object-format=sha256").commit({ a: "main" }).git("worktree", "add", "../side");
  const side = new Checkout(box, join(box.root, "side")).write({ a: "side" });
  const { id } = await snapshot(side, "create");
  expect(await refusal(box, "diff")).toMatch(/^3 This work tree has no snapshot/);
  expect(await refusal(box, `rollback ${id}`)).toMatch(/^4 .* was made in the worktree "side"/);
  shop.git("worktree", "move", side.root, "../moved");
  const moved = new Checkout(box, join(box.root, "moved")).write({ a: "later" });
  await snapshot(moved, "rollback", id);
  expect([shop.read("a"), moved.read("a")]).toEqual(["main", "side"]);
});

test("a board inside the work tree is not rolled back", async ({ box, shop }) => {
  box.env.AGENTBRIDGE_HOME = shop.path("board");
  box.env.AGENTBRIDGE_CONFIG = shop.path("settings/config.json");
  const { id } = await snapshot(shop, "create");
  await box.json("send --subject Stays");
  expect((await snapshot(shop, "rollback", id)).removed).toEqual([]);
  expect((await box.json("board")).total).toBe(1);
});

test("snapshots made at once are all kept", async ({ shop }) => {
  const made = await Promise.all([..."1234"].map(() => snapshot(shop, "create")));
  const ids = (list) => list.map(({ id }) => id).sort();
  expect(ids((await snapshot(shop, "list")).snapshots)).toEqual(ids(made));
});

test("a large diff is cut for text and whole as JSON, and cannot drive a terminal", async ({ box, shop }) => {
  await snapshot(shop, "create");
  shop.write({ ".gitattributes": "* -diff\n", "a\x1b[2J": "\x1b]0;title\x07\n", big: "line\n".repeat(100_000) });
  const { stdout } = await box.run("snapshot diff");
  expect(stdout.length).toBeLessThan(30_000);
  expect(stdout).toContain("> +\\u001b]0;title\\u0007");
  expect(stdout).not.toContain("\x1b");
  expect(stdout).toContain("The diff is cut here");
  const { patch, truncated } = await snapshot(shop, "diff");
  expect([patch.split("+line\n").length - 1, truncated]).toEqual([100_000, false]);
});

test("no program that the repository names is run", async ({ shop }) => {
  const ran = shop.commit({ a: "a\n" }).nameProgramsEverywhere();
  const { id } = await snapshot(shop, "create");
  expect((await snapshot(shop.write({ a: "b\n" }), "diff")).patch).toContain("-a\n+b\n");
  await snapshot(shop, "rollback", id);
  await snapshot(shop, "remove", id);
  expect([shop.read("a"), ran()]).toEqual(["a\n", []]);
});

test("over MCP, and inside a run, a rollback needs the edit level", async ({ box, shop }) => {
  const { client, call } = await connectMcp(box, { args: ["--toolsets", "runs"] });
  const id = /snapshot (\w+)/.exec((await call("create_snapshot", { message: "Empty" })).text)[1];
  shop.write({ a: "new\n" });
  expect((await call("list_snapshots")).text).toContain('0 files: "Empty"');
  expect((await call("diff_snapshot")).text).toContain("> +new");
  box.configure({ ceiling: "plan" });
  expect((await call("rollback_snapshot", { id })).text).toMatch(/^NOT_ALLOWED.*the ceiling is plan/);
  box.configure({});
  const env = { AGENTBRIDGE_RUN_HOST: "codex", AGENTBRIDGE_AGENT: "codex", AGENTBRIDGE_PERMISSIONS: "plan" };
  for (const action of ["rollback", "remove"]) {
    expect(await refusal(box, `${action} ${id}`, { env })).toMatch(/^5 .*this run has plan/);
  }
  expect(shop.read("a")).toBe("new\n");
  expect((await call("rollback_snapshot", { id })).text).toContain('removed: "a"');
  await client.close();
});

test("bad input is refused with its cause", async ({ box, shop }) => {
  writeFileSync(shop.path("huge"), "");
  truncateSync(shop.path("huge"), 3 * 1024 ** 3);
  for (const [args, expected, options] of [
    ["create", /^2 .*more than 2 GB.*"huge"/],
    ["create", /^2 .*is not in a git repository/, { cwd: box.folder("plain") }],
    ["create", /^1 git was not found/, { env: { PATH: "" } }],
    ["create Before it", /^2 .*too many arguments.*\n.*create 'Before/],
    [`create --message ${"x".repeat(201)}`, /^2 .*200 characters/],
    ["rollback", /^2 .*needs <snapshot>/],
    ["rollback HEAD~1", /^2 .*not a snapshot's id/],
    ["diff abcd", /^3 .*no snapshot abcd/],
  ]) {
    expect(await refusal(box, args, options), args).toMatch(expected);
  }
});

test("with a read-only .git or folder, a diff works and a rollback changes nothing", async ({ box, shop }) => {
  if (process.getuid() === 0) {
    // Another user may be unable to read this checkout.
    cpSync(dirname(box.program), join(box.root, "dist"), { recursive: true });
    box.program = join(box.root, "dist", "agentbridge.cjs");
    box.giveTo({ uid: 65534, gid: 65534 });
  }
  const { id } = await snapshot(shop.write({ a: "1", "locked/b": "1" }), "create");
  const after = shop.write({ a: "2", "locked/b": "2" }).files();
  chmodSync(shop.path("locked"), 0o555);
  expect(await refusal(box, `rollback ${id}`)).toMatch(/^1 The folder "locked" cannot be written/);
  chmodSync(shop.path("locked"), 0o755);
  execFileSync("chmod", ["-R", "a-w", shop.path(".git")]);
  try {
    expect((await snapshot(shop, "diff")).files).toHaveLength(2);
    for (const args of ["create", `rollback ${id}`]) expect(await refusal(box, args)).toMatch(/^1 .*\.git writable/s);
  } finally {
    execFileSync("chmod", ["-R", "u+w", shop.path(".git")]);
  }
  expect(shop.files()).toEqual(after);
});
