import { chmodSync, cpSync, existsSync, readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { diffSnapshot } from "../../src/features/snapshots/snapshots.ts";
import { ago, DAY, preload } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { Checkout, test } from "./repository.js";

const AUTHOR = ["-c", "user.name=agentbridge", "-c", "user.email=agentbridge@localhost"];

/** Commits the files on disk as format 1 did, beside the branch. */
function oldCommit(shop, message) {
  shop.git("add", "-A");
  const tree = shop.git("write-tree").trim();
  shop.git("reset", "-q");
  return shop.git(...AUTHOR, "commit-tree", tree, "-p", "HEAD", "-m", message).trim();
}

function oldSnapshot(shop, by, createdAt) {
  const label = { createdAt, by, files: 2, head: shop.git("rev-parse", "HEAD").trim() };
  const fileModes = { usual: 0o644, others: [["keys/secret", 0o600]] };
  const details = { fileModes, folderModes: { usual: 0o755, others: [] }, leftOut: [], salt: "1" };
  const commit = oldCommit(shop, `agentbridge snapshot\n\n${JSON.stringify(label)}\n${JSON.stringify(details)}`);
  shop.git("update-ref", `refs/agentbridge/snapshots/${commit.slice(0, 8)}`, commit);
  return { id: commit.slice(0, 8), commit, files: shop.files() };
}

function twoOldSnapshots(shop) {
  shop.commit({ a: "committed" }).write({ "keys/secret": "hunter2" });
  chmodSync(shop.path("keys/secret"), 0o600);
  const secret = shop.git("hash-object", "keys/secret").trim();
  const mine = oldSnapshot(shop, "human", "2020-01-01T00:00:00.000Z");
  const unasked = oldSnapshot(shop.write({ a: "edited" }), "workflow", "2020-01-02T00:00:00.000Z");
  rmSync(shop.path("keys"), { recursive: true });
  return { secret, mine, unasked };
}

const loose = (shop, id) => shop.path(`.git/objects/${id.slice(0, 2)}/${id.slice(2)}`);

test("an upgrade moves old snapshots out of reach of a push, and they still restore", async ({ box, shop }) => {
  const { secret, mine, unasked } = twoOldSnapshots(shop);
  await box.json("status");
  await box.json("setup --agent claude", { cwd: box.home });
  expect(shop.copiesOf(secret)).toEqual([]);
  shop.git("fsck", "--full");
  shop.git("gc", "-q", "--prune=now");
  for (const { commit, files } of [mine, unasked]) {
    await box.json(["snapshot", "rollback", commit]);
    expect(shop.files()).toEqual(files);
  }
  expect((await box.json("snapshot list", { env: ago(-31 * DAY) })).snapshots).toMatchObject([{ id: mine.id }]);
});

test("the move deletes no object that the person still has a use for", async ({ box, shop }) => {
  const files = { staged: "1", stashed: "2", dropped: "3", reset: "4", elsewhere: "5", ours: "6" };
  oldSnapshot(shop.commit().write(files), "human", "2020-01-01T00:00:00.000Z");
  const ids = Object.keys(files).map((name) => shop.git("hash-object", name).trim());
  for (const name of ["stashed", "dropped"]) shop.git("stash", "-u", "--", name);
  shop.git("stash", "drop");
  shop.git("add", "reset");
  shop.git("commit", "-m", "Reset");
  shop.git("reset", "HEAD~");
  shop.git("add", "staged");
  shop.git("worktree", "add", "../side");
  new Checkout(box, join(box.root, "side")).write({ elsewhere: "5" }).git("add", "elsewhere");
  const left = () => Object.keys(files).filter((_, index) => existsSync(loose(shop, ids[index])));

  box.write(shop.path(".git/index.lock"), "");
  expect((await box.json("snapshot list")).total).toBe(1);
  expect(left()).toContain("ours");
  rmSync(shop.path(".git/index.lock"));
  await box.json("snapshot list");
  expect(left()).toEqual(["staged", "stashed", "dropped", "reset", "elsewhere"]);
  shop.git("fsck", "--full");
});

test("old snapshots that git has packed move too, also when several commands come at once", async ({ box, shop }) => {
  const { mine } = twoOldSnapshots(shop);
  shop.git("gc", "-q");
  const lists = await Promise.all([1, 2, 3].map(() => box.json("snapshot list")));
  expect(lists.map(({ total }) => total)).toEqual([2, 2, 2]);
  expect(shop.git("for-each-ref", "refs/agentbridge")).toBe("");
  shop.git("gc", "-q", "--prune=now");
  await box.json(["snapshot", "rollback", mine.id]);
  expect(shop.files()).toEqual(mine.files);
});

test("a worktree that an old run left still works, and only its owner can read its first commit", async ({
  box,
  shop,
}) => {
  shop.commit({ a: "1" }).write({ secret: "hunter2" });
  const kept = new Checkout(box, join(box.folder("home/.local/state/agentbridge/worktrees"), "shop-run-1-abcd"));
  shop.git("worktree", "add", "--detach", kept.root, oldCommit(shop, "Uncommitted changes"));
  await box.json("status", { cwd: kept.write({ a: "2" }).root });
  await box.json("setup --agent claude");
  expect(statSync(loose(shop, shop.git("hash-object", "secret").trim())).mode & 0o077).toBe(0);
  expect([kept.git("status", "--porcelain"), kept.git("show", "HEAD:secret")]).toEqual([" M a\n", "hunter2"]);
});

test("a move that is killed at any step loses nothing, and the next command finishes it", async ({ box, shop }) => {
  const { secret, mine, unasked } = twoOldSnapshots(shop);
  const original = join(box.root, "original");
  cpSync(shop.path(".git"), original, { recursive: true });
  const board = openBoard(box);
  let step = 1;
  for (; ; step++) {
    const { signal } = await box.run("snapshot list", {
      env: { ...preload("kill-at-step.cjs"), KILL_AT_STEP: String(step) },
    });
    if (!signal) break;
    const diff = await board.call("ann", diffSnapshot, { from: mine.id, to: unasked.id });
    expect(diff.patch, `step ${step}`).toContain("-committed");
    for (const { objects } of [diff.from, diff.to])
      expect(readdirSync(join(objects, secret.slice(0, 2)))).toContain(secret.slice(2));
    expect([shop.git("for-each-ref", "refs/agentbridge"), existsSync(loose(shop, secret))], `step ${step}`).toEqual([
      "",
      false,
    ]);
    rmSync(shop.path(".git"), { recursive: true });
    cpSync(original, shop.path(".git"), { recursive: true });
  }
  expect(step).toBeGreaterThan(15);
});
