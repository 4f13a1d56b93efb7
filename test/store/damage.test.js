import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect } from "vitest";
import { clean } from "../../src/features/care/clean.ts";
import { change } from "../../src/features/tasks/change.ts";
import { send } from "../../src/features/tasks/send.ts";
import { expectJournalToGiveTheRest, filesIn, journalLines, snapshotOf, subjects } from "../support/data-folder.js";
import { withFaults } from "../support/faults.js";
import { test } from "../support/fixtures.js";
import { openBoard } from "../support/in-process.js";
import { appendCommit, lineOf } from "../support/journal-lines.js";
import { toolCaller } from "../support/tool-caller.js";

const TASKS = { 1: "archived", 2: "middle", 3: "later", 4: "last" };
const CLEAN = { code: 0, stderr: "" };
const DAMAGED = { code: 0, stderr: expect.stringMatching(/activity\.jsonl is damaged/) };

async function fill(box) {
  const { call } = openBoard(box);
  await call("human", send, { subject: TASKS[1], key: "k" });
  await call("human", change, { action: "cancel", id: "1" });
  await call("human", clean, { all: true });
  for (const id of [2, 3, 4]) await call("human", send, { subject: TASKS[id] });
}

const journalOf = (box) => join(box.data, "activity.jsonl");
const remove = (box, name) => rmSync(join(box.data, name), { recursive: true });

function editLines(box, edit) {
  writeFileSync(journalOf(box), `${edit(journalLines(box)).join("\n")}\n`);
  // File times are coarse, and no real edit comes within the same tick as a commit.
  const earlier = statSync(join(box.data, "head")).mtimeMs / 1000 - 2;
  utimesSync(join(box.data, "head"), earlier, earlier);
}

function editMiddle(box, edit) {
  editLines(box, (lines) => lines.flatMap((line) => (line.includes('"middle"') ? edit(line) : line)));
}

const SPOILERS = {
  "cut in half": (bytes) => bytes.subarray(0, bytes.length / 2),
  empty: () => "",
  "all NULs": (bytes) => Buffer.alloc(bytes.length),
  "other JSON": () => "null",
  "edited by hand": (bytes) => String(bytes).replace(/"(middle|archived|1)"/g, '"3"'),
  removed: undefined,
};

describe("nothing is lost when board.json or the archive is", () => {
  for (const [title, spoil] of Object.entries(SPOILERS)) {
    test(title, async ({ box }) => {
      await fill(box);
      const shards = readdirSync(join(box.data, "archive")).map((name) => join("archive", name));
      for (const names of [["board.json"], shards, ["board.json", "head", ...shards]]) {
        for (const path of names.map((name) => join(box.data, name))) {
          if (spoil) writeFileSync(path, spoil(readFileSync(path)));
          else rmSync(path);
        }
        expect(await subjects(box)).toEqual(TASKS);
        expect(await box.json("send --subject again --key k")).toMatchObject({ id: "1" });
        await expectJournalToGiveTheRest(box);
      }
      expect(await box.run("send --subject next")).toMatchObject({
        ...CLEAN,
        stdout: expect.stringMatching(/Sent task 5/),
      });
    });
  }
});

test("archiving into a spoilt file of the archive keeps what was in it", async ({ box }) => {
  await fill(box);
  await box.json("cancel 2");
  truncateSync(join(box.data, "archive", "tasks-0.json"), 10);
  expect(await box.run("clean --all")).toMatchObject(CLEAN);
  await expectJournalToGiveTheRest(box);
  expect(await subjects(box)).toEqual(TASKS);
});

test("a journal that ends mid-line is no damage, and the next entry is whole", async ({ box }) => {
  await fill(box);
  const tails = ['{"v":1,"seq":7,"id":"torn","pr', "\0".repeat(5000), journalLines(box).at(-1)];
  for (const [index, tail] of tails.entries()) {
    appendFileSync(journalOf(box), tail);
    expect(await box.run("board")).toMatchObject(CLEAN);
    expect(await box.run(`send --subject next${index}`)).toMatchObject(CLEAN);
    expect(JSON.parse(journalLines(box).at(-1)).events).toMatchObject([{ subject: `next${index}` }]);
  }
  expect(await subjects(box)).toEqual({ ...TASKS, 5: "next0", 6: "next1", 7: "next2" });
  await expectJournalToGiveTheRest(box);
});

/** Each with the tasks that only `board.json` then still has. */
const DAMAGE = {
  "has a middle line overwritten": [(box) => editMiddle(box, (line) => "#".repeat(line.length)), [2]],
  "has a middle line shortened": [(box) => editMiddle(box, (line) => line.slice(0, 50)), [2]],
  "has a middle line removed": [(box) => editMiddle(box, () => []), [2]],
  "has lost its last lines": [(box) => editLines(box, (lines) => lines.slice(0, -2)), [3, 4]],
  "has lost its last byte": [(box) => truncateSync(journalOf(box), box.read("activity.jsonl").length - 1), [4]],
  "is empty": [(box) => truncateSync(journalOf(box)), [2, 3, 4]],
  "is removed": [(box) => remove(box, "activity.jsonl"), [2, 3, 4]],
};

