import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { Team } from "../support/fakes.js";
import { appendCommit } from "../support/journal-lines.js";
import { FINISH } from "../support/team.js";
import { Checkout, test as withGit } from "../worktree/repository.js";

/** The checkout that each run's worktree was made from. */
const checkoutsOf = (team) => team.launches.map(({ stdin }) => /It is a copy of "(.+?)"/.exec(stdin)[1]);

const test = withGit.extend({
  team: async ({ box, skip }, use) => {
    const team = new Team(box, skip);
    team.agent("worker", [FINISH]);
    await use(team);
    await team.stop();
  },
}).concurrent;

const subjects = async (box, cwd) => (await box.json("board", { cwd })).tasks.map(({ subject }) => subject);

function move(box, from, to) {
  renameSync(join(box.root, from), join(box.root, to));
  return join(box.root, to);
}

function anotherRepository(box) {
  mkdirSync(box.project);
  return new Checkout(box, box.project).init();
}

test("tasks, their folders and reservations follow a repository that was moved", async ({ box, shop, team }) => {
  shop.commit().git("worktree", "add", "trees/inner");
  shop.git("worktree", "add", "../outer");
  await team.send("worker", ["--no-wake"], { cwd: shop.path("trees/inner") });
  await box.json("reserve cart.js --as codex");
  const cwd = move(box, "shop", "store");

  expect((await box.json("send --subject After", { cwd })).project).toBe("shop");
  for (const folder of [cwd, join(box.root, "outer")])
    expect(await subjects(box, folder)).toEqual(["Fix the cart", "After"]);
  expect((await box.json("reserve", { cwd })).reservations).toHaveLength(1);
  new Checkout(box, cwd).git("worktree", "repair", "trees/inner");
  // No command of ours has run in that worktree since it moved.
  await box.json("wake worker", { cwd });
  await team.settled();
  expect(checkoutsOf(team)).toEqual([join(cwd, "trees/inner")]);
});

test("another repository at the old path is another project, and nothing starts in it", async ({ box, shop, team }) => {
  await team.send("worker", ["--no-wake"]);
  const cwd = move(box, "shop", "store");
  anotherRepository(box);
  // First before anybody has used it, then after a mere read has made it a known folder.
  expect((await box.run("wake worker", { cwd: box.home })).code).toBe(1);
  expect(await box.run("board", { cwd: shop.root })).toMatchObject({
    stderr: expect.stringContaining("project init shop"),
  });
  expect(await subjects(box, shop.root)).toEqual([]);
  expect((await box.run("wake worker", { cwd: box.home })).code).toBe(1);
  await team.settled();
  expect(team.launches).toEqual([]);

  await box.json("wake worker", { cwd });
  await team.settled();
  expect(checkoutsOf(team)).toEqual([cwd]);
});

test("a copy and a second clone are no move, also once the repository has left", async ({ box, shop }) => {
  shop.commit().git("clone", ".", "../clone");
  await box.json("send --subject S");
  for (const name of ["copy", "late"])
    cpSync(shop.root, join(box.root, name), { recursive: true, preserveTimestamps: true });
  expect(await subjects(box, join(box.root, "copy"))).toEqual([]);
  const cwd = move(box, "shop", "store");
  for (const name of ["clone", "late"]) expect(await subjects(box, join(box.root, name))).toEqual([]);
  expect(await subjects(box, cwd)).toEqual(["S"]);
});

test("a backup, or a fresh clone of the same remote, goes on in the repository's own place", async ({ box, shop }) => {
  shop.git("remote", "add", "origin", "https://example.invalid/shop.git");
  await box.json("send --subject S");
  cpSync(move(box, "shop", "backup"), shop.root, { recursive: true, preserveTimestamps: true });
  expect(await subjects(box, shop.root)).toEqual(["S"]);
  rmSync(shop.root, { recursive: true });
  anotherRepository(box).git("remote", "add", "origin", "git@example.invalid:shop.git");
  expect(await subjects(box, shop.root)).toEqual(["S"]);
  expect(await subjects(box, join(box.root, "backup"))).toEqual([]);
});

