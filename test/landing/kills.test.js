import { appendFileSync, existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { CHECKOUT, preload, until } from "../support/scratch.js";
import { test as base, LINES, said } from "./fixtures.js";

const [A, B] = [LINES.replace("one", "ONE"), LINES.replace("two", "TWO")];
const editBoth = ({ replace }) => {
  replace("a.txt", "one", "ONE");
  replace("b.txt", "two", "TWO");
};

const STAGING = [/^writeFile .*-landing-1.\.gitignore/];
const FIRST_FILE = /^rename .*0\.new /;
const SECOND_FILE = /^rename .*1\.new /;
const LEDGER = /^writeFile .*ledger\.json/;
const INDEX = /^rename .*index\.lock /;
const JOURNAL = /^write .*"action":"landed"/;

const test = base.extend({
  /** Sends a task whose courier meets a fault, as strike.cjs describes. */
  strike: async ({ box, crew, team }, use) => {
    const order = join(team.folder, "strike.json");
    box.env.NODE_OPTIONS = `--require ${JSON.stringify(join(CHECKOUT, "test", "landing", "strike.cjs"))}`;
    const arm = (at, full) => box.write(order, JSON.stringify({ at: at.map(({ source }) => source), full }));
    const died = async () => {
      await until(() => !existsSync(order), { timeout: 90_000, what: "the kill" });
      await team.settled();
    };
    const restart = async () => {
      await box.run(["courier"]);
      await team.settled();
    };
    // With `claim` and `done`, further couriers would start, and take over from the dead one at once.
    const flags = ["--permissions", "edit", "--worktree", "--land"];
    const send = (mode) => box.json(["dispatch", "coder", crew.job("both", editBoth), ...flags, mode]);
    await use({
      restart,
      async killAfter(command, at) {
        arm(at);
        const child = box.start(command);
        await until(() => !existsSync(order), { timeout: 90_000, what: "the kill" });
        child.kill("SIGKILL");
        await team.settled();
      },
      async kill(at, mode = "files") {
        arm(at);
        await send(mode);
        await died();
      },
      async killAgain(at) {
        arm(at);
        await restart();
        await died();
      },
      async fill(folder, at, mode) {
        arm(at, folder);
        await send(mode);
        await team.settled();
      },
      makeRoom: () => rmSync(order),
    });
  },
}).concurrent;

const textsIn = (shop) => [shop.read("a.txt"), shop.read("b.txt")];
const commitsIn = (shop) => shop.git("log", "--format=%s").trim().split("\n").length - 1;

function expectNothingLeft(crew, shop) {
  expect(crew.worktrees).toEqual([]);
  expect(shop.git("worktree", "list").trim().split("\n")).toHaveLength(1);
  const names = [shop.root, shop.path(".git")].flatMap((folder) => readdirSync(folder));
  expect(names.filter((name) => /agentbridge|\.lock$/.test(name))).toEqual([]);
}

test.for([
  ["files", "between two files", [SECOND_FILE], [A, LINES], 0],
  ["files", "after the last file", [SECOND_FILE, LEDGER], [A, B], 0],
  ["files", "just before the journal", [JOURNAL], [A, B], 0],
  ["commit", "between the branch and the index", [INDEX], [A, B], 1],
  ["commit", "after the index", [INDEX, LEDGER], [A, B], 1],
  ["commit", "just before the journal", [JOURNAL], [A, B], 1],
])(
  "a landing as %s that is killed %s finishes once, around what the person types meanwhile",
  async ([mode, , at, texts, commits], { crew, shop, strike, team }) => {
    await strike.kill(at, mode);
    expect([textsIn(shop), commitsIn(shop)]).toEqual([texts, commits]);
    expect(team.events.filter(({ action }) => action === "landed")).toEqual([]);
    appendFileSync(shop.path("a.txt"), "mine\n");

    await strike.restart();
    expect(await team.task()).toMatchObject({ status: "completed", landing: { landed: { mode } } });
    expect([textsIn(shop), commitsIn(shop)]).toEqual([[`${A}mine\n`, B], commits]);
    expect(shop.git("status", "--porcelain")).toBe(mode === "commit" ? " M a.txt\n" : " M a.txt\n M b.txt\n");
    expect(team.events.filter(({ action }) => action === "landed")).toHaveLength(1);
    expect(crew.rounds("both")).toHaveLength(1);
    expectNothingLeft(crew, shop);
  },
);

test.for(["files", "commit"])(
  "a task that is canceled after its landing as %s was killed never lands, and keeps its change",
  async (mode, { box, crew, shop, strike, team }) => {
    const before = shop.gitState();
    await strike.kill([...STAGING, /^write .*landing\.writing/], mode);
    expect(existsSync(shop.path(".agentbridge-landing-1"))).toBe(true);
    expect((await box.json("cancel 1")).status).toBe("canceled");

    await strike.restart();
    expect((await team.task()).status).toBe("canceled");
    expect([textsIn(shop), shop.gitState()]).toEqual([[LINES, LINES], before]);
    await box.json("worktree remove 1");
    expect((await box.run("diff 1")).stdout).toContain("-one\n+ONE\n");
    expectNothingLeft(crew, shop);
  },
);

test("a task whose files were being written at the kill cannot be canceled, and lands whole", async ({
  box,
  shop,
  strike,
}) => {
  await strike.kill([SECOND_FILE]);
  expect((await box.run("cancel 1")).code).not.toBe(0);
  await strike.restart();
  expect(textsIn(shop)).toEqual([A, B]);
});

test.for([
  ["the checkout's", "before any file", "files", STAGING],
  ["the checkout's", "before the branch moves", "commit", [/^copyFile .*index\.agentbridge/]],
  ["the worktrees'", "before any file", "commit", [...STAGING, LEDGER]],
  ["the worktrees'", "after the files", "files", [SECOND_FILE]],
  ["the worktrees'", "after the commit", "commit", [INDEX]],
])(
  "when %s disk fills up %s, the task is held with the way out, and lands once there is room",
  async ([disk, , mode, at], { box, crew, shop, strike, team }) => {
    appendFileSync(shop.path("a.txt"), "mine\n");
    await strike.fill(disk === "the checkout's" ? shop.root : crew.state, at, mode);
    const held = await team.task();
    expect(held).toMatchObject({ status: "landing", landing: { hold: "other" } });
    expect(said(held, "held")).toBe(
      "The disk is full. Make room on the disk. `agentbridge worktree list` shows what the worktrees take. Then run `agentbridge land 1`.",
    );
    expect(shop.read("a.txt")).toMatch(/nine\nmine\n$/);

    strike.makeRoom();
    expect(await box.json("land 1")).toMatchObject({ status: "completed", landing: { landed: { mode } } });
    await team.settled();
    expect([textsIn(shop), commitsIn(shop)]).toEqual([[`${A}mine\n`, B], Number(mode === "commit")]);
    expect(shop.git("status", "--porcelain")).toBe(mode === "commit" ? " M a.txt\n" : " M a.txt\n M b.txt\n");
    expectNothingLeft(crew, shop);
    await box.json("undo 1");
    expect([textsIn(shop), commitsIn(shop)]).toEqual([[`${LINES}mine\n`, LINES], mode === "commit" ? 2 : 0]);
  },
);

test.for([
  ["as it is put aside", [/^rename .*-check .*spare$/]],
  ["while the files are written", [SECOND_FILE]],
])(
  "a check's copy goes though its task has no worktree, after a kill %s",
  async ([, at], { box, crew, shop, strike, team }) => {
    crew.check();
    await crew.finish(crew.job("both", editBoth));
    await box.json("undo 1");
    await team.settled();
    shop.write({ "c.txt": "so that the check runs again" });
    await strike.killAfter("land 1", at);
    await strike.restart();
    expect([(await team.task()).status, textsIn(shop)]).toEqual(["completed", [A, B]]);
    expectNothingLeft(crew, shop);
  },
);

test("a check's copy that a kill has left goes with the task's worktree", async ({ crew, shop, strike, team }) => {
  crew.check();
  await strike.kill([/^rename .*-check .*spare$/]);
  await strike.restart();
  expect((await team.task()).status).toBe("completed");
  expectNothingLeft(crew, shop);
});

test("a slot that a kill has left empty is used again", async ({ box, crew, strike }) => {
  await strike.kill([/^writeFile .*slots.0.owner/]);
  await strike.restart();
  await box.json("reopen 1");
  expect((await crew.wait("1")).status).toBe("completed");
  expect(readdirSync(join(crew.state, "slots"))).toEqual(["0"]);
});

test("a spare worktree whose removal was cut short goes with the daily tidying", async ({ box, crew, team }) => {
  await crew.finish(crew.job("both", editBoth));
  await team.settled();
  const slot = join(crew.state, "slots", "0");
  box.write(join(slot, "owner"), join(slot, "spare"));
  await box.run(["courier"], { env: { ...preload("clock.cjs"), CLOCK_SHIFT_MS: String(2 * 24 * 3600 * 1000) } });
  expect(existsSync(slot)).toBe(false);
});

test("a stage goes even if the kill came after its files had been taken out again", async ({ box, shop, strike }) => {
  await strike.kill([SECOND_FILE]);
  await strike.killAgain([FIRST_FILE, LEDGER, /^rm .*-landing-1 /]);
  expect(textsIn(shop)).toEqual([LINES, LINES]);
  // So that no further landing takes the stage down.
  shop.git("switch", "-q", "-c", "other");
  // This courier stays, to see the branch come back.
  box.start(["courier"]);
  await until(async () => (await box.json("show 1")).landing.hold);
  expect(existsSync(shop.path(".agentbridge-landing-1"))).toBe(false);
});

test("a late write to a replaced file is kept even if its rescue is killed", async ({ shop, strike }) => {
  await strike.kill([SECOND_FILE]);
  // This is where a program that had the file open would write.
  appendFileSync(shop.path(".agentbridge-landing-1/0.old"), "late\n");
  await strike.killAgain([/^rename .*0\.old /]);
  await strike.restart();
  expect(textsIn(shop)).toEqual([`${A}late\n`, B]);
});