describe("damage is reported, its bytes are kept, the rest is served and no id is reused, when the journal", () => {
  for (const [title, [damage, lost]] of Object.entries(DAMAGE)) {
    for (const isAlone of [false, true]) {
      test(isAlone ? `${title}, and board.json is spoilt too` : title, async ({ box }) => {
        await fill(box);
        damage(box);
        if (isAlone) writeFileSync(join(box.data, "board.json"), "{spoilt");
        const left = Object.fromEntries(Object.entries(TASKS).filter(([id]) => !(isAlone && lost.includes(+id))));
        const bytes = existsSync(journalOf(box)) ? box.read("activity.jsonl") : "";

        expect(await box.run("board")).toMatchObject(DAMAGED);
        expect(await subjects(box)).toEqual(left);
        const sent = await box.run("send --subject next --json");
        expect(sent).toMatchObject(DAMAGED);
        const { id } = JSON.parse(sent.stdout);
        expect(Number(id)).toBeGreaterThan(4);
        expect(box.read("activity.jsonl").startsWith(bytes)).toBe(true);
        expect(Object.values(filesIn(box.data)).includes("{spoilt")).toBe(isAlone);

        expect(await box.run("activity")).toMatchObject({ ...CLEAN, stdout: expect.stringMatching(/recover/) });
        await expectJournalToGiveTheRest(box);
        expect(await subjects(box)).toEqual({ ...left, [id]: "next" });
        expect(await box.json("send --subject again --key k")).toMatchObject({ id: "1" });
      });
    }
  }
});

test("a line that lost its race does not take the place of a damaged winner", async ({ box }) => {
  await fill(box);
  const winner = journalLines(box).at(-1);
  const loser = lineOf({ ...JSON.parse(winner.replace('"last"', '"refused"')), id: "loser" });
  editLines(box, (lines) => [...lines.slice(0, -1), "#".repeat(winner.length), loser]);
  expect(await box.run("send --subject next")).toMatchObject(DAMAGED);
  expect(await subjects(box)).toMatchObject(TASKS);
  await expectJournalToGiveTheRest(box);
});

test("a writer that is killed at any point of a recovery loses nothing of the archive", async ({ box }) => {
  await fill(box);
  remove(box, "activity.jsonl");
  // Each attempt gets one append further.
  for (let skip = 0, signal = "SIGKILL"; signal; skip++) {
    const env = withFaults({ call: "write", file: "activity.jsonl", signal, skip });
    ({ signal } = await box.run("comment 2 --body note", { env }));
    expect(await subjects(box)).toEqual(TASKS);
  }
  await expectJournalToGiveTheRest(box);
});

test("10 writers that meet the same damage recover from it once", async ({ box }) => {
  await fill(box);
  remove(box, "activity.jsonl");
  const sent = await Promise.all(Array.from({ length: 10 }, (_, index) => box.json(`send --subject new${index}`)));
  expect(await subjects(box)).toEqual({
    ...TASKS,
    ...Object.fromEntries(sent.map(({ id, subject }) => [id, subject])),
  });
  expect((await box.run("activity")).stdout.match(/^.*recover.*$/gm)).toHaveLength(1);
  await expectJournalToGiveTheRest(box);
});

test("an archive with no other file beside it is not taken for a new board", async ({ box }) => {
  await fill(box);
  for (const name of ["activity.jsonl", "board.json", "head"]) remove(box, name);
  expect(await box.run("show 1")).toMatchObject(DAMAGED);
  const { id } = await box.json("send --subject next");
  expect(await subjects(box)).toEqual({ 1: "archived", [id]: "next" });
});

test("a long text that only the lost part of the journal held is served as far as it is known", async ({ box }) => {
  await box.json(["send", "--subject", "long", "--body", "word ".repeat(1000)]);
  remove(box, "activity.jsonl");
  await box.json("send --subject next");
  expect((await box.json("show 1")).body).toMatch(/^word word .*\n\[The rest of this text .* damaged\.\]$/);
});

describe("a running MCP server", () => {
  test("restates the board from memory when the journal and board.json vanish", async ({ box }) => {
    await fill(box);
    const call = await toolCaller(box, "codex");
    await call("board");
    for (const name of ["activity.jsonl", "board.json"]) remove(box, name);
    expect(await call("send", { subject: "next" })).toEqual({ isError: false, text: expect.stringMatching(/damaged/) });
    expect(await subjects(box)).toEqual({ ...TASKS, 5: "next" });
  });

  test("misses no entry after somebody trims a torn line off the journal", async ({ box }) => {
    await fill(box);
    const whole = box.read("activity.jsonl");
    appendFileSync(journalOf(box), `${"torn".repeat(10)}\n`);
    const call = await toolCaller(box, "codex");
    await call("board");
    truncateSync(journalOf(box), whole.length);
    await box.json("send --subject trimmed");
    expect((await call("send", { subject: "next" })).text).toMatch(/^Sent task 6/);
    expect(snapshotOf(box).tasks.map(({ subject }) => subject)).toContain("trimmed");
    await expectJournalToGiveTheRest(box);
  });
});

test("an entry that parses but cannot be applied is damage, and does not keep the archive from being rebuilt", async ({
  box,
}) => {
  await fill(box);
  appendCommit(box, { rescued: 5 });
  expect(await box.run("send --subject next")).toMatchObject(DAMAGED);
  remove(box, "archive");
  expect(await subjects(box)).toMatchObject(TASKS);
});

describe("a newer format is refused, and no file is changed,", () => {
  const upgrades = {
    "in the journal": (box) => appendFileSync(journalOf(box), '{"v":3,"anything":"else"}\n'),
    "in a commit with a right checksum": (box) => appendCommit(box, { v: 3 }),
    "in board.json": (box) => box.write(join(box.data, "board.json"), '{"format":3}'),
  };
  for (const [title, upgrade] of Object.entries(upgrades)) {
    test(title, async ({ box }) => {
      await fill(box);
      upgrade(box);
      const before = filesIn(box.data);
      for (const command of ["board", "send --subject next", "clean --all"]) {
        const { code, stdout } = await box.run(`${command} --json`);
        expect([code, JSON.parse(stdout).error]).toMatchObject([1, { code: "NEWER_FORMAT" }]);
      }
      expect(filesIn(box.data)).toEqual(before);
    });
  }
});