test("a repository that comes from another disk is known by when git made it", async ({ box, shop }) => {
  await box.json("send --subject S", { cwd: shop.root });
  const added = JSON.parse(box.read("activity.jsonl").split("\n")[0]).events.find(
    ({ type }) => type === "project.added",
  );
  appendCommit(box, { events: [{ ...added, mark: added.mark?.replace(/^[^:]+:[^:]+:[^:]+/, "1:1:1") }] });
  expect(await subjects(box, move(box, "shop", "store"))).toEqual(["S"]);
});

test("a project of an earlier release is followed from its next use", async ({ box, shop }) => {
  await box.json("send --subject Outside", { cwd: box.home });
  appendCommit(box, { events: [{ type: "project.added", name: "old", root: shop.root }] });
  await box.json("board");
  expect((await box.json("project show", { cwd: move(box, "shop", "store") })).name).toBe("old");
});

test("project init joins a project that could not be followed to what was sent since", async ({ box, shop }) => {
  shop.commit().git("clone", ".", "../store");
  await box.json("send --subject Before");
  rmSync(shop.root, { recursive: true });
  const cwd = join(box.root, "store");
  await box.json("send --subject After", { cwd });
  expect((await box.run("show 1", { cwd })).stderr).toContain("agentbridge project init shop");
  expect((await box.run("project init shop", { cwd })).code).toBe(0);
  expect(await subjects(box, cwd)).toEqual(["Before", "After"]);
});

test("a move or a checkout written into the journal makes no folder launchable", async ({ box, shop, team }) => {
  await team.send("worker", ["--no-wake"]);
  await team.send("worker", ["--no-wake"]);
  const unused = box.repository("unused");
  box.write(join(unused, "tree", ".git"), `gitdir: ${shop.path(".git")}\n`);
  team.writeByHand([
    { type: "project.added", name: "shop", root: unused },
    { type: "task.rehomed", task: "2", workTree: join(unused, "tree") },
  ]);
  await box.run("wake worker", { cwd: box.home });
  await team.settled();
  expect(team.launches).toEqual([]);
});

test.for([
  ["wake", "worker", ["wake worker"]],
  ["reassign", "codex", ["reassign 1 --to worker"]],
  ["handoff", "codex", ["handoff 1 --to worker"]],
  ["reopen", "worker", ["cancel 1", "reopen 1"]],
])(
  "%s launches a task whose worktree has gone in the caller's checkout",
  async ([, to, commands], { box, shop, team }) => {
    for (const name of ["gone", "living"]) shop.commit().git("worktree", "add", `../${name}`);
    await team.send(to, ["--no-wake"], { cwd: join(box.root, "gone") });
    shop.git("worktree", "remove", "../gone");
    const cwd = join(box.root, "living");
    for (const command of commands) await box.run(command, { cwd });
    await team.settled();
    expect(checkoutsOf(team)).toEqual([cwd]);
  },
);

test("a task stays in its worktree while that lives", async ({ box, shop, team }) => {
  shop.commit().git("worktree", "add", "../living");
  const cwd = join(box.root, "living");
  await team.send("worker", ["--no-wake"], { cwd });
  await box.json("wake worker");
  await team.settled();
  expect(checkoutsOf(team)).toEqual([cwd]);
});

test("a task whose worktree has gone is launched by the command that why names", async ({ box, shop, team }) => {
  shop.commit().git("worktree", "add", "../gone");
  await team.send("worker", ["--no-wake"], { cwd: join(box.root, "gone") });
  shop.git("worktree", "remove", "../gone");
  expect((await box.json("why 1")).next).toBe("agentbridge wake worker");
  await box.json("wake worker", { cwd: box.home });
  await team.settled();
  expect(checkoutsOf(team)).toEqual([shop.root]);
});

test("a conversation whose worktree has gone is handed off in the caller's checkout", async ({ box, shop, team }) => {
  for (const name of ["first", "second"]) team.program(name, "console.log(process.cwd());");
  shop.commit().git("worktree", "add", "../gone");
  const { runId } = await team.ask(["first", "Where?"], { cwd: join(box.root, "gone") });
  shop.git("worktree", "remove", "../gone");
  expect((await box.run(`handoff ${runId} --to second`)).code).toBe(0);
  await team.settled();
  expect((await team.task("2")).result).toBe(shop.root);
});
