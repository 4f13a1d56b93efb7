import { chmodSync, existsSync, lstatSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect } from "vitest";
import { ago, DAY } from "../support/fixtures.js";
import { approvalOn, flow, READER } from "../workflows/support.js";
import { Checkout, teamTest as test } from "./repository.js";

const FAILS = ["--", "node", "-e", "process.exit(1)"];

function withSecret(shop) {
  shop.commit({ a: "committed" }).write({ "keys/secret": "hunter2" });
  chmodSync(shop.path("keys/secret"), 0o600);
  return shop.git("hash-object", "keys/secret").trim();
}

test.for([
  ["a snapshot", ["snapshot", "create"]],
  ["a fix", ["fix", "writer", "--max-attempts", "1", ...FAILS]],
  ["a fix in place", ["fix", "writer", "--in-place", "--max-attempts", "1", ...FAILS]],
  ["a run's worktree", ["ask", "writer", "Go", "--worktree", "--permissions", "edit"]],
])(
  "no push or clone has an untracked file that %s has saved, and no other user can read it",
  async ([, args], { box, shop, team }) => {
    const secret = withSecret(shop);
    team.agent("writer", [[{ write: "a" }, { say: "Wrote" }]], READER);
    await box.run(args);
    await team.settled();
    for (const { cwd } of team.launches) new Checkout(box, cwd).git("tag", "-f", "theirs");
    expect(shop.copiesOf(secret)).toEqual([]);

    const saved = readdirSync(box.root, { recursive: true }).filter(
      (path) => path.endsWith(secret.slice(2)) || /trees-sha1.*\.pack$/.test(path),
    );
    expect(saved).not.toEqual([]);
    const isClosed = (path) =>
      path !== "." && ((lstatSync(join(box.root, path)).mode & 0o077) === 0 || isClosed(dirname(path)));
    expect(saved.filter((path) => !isClosed(path))).toEqual([]);
  },
);

test("a snapshot outlasts a rewritten history, a collection of garbage, a move and the one before it", async ({
  box,
  shop,
}) => {
  withSecret(shop);
  const first = await box.json("snapshot create");
  const before = shop.write({ b: "later" }).files();
  const { id } = await box.json("snapshot create");
  await box.json(["snapshot", "remove", first.id]);
  shop.git("checkout", "-q", "--orphan", "other");
  rmSync(shop.path("keys"), { recursive: true });
  shop.commit({ a: "rewritten" }).git("branch", "-D", "main");
  shop.git("reflog", "expire", "--expire=now", "--all");
  shop.git("gc", "-q", "--prune=now");
  const moved = new Checkout(box, join(box.root, 'moved: "é"'));
  renameSync(shop.root, moved.root);
  await box.json(["snapshot", "rollback", id], { cwd: moved.root });
  expect(moved.files()).toEqual(before);
});

test("snapshots that nobody asked for expire with their files, but not while a workflow needs them", async ({
  box,
  shop,
  team,
}) => {
  const listed = async (days) =>
    (await box.json("snapshot list", { env: ago(-days * DAY) })).snapshots.map(({ message }) => message);
  const { id } = await box.json("snapshot create --message Mine");
  const secret = withSecret(shop);
  team.agent("writer", [[{ say: "No idea" }]], READER);
  await box.run(["fix", "writer", "--in-place", "--max-attempts", "1", ...FAILS]);
  await box.json(["snapshot", "rollback", id]);
  flow(box, [{ id: "ok", approval: "Go?" }], { output: "{{diff}}" });
  await box.json("workflow run flow.yaml --detach");
  await approvalOn(box);
  await team.settled();

  expect(await listed(29)).toEqual(
    expect.arrayContaining(["Workflow 1, before check", `Before the rollback to ${id}`]),
  );
  expect(await listed(31)).toEqual(["Before the workflow flow", "Mine"]);
  expect(
    readdirSync(shop.path(".git"), { recursive: true }).filter(
      (path) => path.endsWith(secret.slice(2)) || /trees-sha1.*\.pack$/.test(path),
    ),
  ).toEqual([]);
});

test("a courier lets them expire in a repository that nobody comes back to", async ({ box, shop, team }) => {
  const { id } = await box.json("snapshot create");
  await box.json(["snapshot", "rollback", id]);
  team.agent("worker", [["claim", "done 1 --result Done"]], READER);
  await team.send("worker", [], { cwd: box.repository("other"), env: ago(-31 * DAY) });
  await team.settled();
  expect((await box.json("snapshot list", { cwd: shop.root })).snapshots).toMatchObject([{ id }]);
});

test("a symlink in the store's place is not followed", async ({ box, shop }) => {
  const outside = box.folder("outside/unfinished-thesis");
  symlinkSync(join(outside, ".."), shop.path(".git/agentbridge"));
  const { code, stderr } = await box.run("snapshot create", { env: ago(-2 * DAY) });
  expect([code, stderr, existsSync(outside)]).toEqual([1, expect.stringContaining("is not a plain folder"), true]);
});
